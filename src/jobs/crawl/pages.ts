import {
  computeUrlKey,
  type Discovery,
  type FetchTask,
  type RenderMode,
  type RunContext,
  type TaskOutcome,
  type UnitEntry,
} from '../batch/index.js';
import { DiscoveryTable } from './discoveries.js';
import type { FrontierEntry } from './frontier.js';

/** A URL whose fetch has started. Without `outcome`, an interrupted run has completed it. */
export interface PendingPage {
  entry: FrontierEntry;
  stored?: UnitEntry;
  outcome?: Promise<TaskOutcome>;
}

export interface CompletedPage {
  /** That of the stored rows, if the page is unchanged or has failed. */
  discovery?: Discovery;
  hasFailed: boolean;
}

/** Fetches a crawl's URLs with the run's runner, and writes their rows and links to its store. */
export class PageLoader {
  readonly #context: RunContext;
  readonly #render: RenderMode | undefined;
  readonly #discoveries: DiscoveryTable;

  constructor(context: RunContext, render: RenderMode | undefined) {
    this.#context = context;
    this.#render = render;
    this.#discoveries = new DiscoveryTable(context.store.database);
  }

  start(entry: FrontierEntry): PendingPage {
    const { entry: stored, isDone } = this.#context.store.getStatus(computeUrlKey(entry.key));
    const outcome = isDone ? undefined : this.#fetch(entry, stored, false);
    // The rejection is reported when the page's turn comes.
    outcome?.catch(() => {});
    return { entry, stored, outcome };
  }

  /** If `mustFollow` is true of the discovery, the URL is fetched again, and the client follows its redirects. */
  async complete(page: PendingPage, mustFollow: (discovery: Discovery) => boolean): Promise<CompletedPage> {
    const { entry, stored } = page;
    const { store, writer, signal } = this.#context;
    const key = computeUrlKey(entry.key);
    let outcome = await page.outcome;
    const followsRedirects = outcome?.discovery !== undefined && mustFollow(outcome.discovery);
    if (followsRedirects) outcome = await this.#fetch(entry, stored, true);
    signal.throwIfAborted();
    if (!outcome || outcome.status === 'unchanged') {
      const storedEntry = stored as UnitEntry;
      if (outcome ? writer.tryRevalidate(storedEntry, outcome.version) : writer.tryReuse(storedEntry))
        return { discovery: this.#discoveries.get(key), hasFailed: false };
      return this.complete({ entry, outcome: this.#fetch(entry, undefined, followsRedirects) }, mustFollow);
    }
    store.claim(key);
    const unit = {
      key,
      documentKey: key,
      isVolatile: true,
      fetchTask: { source: entry.href, url: entry.href },
    };
    const hasKeptRows = writer.write(unit, [outcome], stored);
    const { discovery, failure } = outcome;
    const hasFailed = hasKeptRows || failure !== undefined;
    if (hasKeptRows || !(discovery || failure?.isGone))
      return { discovery: this.#discoveries.get(key), hasFailed };
    this.#discoveries.set(key, discovery);
    return { discovery, hasFailed };
  }

  #fetch({ href, linkedFrom }: FrontierEntry, stored: UnitEntry | undefined, followsRedirects: boolean) {
    const crawl = { render: this.#render, followsRedirects, linkedFrom };
    const task: FetchTask = { source: href, url: href, known: stored?.version, crawl };
    return this.#context.runner.fetchAndProcess(task);
  }
}
