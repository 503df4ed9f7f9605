import { createRoute, z } from '@hono/zod-openapi';
import { validateExtractOptions } from '../../core/extract/options.js';
import { toCoreOptions } from '../../pipeline/options.js';
import { redactCredentials } from '../../runtime/net/errors.js';
import { MAX_URL_LENGTH } from '../../runtime/net/options.js';
import { ERROR_RESPONSE, toHttpError } from '../errors.js';
import { createUrlExtractor, FETCH_FIELDS } from '../extraction.js';
import type { RouteRegistrar } from '../services.js';

const MAX_URLS = 1000;
/** Few enough to be polite if all of the URLs are on one host. */
const CONCURRENCY = 4;
const JSON_LINES_TYPE = 'application/x-ndjson';

const BodySchema = z.strictObject({
  urls: z.array(z.string().trim().max(MAX_URL_LENGTH)).max(MAX_URLS),
  ...FETCH_FIELDS,
});

const route = createRoute({
  method: 'post',
  path: '/v1/extract/batch',
  summary: 'Fetch and extract several pages, and stream the results',
  request: { body: { required: true, content: { 'application/json': { schema: BodySchema } } } },
  responses: {
    200: {
      description: 'One line per URL, as each finishes: its `index` and `source`, and a page or an `error`',
      content: { [JSON_LINES_TYPE]: { schema: z.string() } },
    },
    ...ERROR_RESPONSE,
  },
});

export const addExtractBatchRoute: RouteRegistrar = (app, services) => {
  app.openapi(route, (c) => {
    const { urls, ...options } = c.req.valid('json');
    validateExtractOptions(toCoreOptions(options));
    const { signal } = c.req.raw;
    const extractUrl = createUrlExtractor(services, options, signal);
    const extractLine = async (url: string, index: number) => {
      const result = await extractUrl(url).catch((cause: Error) => {
        const { status, ...error } = toHttpError(cause);
        if (status === 500) services.log(`unhusk: a batch item failed: ${cause.stack}`);
        return { error };
      });
      return Buffer.from(`${JSON.stringify({ index, source: redactCredentials(url), ...result })}\n`);
    };
    const lines = mapConcurrently(urls, extractLine);
    // The second header stops nginx from buffering the stream.
    return c.body(ReadableStream.from(lines), 200, {
      'content-type': JSON_LINES_TYPE,
      'x-accel-buffering': 'no',
    });
  });
};

/** Yields results in order of completion. It starts another item only when a result has been read. */
async function* mapConcurrently<Item, Result>(
  items: readonly Item[],
  transform: (item: Item, index: number) => Promise<Result>,
): AsyncIterable<Result> {
  const pending = new Map<number, Promise<readonly [number, Result]>>();
  for (let nextIndex = 0; nextIndex < items.length || pending.size > 0;) {
    while (nextIndex < items.length && pending.size < CONCURRENCY) {
      const index = nextIndex++;
      pending.set(
        index,
        transform(items[index], index).then((result) => [index, result] as const),
      );
    }
    const [index, result] = await Promise.race(pending.values());
    pending.delete(index);
    yield result;
  }
}
