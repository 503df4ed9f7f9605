import { z } from '@hono/zod-openapi';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { type ErrorCode, UnhuskError } from '../core/errors.js';
import { NetworkError } from '../runtime/net/errors.js';

const STATUS_BY_ERROR_CODE = new Map<ErrorCode, ContentfulStatusCode>([
  ['bad_option', 400],
  ['bad_input', 400],
  ['bad_url', 400],
  ['key_required', 401],
  ['key_invalid', 401],
  ['forbidden', 403],
  ['address_refused', 403],
  ['robots_disallowed', 403],
  ['not_found', 404],
  ['body_too_large', 413],
  ['overloaded', 503],
  ['aborted', 503],
  ['timeout', 504],
]);

export interface HttpError {
  status: ContentfulStatusCode;
  code: string;
  message: string;
  /** The remote site's status, if `code` is `http_status`. */
  httpStatus?: number;
}

/** Maps `error` to what the client receives. An unexpected error becomes a 500 that discloses no details. */
export function toHttpError(error: Error): HttpError {
  if (error instanceof HTTPException)
    return { status: error.status, code: 'bad_input', message: error.message };
  if ((error as NodeJS.ErrnoException).code === 'ECONNRESET')
    return {
      status: 400,
      code: 'bad_input',
      message: 'The connection closed before the request was complete',
    };
  if (!(error instanceof UnhuskError))
    return { status: 500, code: 'internal', message: 'Internal server error' };
  const { code, message } = error;
  return {
    status: STATUS_BY_ERROR_CODE.get(code) ?? (error instanceof NetworkError ? 502 : 422),
    code,
    message,
    httpStatus: error instanceof NetworkError ? error.status : undefined,
  };
}

const ErrorBodySchema = z
  .object({
    error: z.object({
      code: z.string(),
      message: z.string(),
      httpStatus: z.int().optional().describe("The remote site's status, if `code` is `http_status`"),
    }),
  })
  .openapi('Error');

/** The `default` entry of each route's OpenAPI `responses`. */
export const ERROR_RESPONSE = {
  default: {
    description: 'An error. `code` is stable, and `message` can be shown to users.',
    content: { 'application/json': { schema: ErrorBodySchema } },
  },
};
