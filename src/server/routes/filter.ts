import { createRoute, z } from '@hono/zod-openapi';
import { createOptionError } from '../../core/errors.js';
import { ERROR_RESPONSE } from '../errors.js';
import { CONTENT_FIELDS, createBooleanSchema, webUrlSchema } from '../fields.js';
import type { RouteRegistrar } from '../services.js';
import { BINARY_BODY, readUpload } from '../upload.js';

const MAX_CHAIN_LENGTH = 500;

const QuerySchema = z.object({
  ...CONTENT_FIELDS,
  url: webUrlSchema.optional().describe('The original URL of the document; it is not fetched'),
  name: z.string().min(1).optional().describe('The file name, which becomes `source`'),
  chain: z
    .string()
    .max(MAX_CHAIN_LENGTH)
    .optional()
    .describe('An alternative chain, limited to the configured filters'),
  explain: createBooleanSchema('Add a `trace` to each document'),
});

const DocumentSchema = z.looseObject({
  source: z.string(),
  content: z.string().optional(),
  error: z.object({ code: z.string(), message: z.string() }).optional(),
});

const route = createRoute({
  method: 'post',
  path: '/v1/filter',
  summary: 'Run a posted document through the configured filter chain',
  request: { query: QuerySchema, body: { content: { ...BINARY_BODY } } },
  responses: {
    200: {
      description: 'The output documents: none if the input was dropped, several if it was split',
      content: { 'application/json': { schema: z.object({ documents: z.array(DocumentSchema) }) } },
    },
    ...ERROR_RESPONSE,
  },
});

export const addFilterRoutes: RouteRegistrar = (app, { pool }) => {
  app.openapi(route, async (c) => {
    const { url, name, ...options } = c.req.valid('query');
    const { bytes, mimeType, charset } = await readUpload(c);
    if (bytes.length === 0 || mimeType === 'multipart/form-data')
      throw createOptionError('The request body must be the raw document');
    const input = { bytes, source: name ?? url ?? 'document', url, mimeType, charset };
    return c.json({ documents: await pool.run('filterDocument', { input, options }, c.req.raw.signal) }, 200);
  });
};
