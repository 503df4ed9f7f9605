import { once } from 'node:events';
import type { Server as HttpServer, ServerResponse } from 'node:http';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { UnhuskError } from '../core/errors.js';
import type { Fault } from '../core/patterns/directives.js';
import { formatRuleLocation } from '../core/patterns/directives.js';
import { Feeds } from '../jobs/feeds/feeds.js';
import { loadScrapers } from '../jobs/scrapers/load.js';
import { Browser } from '../runtime/net/browser.js';
import { HttpClient } from '../runtime/net/client.js';
import { getDefaultCacheDirectory } from '../runtime/storage/cache.js';
import { loadPatterns } from '../runtime/storage/patterns.js';
import { createResponseCache } from '../runtime/storage/recent-cache.js';
import { resolveWorkerFile, WorkerPool } from '../runtime/workers/pool.js';
import { createApp } from './app.js';
import { getChainSettings, validateFilterChain } from './filters.js';
import { checkCredentialExposure, isLoopback } from './guards.js';
import { Metrics } from './metrics.js';
import type { Services } from './services.js';
import type { ResolvedSettings, ServerSettings } from './settings.js';
import { parseServerSettings } from './settings.js';
import type { ServerWorkerData } from './tasks/pages.js';
import { createHtmlSource } from './upload.js';
import { isUrlBlocked } from './url-rules.js';

export interface Server {
  /** The URL that the server listens on. For port 0, it contains the assigned port. */
  url: string;
  /** Stops accepting requests, waits for those in flight, and stops the workers. */
  close(): Promise<void>;
}

/** The timeout for receiving a request, which counts toward `maxRequests` while its body arrives. */
const REQUEST_TIMEOUT_MS = 60_000;
/** Longer than the default time limits of a fetch and its extraction combined. */
const SHUTDOWN_TIMEOUT_MS = 60_000;
/** Two thirds of a bulk run's, as a server holds its memory for much longer. */
const YOUNG_GENERATION_MB = 24;
/** About as long as it takes to build a scraper. */
const SCRAPE_CACHE_TTL_MS = 30 * 60_000;
const WARM_UP_PAGE = '<html lang="en"><title>Ready</title><article><h1>Ready</h1><p>The server has started.';

/**
 * Validates the settings and starts the server. `log` is called with one line per request.
 *
 * @example
 * const server = await startServer({ port: 0, network: { allow: ['wiki.corp'] } });
 */
export async function startServer(
  serverSettings: ServerSettings = {},
  log: (line: string) => void = console.error,
): Promise<Server> {
  const settings = parseServerSettings(serverSettings);
  await validateFilterChain(settings, log);
  const services = startServices(settings, log);
  const httpServer = createHttpServer();
  const pendingResponses = new Set<ServerResponse>();
  const close = async () => {
    await drainConnections(httpServer, pendingResponses);
    services.client.close();
    await Promise.all([services.feeds.close(), services.pool.close(), services.browser.close()]);
  };
  try {
    await once(httpServer.listen(settings.port, settings.host), 'listening');
  } catch (cause) {
    await close();
    const message = `Cannot listen on ${settings.host}:${settings.port} (${(cause as Error).message})`;
    throw new UnhuskError('cannot_listen', message, { cause });
  }

  const { address, family, port } = httpServer.address() as AddressInfo;
  const exposureError = checkCredentialExposure(settings, isLoopback(address));
  if (exposureError) {
    await close();
    throw exposureError;
  }
  const app = createApp(services, isLoopback(address));
  const handleRequest = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  httpServer.on('request', (request, response) => {
    pendingResponses.add(response.once('close', () => pendingResponses.delete(response)));
    void handleRequest(request, response);
  });
  const url = `http://${family === 'IPv6' ? `[${address}]` : address}:${port}`;
  if (!isLoopback(address) && settings.keys.size === 0) {
    log(`unhusk: anyone who can reach ${url} can use it; set --key to require authentication`);
  }
  await warmUpWorkers(services.pool);
  return { url, close };
}

export function createHttpServer(requestTimeoutMs = REQUEST_TIMEOUT_MS): HttpServer {
  // By default Node checks the timeout every 30 s, so a slow client would get up to 30 s more.
  return createServer({ requestTimeout: requestTimeoutMs, connectionsCheckingInterval: 500 });
}

function startServices(settings: ResolvedSettings, log: Services['log']): Services {
  const {
    network,
    threads,
    timeLimit,
    memoryLimit,
    cache = getDefaultCacheDirectory(),
    cacheSize,
  } = settings;
  const scrapers = loadScrapers(settings.scrapers);
  // robots.txt is exempt, or `allowedUrls` with a path would make every site's rules unreadable.
  const isUrlAllowed = (url: string) =>
    (network.robots && URL.parse(url)?.pathname === '/robots.txt') || !isUrlBlocked(url, settings);
  const client = new HttpClient({ ...network, isUrlAllowed });
  const browser = new Browser(client, network);
  const onFault = (diagnostic: Fault) =>
    log(`unhusk: ${formatRuleLocation(diagnostic)}: ${diagnostic.message}`);
  const patterns = settings.patterns && loadPatterns(settings.patterns, { onFault });
  const data: ServerWorkerData = { patterns: settings.patterns };
  const pool: Services['pool'] = new WorkerPool(resolveWorkerFile('server'), {
    threads,
    timeLimitMs: timeLimit,
    memoryLimitMb: memoryLimit,
    youngGenerationMb: YOUNG_GENERATION_MB,
    data: { ...data, filters: getChainSettings(settings) },
  });
  const onError = (error: Error) => log(`unhusk: continuing without the cache: ${error.message}`);
  const feeds = new Feeds(
    {
      ...network,
      ...settings.feeds,
      isUrlAllowed,
      patterns,
      cache: { folder: cache || undefined, maxBytes: cacheSize, onError },
    },
    {
      readFeedSource: (input) => pool.run('readFeedSource', input),
      readPage: (input, signal) => pool.run('readPage', input, signal),
    },
  );
  const scrapeCache = createResponseCache(SCRAPE_CACHE_TTL_MS);
  const metrics = new Metrics();
  return { settings, client, pool, patterns, feeds, scrapers, scrapeCache, browser, metrics, log };
}

/** A worker takes about 0.5 s to load its modules, which would otherwise delay the first request. */
async function warmUpWorkers(pool: Services['pool']): Promise<void> {
  const input = { source: createHtmlSource(WARM_UP_PAGE), options: {} };
  await Promise.allSettled(Array.from({ length: pool.threads }, () => pool.run('extractPage', input)));
}

async function drainConnections(
  httpServer: HttpServer,
  pendingResponses: Set<ServerResponse>,
): Promise<void> {
  const closed = new Promise((resolve) => httpServer.close(resolve));
  // A keep-alive connection would otherwise stay open after its response and deliver more requests.
  for (const response of pendingResponses) response.shouldKeepAlive = false;
  const timer = setTimeout(() => httpServer.closeAllConnections(), SHUTDOWN_TIMEOUT_MS);
  await closed;
  clearTimeout(timer);
}
