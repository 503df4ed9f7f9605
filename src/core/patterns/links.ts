import { parseHtml } from '../html/parse.js';
import { resolveUrl } from '../html/urls.js';
import type { QueryNode } from '../query/nodes.js';
import { RuleMatcher } from './match.js';
import type { RuleSet } from './rules.js';

type LinkDirective = 'single_page_link' | 'single_page_link_in_feed' | 'next_page_link';

/** Returns the first HTTP(S) URL that a rule for `directive` produces. */
export function findPatternLink(
  directive: LinkDirective,
  rules: RuleSet,
  matcher: RuleMatcher,
  baseUrl: string | undefined,
): string | undefined {
  for (const rule of rules.getAll(directive)) {
    if (rule.guard && matcher.selectNodes(rule.guard).length === 0) continue;
    const value = matcher.evaluateRule(rule);
    const href = Array.isArray(value) ? value.map(readHref).find(Boolean) : value;
    const url = typeof href === 'string' && href.trim() && resolveUrl(href.trim(), baseUrl);
    if (url && /^https?:/.test(url)) return url;
  }
  return undefined;
}

function readHref(node: QueryNode): string | undefined {
  if (node.type === 'element') return node.attribute('href');
  return node.type === 'attribute' ? node.text : undefined;
}

/**
 * Returns the URL that `single_page_link_in_feed` selects in the `html` of a feed item whose link is `url`.
 */
export function findLinkInFeedItem(html: string, url: string, rules: RuleSet): string | undefined {
  if (rules.getFirst('single_page_link') || !rules.getFirst('single_page_link_in_feed')) return undefined;
  return findPatternLink('single_page_link_in_feed', rules, new RuleMatcher(parseHtml(html)), url);
}
