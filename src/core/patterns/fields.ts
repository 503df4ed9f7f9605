import type { Element } from '../html/tree.js';
import { getTextContent, getVisibleText, normalizeWhitespace } from '../html/walk.js';
import { PERMALINK_SYMBOL } from '../metadata/headings.js';
import type { SuppliedCandidate } from '../metadata/metadata.js';
import type { QueryNode } from '../query/nodes.js';
import type { Rule } from './directives.js';
import { describeRuleSource } from './directives.js';
import type { RuleMatcher } from './match.js';

export const FIELD_BY_DIRECTIVE = { title: 'title', author: 'authors', date: 'published' } as const;

/** A value matched by a `title`, `author` or `date` rule. */
export interface FieldMatch extends SuppliedCandidate {
  readonly rule: Rule;
  readonly element?: Element;
}

/** An `author` rule produces one match per node; the other rules use only the first node. */
export function findFieldMatches(rule: Rule, matcher: RuleMatcher): FieldMatch[] {
  const field = FIELD_BY_DIRECTIVE[rule.directive as keyof typeof FIELD_BY_DIRECTIVE];
  const value = matcher.evaluateRule(rule);
  const baseMatch = { field, source: describeRuleSource(rule), rule };
  if (!Array.isArray(value))
    return typeof value === 'string' && value.trim() ? [{ ...baseMatch, text: value }] : [];
  return value
    .slice(0, field === 'authors' ? MAX_AUTHORS : 1)
    .map((node) => ({
      ...baseMatch,
      text: readNodeText(node),
      element: node.type === 'element' ? node : undefined,
    }))
    .filter(({ text }) => text !== '');
}

/** Without a limit, each of many nested matches would read the entire page. */
const MAX_AUTHORS = 100;

export function readNodeText(node: QueryNode): string {
  if (node.type !== 'element') return normalizeWhitespace(node.text);
  return node.tag === 'title' || node.tag === 'script'
    ? normalizeWhitespace(getTextContent(node))
    : getVisibleText(node).replace(PERMALINK_SYMBOL, '');
}
