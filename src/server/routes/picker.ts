import { createRoute, z } from '@hono/zod-openapi';
import { UnhuskError } from '../../core/errors.js';
import { fetchPage } from '../../pipeline/fetch.js';
import { redactCredentials } from '../../runtime/net/errors.js';
import { ERROR_RESPONSE } from '../errors.js';
import { loadAssets } from '../picker/assets.js';
import { recordTest } from '../picker/record-test.js';
import type { OperationName, PickerRequest, PickerResponse } from '../picker/schemas.js';
import { OPERATIONS, TestRequestSchema } from '../picker/schemas.js';
import { fetchFinalPage, fetchForScrape } from '../scraping.js';
import type { RouteRegistrar, Services } from '../services.js';
import { createHtmlSource } from '../upload.js';

type Handlers = {
  [Name in OperationName]: (
    request: PickerRequest<Name>,
    signal: AbortSignal,
  ) => Promise<PickerResponse<Name>>;
};

const toJsonContent = <Schema extends z.ZodType>(schema: Schema) => ({ 'application/json': { schema } });

const testRoute = createRoute({
  method: 'post',
  path: '/v1/picker/test',
  summary: 'Record a test for a scraper',
  request: { body: { required: true, content: toJsonContent(TestRequestSchema) } },
  responses: {
    200: {
      description: 'The scraper and its `test` directory',
      content: { 'application/zip': { schema: z.string().openapi({ format: 'binary' }) } },
    },
    ...ERROR_RESPONSE,
  },
});

export const addPickerRoutes: RouteRegistrar = (app, services) => {
  const { client, pool, settings } = services;
  const handlers: Handlers = {
    open: (request, signal) => openPage(services, request, signal),
    assets: ({ snapshot }, signal) =>
      loadAssets({
        client,
        signal,
        pageUrl: snapshot.url,
        maxBytes: settings.network.maxBytes,
        buildView: (assets) => pool.run('buildView', { snapshot, assets }, signal),
      }),
    search: (request, signal) => pool.run('searchValue', request, signal),
    selector: (request, signal) => pool.run('inferFromExamples', request, signal),
    matches: (request, signal) => pool.run('findFieldMatches', request, signal),
    urls: (request, signal) => pool.run('readUrls', request, signal),
    fix: (request, signal) => fixPage(services, request, signal),
    feed: (request, signal) => pool.run('toFeedOptions', request, signal),
  };

  function addOperation<Name extends OperationName>(name: Name): void {
    const { summary, request, response }: { summary: string; request: z.ZodObject; response: z.ZodObject } =
      OPERATIONS[name];
    const route = createRoute({
      method: 'post',
      path: `/v1/picker/${name as string}`,
      summary,
      request: { body: { required: true, content: toJsonContent(request) } },
      responses: { 200: { description: 'The result', content: toJsonContent(response) }, ...ERROR_RESPONSE },
    });
    app.openapi(route, async (c) => {
      const result: Record<string, unknown> = await handlers[name](
        c.req.valid('json') as PickerRequest<Name>,
        c.req.raw.signal,
      );
      return c.json(result, 200);
    });
  }

  for (const name of Object.keys(OPERATIONS)) addOperation(name as OperationName);
  app.openapi(testRoute, async (c) => {
    const archive = await recordTest(services, c.req.valid('json'), c.req.raw.signal);
    return c.body(archive as Uint8Array<ArrayBuffer>, 200, { 'content-type': 'application/zip' });
  });
};

async function fixPage(
  { pool }: Services,
  request: PickerRequest<'fix'>,
  signal: AbortSignal,
): Promise<PickerResponse<'fix'>> {
  const fix = await pool.run('learnFix', request, signal);
  const source = { ...createHtmlSource(request.snapshot.html), url: request.snapshot.url };
  // The result comes from the pipeline, so that it is the one that every other interface gives.
  const options = { format: 'html' as const, allFormats: true, siteconfig: fix.learned?.pattern };
  return { ...fix, page: await pool.run('extractPage', { source, options }, signal) };
}

async function openPage(
  services: Services,
  request: PickerRequest<'open'>,
  signal: AbortSignal,
): Promise<PickerResponse<'open'>> {
  const { client, patterns, pool, settings } = services;
  const { cacheKey, html } = request;
  const fetchOne = (url: string) =>
    cacheKey
      ? fetchForScrape(services, { url, cacheKey }, signal)
      : fetchPage(url, client, { patterns, signal });
  const { url, bytes, charset } =
    html === undefined
      ? await fetchFinalPage(services, request.url, fetchOne, signal)
      : { ...createHtmlSource(html), url: redactCredentials(request.url) };
  const opened = await pool.run('openSnapshot', { url, bytes, charset }, signal);
  // Every later request contains the snapshot, and escaping makes it larger than the page.
  const { maxBytes } = settings.network;
  if (Buffer.byteLength(JSON.stringify(opened.snapshot)) < maxBytes) return opened;
  throw new UnhuskError('too_large', `Cannot display ${url}: as JSON, it exceeds ${maxBytes} bytes`);
}
