import type { HttpBindings } from '@hono/node-server';
import type { OpenAPIHono } from '@hono/zod-openapi';
import type { Context as HonoContext } from 'hono';
import type { Patterns } from '../core/patterns/patterns.js';
import type { Feeds } from '../jobs/feeds/feeds.js';
import type { Scraper } from '../jobs/scrapers/scraper.js';
import type { Browser } from '../runtime/net/browser.js';
import type { HttpClient } from '../runtime/net/client.js';
import type { BufferedResponse } from '../runtime/net/response.js';
import type { RecentCache } from '../runtime/storage/recent-cache.js';
import type { WorkerPool } from '../runtime/workers/pool.js';
import type { Metrics } from './metrics.js';
import type { ResolvedSettings } from './settings.js';
import type * as tasks from './tasks/index.js';

/** The dependencies of the routes. All of them live as long as the server. */
export interface Services {
  settings: ResolvedSettings;
  /**
   * Restricted by the `network.allow` setting. A request can neither extend that list nor set credential
   * options.
   */
  client: HttpClient;
  /**
   * All parsing of client-supplied documents runs here, so that a slow page does not block the event loop.
   */
  pool: WorkerPool<typeof tasks>;
  /** Used for site-specific request headers. Each worker loads its own copy. */
  patterns: Patterns | false;
  feeds: Feeds;
  /** The configured scrapers. Only these may use the browser, which is launched on first use. */
  scrapers: Scraper[];
  /** The pages that were fetched for scrapes with a `cacheKey`. */
  scrapeCache: RecentCache<BufferedResponse>;
  browser: Browser;
  metrics: Metrics;
  log: (line: string) => void;
}

export interface AppEnv {
  Bindings: HttpBindings;
}

export type App = OpenAPIHono<AppEnv>;
export type RequestContext = HonoContext<AppEnv>;

/** The export of each file in `routes/`. Authentication and limits apply to every route under `/v1/`. */
export type RouteRegistrar = (app: App, services: Services) => void;
