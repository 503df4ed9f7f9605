import { ElementIndex } from '../../core/query/element-index.js';
import { withMemoScope } from '../../core/query/memo.js';
import type { QueryNode } from '../../core/query/nodes.js';
import type { ScraperRule } from '../../jobs/scrapers/rules.js';
import type { Scraper } from '../../jobs/scrapers/scraper.js';
import { IndexedPage } from './indexed-page.js';
import type { PickerRequest, PickerResponse } from './schemas.js';

/** Returns the elements that each field selects in the page. Fields that are read on another page have none. */
export function findFieldMatches(
  { elements, followables }: Scraper,
  { snapshot, follow }: Omit<PickerRequest<'matches'>, 'definition'>,
): PickerResponse<'matches'> {
  const page = new IndexedPage(snapshot);
  const index = new ElementIndex(page.document);
  const fields: PickerResponse<'matches'>['fields'] = [];

  function selectNodes({ selectors }: ScraperRule, context: QueryNode): QueryNode[] {
    return selectors.map((select) => select(context, index)).find((nodes) => nodes.length > 0) ?? [];
  }

  function visitRule(rule: ScraperRule, parentContexts: QueryNode[], parentPath: string[]): void {
    const path = [...parentPath, rule.name];
    const followedContexts = rule.follow?.path === follow?.join('.') ? [page.document] : [];
    const contexts = rule.follow ? followedContexts : parentContexts;
    const nodes = contexts.flatMap((context) => selectNodes(rule, context));
    fields.push({ path, matches: page.getIndexes(nodes) });
    for (const child of rule.children) visitRule(child, rule.fields.selector ? nodes : contexts, path);
  }

  withMemoScope(() => {
    for (const rule of [...elements, ...followables]) visitRule(rule, follow ? [] : [page.document], []);
  });
  return { fields };
}
