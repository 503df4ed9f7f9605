import type { Source } from '../pipeline/read.js';
import { parseContentTypeHeader } from '../runtime/net/response.js';
import type { RequestContext } from './services.js';

/**
 * An OpenAPI body of any media type. A more precise type would break inference of a JSON body on the same
 * route.
 */
export const BINARY_BODY: object = { '*/*': { schema: { type: 'string', format: 'binary' } } };

/**
 * Reads the request body as a file. `isForm` is true for the form media type, which curl sends by default.
 */
export async function readUpload(c: RequestContext): Promise<Source & { isForm: boolean }> {
  const { mimeType, charset } = parseContentTypeHeader(c.req.header());
  const isForm = mimeType === 'application/x-www-form-urlencoded';
  const bytes = new Uint8Array(await c.req.arrayBuffer());
  return { bytes, charset, mimeType: isForm ? undefined : mimeType, isForm };
}

export function createHtmlSource(html: string): Source {
  return { bytes: new TextEncoder().encode(html), mimeType: 'text/html', charset: 'utf-8' };
}
