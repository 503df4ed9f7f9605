import type { Document } from '../../core/html/tree.js';
import { deepCopy } from '../../core/json.js';
import { withMemoScope } from '../../core/query/memo.js';
import type { QueryNode } from '../../core/query/nodes.js';
import type { SourcePage, SourcePageOptions } from './page.js';
import { parseSourcePage } from './page.js';
import type { Results, Value } from './record.js';
import type { ScraperRule } from './rules.js';
import { flattenRules } from './rules.js';
import type { Scraper } from './scraper.js';
import type { NodeSelector } from './selectors.js';
import { extractNodeValues, isFetchable, wrapSiblingRange } from './values.js';

/**
 * An `error` means that an element lost values or files. A `warning` means that no available data was lost.
 */
export interface Problem {
  level: 'error' | 'warning';
  element?: string;
  message: string;
}

export const hasErrors = (problems: Problem[]) => problems.some(({ level }) => level === 'error');

export interface ScrapedLink {
  element: string;
  url: string;
  /** The file name that the scraper assigns to a download. */
  rename?: string;
}

/** Returns the page that a followed link points to, if it has been fetched. */
export type PageResolver = (link: ScrapedLink) => SourcePage | undefined;

/** A node to search in, with its page. */
interface SearchContext {
  node: QueryNode;
  page: SourcePage;
}

/** Sibling rules that share search contexts, with their cached values. */
interface ScrapeScope {
  rules: readonly ScraperRule[];
  contexts: SearchContext[];
  values: Map<ScraperRule, Value[]>;
  parent?: ScrapeScope;
}

const MAX_EXCERPT_LENGTH = 60;

/** Runs `scraper` on `input` without network access, so elements with `follow` stay empty. */
export function scrape(
  input: string | Uint8Array | Document,
  scraper: Scraper,
  options: SourcePageOptions = {},
): { results: Results; problems: Problem[] } {
  const { results, problems } = new ScraperEvaluation(
    scraper,
    parseSourcePage(input, options),
    () => undefined,
  );
  return deepCopy({ results, problems });
}

/** One evaluation of a scraper over a page and the followed pages that have been fetched. */
export class ScraperEvaluation {
  readonly results: Results;
  readonly problems: Problem[] = [];
  readonly downloads: ScrapedLink[] = [];
  readonly #resolvePage: PageResolver;

  constructor({ elements, followables }: Scraper, page: SourcePage, resolvePage: PageResolver) {
    this.#resolvePage = resolvePage;
    const rules = [...elements, ...followables];
    for (const { compileError, path } of flattenRules(rules)) {
      if (compileError) this.problems.push({ level: 'error', element: path, message: compileError });
    }
    const scope = { rules, contexts: [{ node: page.document, page }], values: new Map() };
    // Followables are always evaluated, because they may download files even if nothing follows them.
    [this.results] = withMemoScope(() =>
      [elements, followables].map((ruleList) => this.#evaluateRules(ruleList, scope)),
    );
  }

  #evaluateRules(rules: readonly ScraperRule[], scope: ScrapeScope): Results {
    const evaluateRule = (rule: ScraperRule) =>
      rule.fields.selector
        ? { value: this.#getValues(rule, scope) }
        : this.#evaluateChildren(rule, this.#getContexts(rule, scope), scope);
    return Object.fromEntries(rules.map((rule) => [rule.name, evaluateRule(rule)]));
  }

  #evaluateChildren({ children }: ScraperRule, contexts: SearchContext[], parent: ScrapeScope): Results {
    return this.#evaluateRules(children, { rules: children, contexts, values: new Map(), parent });
  }

  #getValues(rule: ScraperRule, scope: ScrapeScope): Value[] {
    if (scope.parent && !scope.rules.includes(rule)) return this.#getValues(rule, scope.parent);
    let values = scope.values.get(rule);
    if (!values) {
      values = this.#getContexts(rule, scope).flatMap((context) => this.#extractValues(rule, context, scope));
      scope.values.set(rule, values);
      if (rule.isLink && rule.children.length === 0) this.#collectLinks(rule, values);
    }
    return values;
  }

  #getContexts({ follow }: ScraperRule, scope: ScrapeScope): SearchContext[] {
    if (!follow) return scope.contexts;
    const urls = this.#getValues(follow, scope).filter(isFetchable).map(withoutFragment);
    return [...new Set(urls)].flatMap((url) => {
      const page = this.#resolvePage({ element: follow.path, url });
      return page ? { node: page.document, page } : [];
    });
  }

  #extractValues(rule: ScraperRule, context: SearchContext, scope: ScrapeScope): Value[] {
    const { page } = context;
    for (const select of rule.selectors) {
      const values = selectNodes(rule, select, context).flatMap((node): Value[] =>
        rule.children.length > 0
          ? [this.#evaluateChildren(rule, [{ node, page }], scope)]
          : extractNodeValues(rule, node, page),
      );
      if (values.length > 0) return values;
    }
    return [];
  }

  #collectLinks({ path: element, fields: { download } }: ScraperRule, values: Value[]): void {
    const rename = typeof download === 'object' ? download.rename : undefined;
    for (const value of values) {
      if (!isFetchable(value)) {
        const excerpt = JSON.stringify(String(value).trim().slice(0, MAX_EXCERPT_LENGTH));
        this.problems.push({
          level: 'warning',
          element,
          message: `Skipped ${excerpt}: it is not an HTTP(S) URL`,
        });
      } else if (download) this.downloads.push({ element, url: withoutFragment(value), rename });
    }
  }
}

function selectNodes(
  { until }: ScraperRule,
  select: NodeSelector,
  { node, page }: SearchContext,
): QueryNode[] {
  const matches = select(node, page.index, page);
  if (until.length === 0) return matches;
  const endNodes = new Set([...matches, ...until.flatMap((selectEnd) => selectEnd(node, page.index))]);
  return matches.map((match) => wrapSiblingRange(match, endNodes));
}

const withoutFragment = (url: string) => url.split('#', 1)[0];
