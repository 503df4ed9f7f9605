import { createRoute, z } from '@hono/zod-openapi';
import { etag } from 'hono/etag';
import { FEED_FORMATS, FEED_TYPES } from '../../formats/feeds/formats.js';
import { MAX_SELECTOR_LENGTH } from '../../pipeline/option-schema.js';
import { hasUrlCredentials } from '../../runtime/net/options.js';
import { ERROR_RESPONSE } from '../errors.js';
import { CONTENT_FIELDS, createBooleanSchema, webUrlSchema } from '../fields.js';
import { createSubscriptionUrl, findApiKey, getSignedText, getSubscriptionId } from '../keys.js';
import type { RouteRegistrar } from '../services.js';
import { BINARY_BODY, readUpload } from '../upload.js';

/** Each feed may cause `max` requests. */
const MAX_MERGED_FEEDS = 10;
const MAX_RULES = 50;
const MAX_RULE_LENGTH = 200;

/** A query parameter that may be repeated. */
function createListSchema(schema: z.ZodString, maxCount: number) {
  return z.preprocess(
    (value) => (typeof value === 'string' ? [value] : value),
    z.array(schema).max(maxCount),
  );
}

const rulesSchema = createListSchema(z.string().max(MAX_RULE_LENGTH), MAX_RULES).optional();

const OptionsSchema = z.object({
  max: z.coerce
    .number()
    .int()
    .positive()
    .optional()
    .describe("Maximum item count per source, up to the server's limit"),
  ...CONTENT_FIELDS,
  format: z.enum(FEED_FORMATS).optional().describe('The default is `rss`'),
  dropFailed: createBooleanSchema('Omit items that have no full text'),
  keep: rulesSchema.describe(
    'Keep only items with one of these phrases, each after an optional `title:`, `text:`, `author:` or `category:`',
  ),
  drop: rulesSchema.describe('Omit items with one of these phrases, in the syntax of `keep`'),
  itemSelector: z
    .string()
    .min(1)
    .max(MAX_SELECTOR_LENGTH)
    .optional()
    .describe('For a page: a CSS selector that matches each item'),
  discover: createBooleanSchema("If false, a page's items are used even if its site has a feed"),
});

const feedRoute = createRoute({
  method: 'get',
  path: '/v1/feed',
  summary: 'Create a full-text feed from feeds or pages',
  middleware: [etag()],
  request: {
    query: OptionsSchema.extend({
      url: createListSchema(webUrlSchema, MAX_MERGED_FEEDS).describe(
        'A feed, a site, or a page with a list of items. Several are merged.',
      ),
    }),
  },
  responses: {
    200: {
      description: 'The feed',
      content: Object.fromEntries(Object.values(FEED_TYPES).map((type) => [type, { schema: z.string() }])),
    },
    304: { description: 'The feed still matches the `ETag` in `If-None-Match`' },
    ...ERROR_RESPONSE,
  },
});

const opmlRoute = createRoute({
  method: 'post',
  path: '/v1/opml',
  summary: 'Point each feed of a posted OPML file at this server',
  request: { query: OptionsSchema, body: { content: { ...BINARY_BODY } } },
  responses: {
    200: {
      description: 'The same OPML, with subscription URLs',
      content: { 'text/x-opml': { schema: z.string() } },
    },
    ...ERROR_RESPONSE,
  },
});

export const addFeedRoutes: RouteRegistrar = (app, { feeds, pool, settings }) => {
  app.openapi(feedRoute, async (c) => {
    const { url: urls, format = 'rss', max = Infinity, ...request } = c.req.valid('query');
    const signedText = getSignedText(c);
    const key = findApiKey(c, settings, { ...c.req.query(), url: signedText });
    const subscriptionUrl = createSubscriptionUrl(c, settings, key, signedText);
    const feed = await feeds.fullText(urls, {
      ...request,
      max: Math.min(max, feeds.limits.max),
      subscription: getSubscriptionId(c, subscriptionUrl),
    });
    // A feed is saved and shared, so it never contains a password. Without it the link would not work, and
    // some readers switch their subscription to the self link.
    const self = urls.some(hasUrlCredentials) ? undefined : subscriptionUrl.href;
    // The web interface adds `url` to this again, to offer a subscription that has no self link.
    subscriptionUrl.searchParams.delete('url');
    return c.body(await pool.run('writeFeed', { feed, format, self }, c.req.raw.signal), 200, {
      'content-type': `${FEED_TYPES[format]}; charset=utf-8`,
      'cache-control': 'private, no-cache',
      'unhusk-subscription-base': subscriptionUrl.href,
    });
  });

  app.openapi(opmlRoute, async (c) => {
    const { bytes } = await readUpload(c);
    const server = settings.publicUrl ?? new URL(c.req.url).origin;
    const key = findApiKey(c, settings, { key: c.req.query('key') });
    const { opml } = await pool.run(
      'rewriteOpml',
      { ...c.req.valid('query'), bytes, server, key },
      c.req.raw.signal,
    );
    return c.body(opml, 200, { 'content-type': 'text/x-opml; charset=utf-8', 'cache-control': 'no-store' });
  });
};
