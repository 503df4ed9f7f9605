import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { DEFAULT_FETCH_LIMITS } from '../../runtime/net/options.js';
import {
  type Discovery,
  type PageDiscovery,
  type RenderMode,
  type RunContext,
  type RunOptions,
  UNITS_PER_YIELD,
} from '../batch/index.js';
import { Frontier, type FrontierEntry } from './frontier.js';
import { DEFAULT_PAGE_LIMIT, type ScopeOptions } from './options.js';
import { PageLoader, type PendingPage } from './pages.js';
import type { Scope } from './scope.js';
import { listHtmlVersions, listSeeds, type Seed } from './seeds.js';
import { TrapDetector } from './traps.js';
import { type CrawlUrl, hasNonDocumentExtension, normalizeUrl } from './urls.js';

export interface CrawlerOptions extends RunOptions, ScopeOptions {
  /** `true` runs every page in Chromium, and `auto` only those whose status is `needs-javascript`. */
  render?: RenderMode;
}

/** The number of pages in flight. It bounds the fetches that a kill wastes. */
const WINDOW_SIZE = 16;
/** Sitemaps are read in steps, so that a crawl with a small limit does not download all of them. */
const SEEDS_PER_STEP = 1000;
/** Menus repeat on every page, so most links are settled by this cache without being parsed. */
const MAX_CACHED_LINKS = 50_000;

/**
 * Fetches a site breadth first. Pages are fetched concurrently but completed in frontier order, so depths,
 * limits and the choice among duplicates do not depend on timing.
 */
export class Crawler {
  readonly frontier: Frontier;
  isLimitReached = false;
  /** Pages that have a row. */
  pageCount = 0;
  readonly #options: CrawlerOptions;
  readonly #context: RunContext;
  readonly #scope: Scope;
  readonly #loader: PageLoader;
  readonly #traps: TrapDetector | undefined;
  readonly #log: (text: string) => void;
  /** Links that are in the frontier or out of scope. */
  readonly #settledLinks = new Set<string>();
  #seeds: AsyncIterator<Seed> | undefined;

  constructor(options: CrawlerOptions, scope: Scope, context: RunContext, log: (text: string) => void) {
    const { database } = context.store;
    this.frontier = new Frontier(database);
    this.#options = options;
    this.#context = context;
    this.#scope = scope;
    this.#loader = new PageLoader(context, options.render);
    this.#traps = options.trapDetection === false ? undefined : new TrapDetector(database);
    this.#log = log;
  }

  async crawl(): Promise<void> {
    const { limit = DEFAULT_PAGE_LIMIT, connections = WINDOW_SIZE, inputs } = this.#options;
    const { writer, stats } = this.#context;
    const window: PendingPage[] = [];
    this.frontier.add({ ...normalizeUrl(inputs[0]), depth: 0 });
    while (true) {
      while (window.length < Math.min(WINDOW_SIZE, connections, limit - this.pageCount)) {
        const entry = this.frontier.take();
        if (!entry) break;
        const isTrap = !entry.isListed && this.#traps?.hasIneffectiveQuery(new URL(entry.href));
        if (isTrap) this.frontier.recordSkipped(entry.key, 'trap');
        else window.push(this.#loader.start(entry));
      }
      const page = window.shift();
      if (page) {
        await this.#completePage(page);
        await writer.waitForDrain();
        if (++stats.enumeratedCount % UNITS_PER_YIELD === 0) await yieldToEventLoop();
      } else if (this.frontier.hasPending()) {
        this.isLimitReached = true;
        return;
      } else if (!(await this.#addSeeds(Math.min(SEEDS_PER_STEP, limit - this.pageCount + 1)))) return;
    }
  }

  async #completePage(page: PendingPage): Promise<void> {
    const { entry } = page;
    const isStart = entry.linkedFrom === undefined;
    const mustFollow = (discovery: Discovery) =>
      // The error row of a disallowed start URL says why the crawl is empty.
      'redirect' in discovery
        ? this.#isRedirectLoop(entry, discovery.redirect)
        : isStart && 'skipReason' in discovery;
    const { discovery, hasFailed } = await this.#loader.complete(page, mustFollow);
    if (discovery && 'redirect' in discovery)
      return this.#addRedirect(entry, normalizeUrl(discovery.redirect));
    if (isStart) this.#recordStartPage(entry, discovery, hasFailed);
    if (discovery && 'skipReason' in discovery)
      return this.frontier.recordSkipped(entry.key, discovery.skipReason);
    if (this.frontier.registerPage(entry.key, discovery?.duplicateKeys ?? [])) this.pageCount++;
    if (discovery) this.#addLinks(entry, discovery);
  }

  /** A loop may end once a cookie is set, and otherwise gives the client's error. */
  #isRedirectLoop({ key, redirectCount = 0 }: FrontierEntry, target: string): boolean {
    const { maxRedirects = DEFAULT_FETCH_LIMITS.maxRedirects } = this.#options.network;
    return redirectCount >= maxRedirects || this.frontier.resolveAlias(normalizeUrl(target).key) === key;
  }

  #addRedirect(entry: FrontierEntry, target: CrawlUrl): void {
    const isInScope =
      entry.linkedFrom === undefined ||
      this.frontier.has(target.key) ||
      this.#scope.contains(new URL(target.href));
    if (!isInScope) this.frontier.recordSkipped(entry.key, 'redirect');
    else if (this.frontier.trySetAlias(entry.key, target.key))
      this.frontier.add({ ...entry, ...target, redirectCount: (entry.redirectCount ?? 0) + 1 });
  }

  /** A start page that is down or is a wall hides the rest of the site, which must then not be deleted. */
  #recordStartPage({ href }: FrontierEntry, discovery: Discovery | undefined, hasFailed: boolean): void {
    const page = discovery && 'links' in discovery ? discovery : undefined;
    const { history } = this.#context;
    this.#scope.setStartUrl(page?.url ?? href);
    const { status = 'ok', links = [] } = page ?? {};
    if (hasFailed || (status !== 'ok' && status !== 'empty')) history.gaps.push(`${href} could not be read`);
    const hasEntries = links.some(
      (link) => this.#scope.contains(new URL(link)) && normalizeUrl(link).href !== href,
    );
    history.record(this.#options.inputs[0], { kind: 'document', hasEntries });
  }

  #addLinks(parent: FrontierEntry, discovery: PageDiscovery): void {
    const { maxDepth = Number.POSITIVE_INFINITY, robots } = this.#options;
    const isRepetitive = this.#traps?.recordPage(discovery);
    const addLink = (link: string, isNofollow: boolean) => {
      const target = this.#findNewUrl(link);
      if (!target) return;
      if (isNofollow) return this.frontier.recordSkipped(target.key, 'nofollow');
      if (parent.depth >= maxDepth) return this.frontier.recordSkipped(target.key, 'depth');
      const kind = isRepetitive ? 'trap' : this.#traps?.classifyLink(new URL(target.href), parent);
      if (kind === 'trap') return this.frontier.recordSkipped(target.key, 'trap');
      this.frontier.add({
        ...target,
        depth: parent.depth + 1,
        linkedFrom: parent.href,
        isFacet: kind === 'facet',
      });
    };
    for (const link of discovery.links) addLink(link, false);
    for (const link of discovery.nofollowLinks) addLink(link, robots !== false);
  }

  /** Adds up to `count` listed URLs, as links of the start page. Returns whether there was any. */
  async #addSeeds(count: number): Promise<boolean> {
    if (this.#options.sitemaps === false || this.#options.maxDepth === 0) return false;
    this.#seeds ??= listSeeds(this.#scope.directory, this.#options, this.#context, this.#log);
    for (let addedCount = 0; addedCount < count;) {
      const { done, value: seed } = await this.#seeds.next();
      if (done) return addedCount > 0;
      const target = this.#findNewUrl(seed.url);
      if (!target || listHtmlVersions(target.key).some((key) => this.frontier.has(key))) continue;
      this.frontier.add({ ...target, depth: 1, linkedFrom: seed.listUrl, isListed: true });
      addedCount++;
    }
    return true;
  }

  /** Returns the URL of `link`, if it is in scope, may be a document, and is not in the frontier. */
  #findNewUrl(link: string): CrawlUrl | undefined {
    if (this.#settledLinks.has(link)) return undefined;
    const target = normalizeUrl(link);
    const url = new URL(target.href);
    if (this.#scope.contains(url) && !this.frontier.has(target.key)) {
      if (!hasNonDocumentExtension(url)) return target;
      this.frontier.recordSkipped(target.key, 'type');
    }
    if (this.#settledLinks.size >= MAX_CACHED_LINKS) this.#settledLinks.clear();
    this.#settledLinks.add(link);
    return undefined;
  }
}
