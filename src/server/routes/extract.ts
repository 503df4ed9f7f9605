import { createRoute, z } from '@hono/zod-openapi';
import { accepts } from 'hono/accepts';
import { decodeLatin1 } from '../../core/bytes.js';
import { createOptionError } from '../../core/errors.js';
import { validateExtractOptions } from '../../core/extract/options.js';
import { MEDIA_TYPES } from '../../core/media-types.js';
import { FORMAT_NAMES } from '../../core/render/render.js';
import { PAGE_TYPES } from '../../core/structured/page-type.js';
import { toCoreOptions } from '../../pipeline/options.js';
import { assertUsable, FIELD_OPTION_NAMES, presentDocument } from '../../pipeline/present.js';
import type { Source } from '../../pipeline/read.js';
import { parseContentTypeHeader } from '../../runtime/net/response.js';
import { ERROR_RESPONSE } from '../errors.js';
import { createUrlExtractor, FETCH_FIELDS } from '../extraction.js';
import { createBooleanSchema, webUrlSchema } from '../fields.js';
import type { RequestContext, RouteRegistrar } from '../services.js';
import { BINARY_BODY, createHtmlSource, readUpload } from '../upload.js';
import { StructuredSchema } from './structured-schema.js';

/** Proxies reject response headers of more than about 4 KB in all. */
const MAX_HEADER_LENGTH = 1000;

const QuerySchema = z.object({
  url: webUrlSchema.optional().describe('The URL to fetch, or the original URL of the posted page'),
  ...FETCH_FIELDS,
  allFormats: createBooleanSchema('Add the content in every format, as `formats`'),
});

const UploadQuerySchema = QuerySchema.extend({
  name: z
    .string()
    .min(1)
    .optional()
    .describe('The name of the posted file, which identifies types such as CSV'),
});

const JsonBodySchema = z.strictObject({
  ...QuerySchema.shape,
  html: z.string().optional().describe('The HTML of the page; if set, nothing is fetched'),
});

const nullableString = z.string().nullable();
const PageSchema = z
  .looseObject({
    content: z.string(),
    formats: z.record(z.enum(FORMAT_NAMES), z.string()).optional().describe('With `allFormats`'),
    title: nullableString,
    authors: z.array(z.string()),
    published: nullableString,
    modified: nullableString,
    description: nullableString,
    language: nullableString,
    siteName: nullableString,
    image: nullableString,
    url: nullableString,
    pageType: z.enum(PAGE_TYPES),
    structured: StructuredSchema.optional(),
    method: z.string().describe('The stage that found the content'),
    status: z.string().describe('`ok`, or why the page is unusable'),
    confidence: z.number(),
    httpStatus: z.int().optional().describe("The site's status, if the page was fetched"),
  })
  .openapi('Page');

const responses = {
  200: {
    description: 'The content and metadata',
    content: { 'application/json': { schema: PageSchema }, 'text/markdown': { schema: z.string() } },
  },
  ...ERROR_RESPONSE,
};

const getRoute = createRoute({
  method: 'get',
  path: '/v1/extract',
  summary: 'Fetch a page and extract it',
  request: { query: QuerySchema.extend({ url: webUrlSchema }) },
  responses,
});

const postRoute = createRoute({
  method: 'post',
  path: '/v1/extract',
  summary: 'Extract a posted page, or the URL in a JSON body',
  // The validator rejects a body without a Content-Type, but many clients post bytes without one. It would
  // also read a notebook as the request's options, because that type ends in `+json`.
  middleware: (c, next) => {
    const { mimeType } = parseContentTypeHeader(c.req.header());
    if (!c.req.header('content-type') || mimeType === MEDIA_TYPES.ipynb)
      c.req.raw.headers.set('content-type', 'application/octet-stream');
    return next();
  },
  request: {
    query: UploadQuerySchema,
    body: {
      content: {
        'application/json': { schema: JsonBodySchema },
        ...BINARY_BODY,
      },
    },
  },
  responses,
});

type ExtractRequest = z.infer<typeof QuerySchema>;

export const addExtractRoutes: RouteRegistrar = (app, services) => {
  function extractPage(
    { url, render, ...options }: ExtractRequest,
    source: Source | undefined,
    signal: AbortSignal,
  ) {
    // The scripts of a posted page could make authenticated requests to any site that the server has
    // credentials for.
    if (source && render) throw createOptionError('render requires a "url" to fetch, not a posted page');
    if (source) return services.pool.run('extractPage', { source: { ...source, url }, options }, signal);
    if (!url) throw createOptionError('The request needs a page in its body or a "url" parameter');
    validateExtractOptions(toCoreOptions(options));
    return createUrlExtractor(services, { ...options, render }, signal)(url);
  }

  async function sendPage(c: RequestContext, request: ExtractRequest, source?: Source) {
    c.header('vary', 'Accept', { append: true });
    const isMarkdown =
      accepts(c, {
        header: 'Accept',
        supports: [MEDIA_TYPES.json, MEDIA_TYPES.md],
        default: MEDIA_TYPES.json,
      }) === MEDIA_TYPES.md;
    if (isMarkdown) assertMarkdownOptions(request);
    const page = await extractPage(request, source, c.req.raw.signal);
    if (!isMarkdown) return c.json({ ...page }, 200);
    if ('httpStatus' in page) c.header('unhusk-http-status', String(page.httpStatus));
    assertUsable(page);
    if (page.partial)
      c.header('unhusk-partial', page.partial.replace(/[^ -~]+/g, '?').slice(0, MAX_HEADER_LENGTH));
    return c.body(`${presentDocument(page, request)}\n`, 200, {
      'content-type': `${MEDIA_TYPES.md}; charset=utf-8`,
    });
  }

  app.openapi(getRoute, (c) => sendPage(c, c.req.valid('query')));
  app.openapi(postRoute, async (c) => {
    const { html, name, ...request } = { ...c.req.valid('query'), ...c.req.valid('json') };
    const source = await readPostedSource(c, html);
    return sendPage(c, request, source && { ...source, name });
  });
};

function assertMarkdownOptions(options: ExtractRequest): void {
  const name =
    (options.format ?? 'markdown') === 'markdown'
      ? [...FIELD_OPTION_NAMES, 'allFormats' as const].find((name) => options[name])
      : 'format';
  if (name)
    throw createOptionError(`${name} requires a JSON response, but the Accept header prefers text/markdown`);
}

async function readPostedSource(c: RequestContext, html: string | undefined): Promise<Source | undefined> {
  if (html !== undefined) return createHtmlSource(html);
  if (/^application\/(?:.*\+)?json$/.test(parseContentTypeHeader(c.req.header()).mimeType ?? ''))
    return undefined;
  const { isForm, ...source } = await readUpload(c);
  // curl labels every body as a form, so only the first bytes distinguish a page from JSON or form data.
  const isJsonOrFormData = isForm && /^(?:\{\s*"|\w+=)/.test(decodeLatin1(source.bytes, 0, 16));
  if (isJsonOrFormData || source.mimeType === 'multipart/form-data')
    throw createOptionError('Post the page itself, or JSON with "Content-Type: application/json"');
  return source.bytes.length > 0 ? source : undefined;
}
