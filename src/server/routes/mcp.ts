import { UnhuskError } from '../../core/errors.js';
import type { RouteRegistrar, Services } from '../services.js';
import { isUrlBlocked } from '../url-rules.js';

export const addMcpRoutes: RouteRegistrar = (app, services) => {
  let handler: ReturnType<typeof loadHandler> | undefined;
  app.on(['GET', 'POST', 'DELETE'], '/mcp', async (c) => {
    // The SDK reports a body that is not JSON.
    const parsedBody: unknown = await c.req.raw
      .clone()
      .json()
      .catch(() => undefined);
    // One request of many calls would bypass `maxRequests`. The protocol has had no batches since 2025-06-18.
    if (Array.isArray(parsedBody)) throw new UnhuskError('bad_input', 'JSON-RPC batches are not supported');
    handler ??= loadHandler(services);
    const response = await (await handler).fetch(c.req.raw, { parsedBody });
    return c.newResponse(response.body, response);
  });
};

async function loadHandler({ client, patterns, browser, pool, settings, log }: Services) {
  const { createMcpHttpHandler } = await import('../../mcp/http.js');
  return createMcpHttpHandler({
    client,
    patterns,
    browser: settings.enable.includes('render') ? browser : undefined,
    roots: [],
    crawlOptions: {
      ...settings.network,
      patterns: settings.patterns,
      isUrlAllowed: (url) => URL.parse(url)?.pathname === '/robots.txt' || !isUrlBlocked(url, settings),
      openThreads: (threadSettings) => ({
        threads: 1,
        run: (name, input) => pool.run('runBatchHandler', { threadSettings, name, input }) as Promise<never>,
        close: async () => {},
      }),
    },
    readPage: (input, signal) => pool.run('readPage', input, signal),
    rankPassages: (input, signal) => pool.run('rankPassages', input, signal),
    log,
  });
}
