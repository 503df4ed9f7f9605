import type { PageDiscovery, StateDatabase } from '../batch/index.js';
import type { FrontierEntry } from './frontier.js';

/** The links of a page are followed until this many pages have had the same text. */
const MAX_TEXT_REPEATS = 10;
/** A query is taken to have no effect once this many of its values have all given pages seen before. */
const MAX_QUERY_REPEATS = 5;
/** The number of filter combinations that are fetched for one path. */
const MAX_FACETS_PER_PATH = 100;
/** A broken relative link on a server that answers every path gives `/a/b/a/b/a/b/…`. */
const MAX_SEGMENT_REPEATS = 3;

const DATE =
  /(?<!\d)(?:19|2\d)\d\d(?:[-/_]\d\d?(?!\d)|[01]\d(?:[0-3]\d)?(?!\d))|[?&](?:year|month|week|day|date)=|calendar/i;
const PAGING_PARAMETER = /^(?:p|pg|paged?|start|offset|from|skip|after|cursor)=/i;

/** Recognises URL spaces that have no end. It judges only by what the crawl has fetched, in frontier order. */
export class TrapDetector {
  readonly #database: StateDatabase;

  constructor(database: StateDatabase) {
    this.#database = database;
    database.execute('CREATE TEMP TABLE trap_counts (key TEXT PRIMARY KEY, count INTEGER) WITHOUT ROWID');
  }

  /** Returns whether the page repeats earlier ones so often that its links lead nowhere new. */
  recordPage({ url, textKey, wordsKey, status }: PageDiscovery): boolean {
    // The empty months of a calendar differ only in their numbers.
    const isDated = DATE.test(url);
    const repeatCount = this.#increment(`text ${textKey}`);
    const queryShape = getQueryShape(new URL(url));
    // A run of walls says nothing about the query.
    if (queryShape && (status === 'ok' || status === 'empty'))
      this.#increment(`${repeatCount > 1 ? 'repeated' : 'new'} ${queryShape}`);
    return (isDated ? this.#increment(`words ${wordsKey}`) : repeatCount) > MAX_TEXT_REPEATS;
  }

  /** Whether other values of the query of `url` have made no difference, as with a session ID. */
  hasIneffectiveQuery(url: URL): boolean {
    const queryShape = getQueryShape(url);
    if (!queryShape) return false;
    return (
      this.#getCount(`repeated ${queryShape}`) >= MAX_QUERY_REPEATS &&
      this.#getCount(`new ${queryShape}`) <= 1
    );
  }

  /** Classifies a new link of the page `parent`. */
  classifyLink(url: URL, parent: FrontierEntry): 'page' | 'facet' | 'trap' {
    const segments = url.pathname.split('/').filter((segment) => /\D./.test(segment));
    const segmentGroups = Map.groupBy(segments, (segment) => segment).values();
    if (segmentGroups.some(({ length }) => length > MAX_SEGMENT_REPEATS)) return 'trap';
    const parentUrl = new URL(parent.href);
    if (url.pathname !== parentUrl.pathname) return 'page';
    const [filters, parentFilters] = [url, parentUrl].map(listFilters);
    const isNarrower = filters.size > parentFilters.size && filters.isSupersetOf(parentFilters);
    if (!parent.isFacet && !(isNarrower && parentFilters.size > 0)) return 'page';
    return this.#increment(`facet ${url.origin}${url.pathname}`) > MAX_FACETS_PER_PATH ? 'trap' : 'facet';
  }

  #increment(key: string): number {
    this.#database.run(
      'INSERT INTO trap_counts VALUES (?, 1) ON CONFLICT DO UPDATE SET count = count + 1',
      key,
    );
    return this.#getCount(key);
  }

  #getCount(key: string): number {
    return (
      this.#database.get<{ count: number }>('SELECT count FROM trap_counts WHERE key = ?', key)?.count ?? 0
    );
  }
}

/** Returns the path and the parameter names, if there are any. */
function getQueryShape({ origin, pathname, search, searchParams }: URL): string | undefined {
  return search ? `${origin}${pathname}?${[...searchParams.keys()].sort().join('&')}` : undefined;
}

/** `?color=red,blue&page=2` has the filters `color=red` and `color=blue`. */
function listFilters({ searchParams }: URL): Set<string> {
  const filters = [...searchParams].flatMap(([name, values]) =>
    values.split(/[,|]/).map((value) => `${name}=${value}`),
  );
  return new Set(filters.filter((filter) => !PAGING_PARAMETER.test(filter)));
}
