import { createRoute, z } from '@hono/zod-openapi';
import { SUBSTITUTE_STATUSES } from '../../core/extract/status/result.js';
import { PREVIEW_FIELDS } from '../../jobs/preview/card.js';
import { preview } from '../../jobs/preview/preview.js';
import { ERROR_RESPONSE } from '../errors.js';
import { createBooleanSchema, webUrlSchema } from '../fields.js';
import type { RouteRegistrar } from '../services.js';

const optionalPositiveInteger = z.coerce.number().int().positive().optional();
const nullableString = z.string().nullable();
const nullableNumber = z.number().nullable();

const PreviewSchema = z
  .looseObject({
    title: nullableString,
    description: nullableString,
    siteName: nullableString,
    url: nullableString,
    icon: nullableString,
    image: z
      .object({
        url: z.string(),
        width: nullableNumber,
        height: nullableNumber,
        type: nullableString,
        alt: nullableString,
      })
      .nullable(),
    status: z.enum(['ok', ...SUBSTITUTE_STATUSES]),
    cutShort: nullableString.describe('The code of the error that left the preview incomplete'),
  })
  .openapi('Preview');

const route = createRoute({
  method: 'get',
  path: '/v1/preview',
  summary: 'Create a link preview',
  request: {
    query: z.object({
      url: webUrlSchema,
      fields: z
        .string()
        .transform((names) => names.split(',').map((name) => name.trim()))
        .pipe(z.array(z.enum(PREVIEW_FIELDS)))
        .optional()
        .describe('A comma-separated list of the fields to return'),
      descriptionLength: optionalPositiveInteger,
      probe: createBooleanSchema(
        'If false, images and icons are chosen from the markup without fetching them',
      ),
      oembed: createBooleanSchema("If false, the page's oEmbed endpoint is not queried"),
      maxWidth: optionalPositiveInteger,
      maxHeight: optionalPositiveInteger,
    }),
  },
  responses: {
    200: { description: 'The preview', content: { 'application/json': { schema: PreviewSchema } } },
    ...ERROR_RESPONSE,
  },
});

export const addPreviewRoutes: RouteRegistrar = (app, { client, pool, patterns }) => {
  // Previews are never cached, so one created with the credentials in a client's URL reaches no other client.
  app.openapi(route, async (c) => {
    const { url, ...options } = c.req.valid('query');
    const card = await preview(url, {
      ...options,
      client,
      patterns,
      signal: c.req.raw.signal,
      draft: (request) => pool.run('draftPreview', request, c.req.raw.signal),
    });
    return c.json({ ...card }, 200, { 'cache-control': 'no-store' });
  });
};
