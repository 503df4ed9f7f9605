import { getInnerHtml } from '../../core/html/serialize.js';
import type { Element } from '../../core/html/tree.js';
import { createElement } from '../../core/html/tree.js';
import { resolveUrl } from '../../core/html/urls.js';
import { cloneTree, getVisibleText } from '../../core/html/walk.js';
import { parseDate } from '../../core/metadata/dates.js';
import { cleanDeclaredText } from '../../core/metadata/text.js';
import type { QueryNode } from '../../core/query/nodes.js';
import { getStringValue } from '../../core/query/nodes.js';
import { isWebUrl } from '../../runtime/net/options.js';
import type { SourcePage } from './page.js';
import type { CaptureGroups } from './record.js';
import type { ScraperRule } from './rules.js';

/** Returns the values that `rule` extracts from one matched `node`. */
export function extractNodeValues(
  rule: ScraperRule,
  node: QueryNode,
  page: SourcePage,
): (string | CaptureGroups)[] {
  const { regex, isLink, fields } = rule;
  const rawText = readText(rule, node);
  if (rawText === undefined) return [];
  if (!isLink && !fields.as)
    return [regex ? findMatches(regex, rawText).flatMap((match) => getCaptureGroups(match)) : rawText];
  const texts = regex ? findMatches(regex, rawText).map((match) => match[1] ?? match[0]) : [rawText];
  if (fields.as === 'date')
    return texts.flatMap((text) => parseDate(text, page.document.html.attribute('lang')) ?? []);
  if (fields.as === 'line' && !isLink) return texts.flatMap((text) => text.trim() || []);
  // A URL in an attribute may contain spaces, but element content with spaces or markup is not a URL.
  const isNonUrlText = (text: string) =>
    node.type === 'element' && readsContent(rule) && !regex && /[\s<]/.test(text);
  return texts.flatMap((text) => {
    const trimmed = text.trim();
    const url = trimmed && !isNonUrlText(trimmed) ? resolveUrl(trimmed, page.baseUrl) : undefined;
    return url ?? (fields.as ? [] : text);
  });
}

/** Whether `value` is an HTTP(S) URL without whitespace. */
export function isFetchable(value: unknown): value is string {
  return typeof value === 'string' && !/\s/.test(value) && isWebUrl(value);
}

/** Whether a rule reads an element's text or HTML instead of an attribute. */
export function readsContent({ fields: { attribute = 'text' } }: ScraperRule): boolean {
  return attribute === 'text' || attribute === 'html';
}

function readText(rule: ScraperRule, node: QueryNode): string | undefined {
  const { attribute = 'text', as } = rule.fields;
  if (node.type === 'element' && attribute === 'text')
    return as ? getVisibleText(node) : getStringValue(node);
  const text = readRawValue(rule, node);
  return text && as === 'line' ? cleanDeclaredText(text) : text;
}

function readRawValue(rule: ScraperRule, node: QueryNode): string | undefined {
  const { attribute = 'text' } = rule.fields;
  if (node.type !== 'element') return readsContent(rule) ? node.text : undefined;
  return attribute === 'html' ? getInnerHtml(node) : node.attribute(attribute.toLowerCase());
}

function findMatches(regex: RegExp, text: string): RegExpMatchArray[] {
  if (regex.global) return [...text.matchAll(regex)];
  regex.lastIndex = 0;
  const match = regex.exec(text);
  return match ? [match] : [];
}

const getCaptureGroups = (match: RegExpMatchArray): CaptureGroups =>
  match.slice(1).map((group) => group ?? null);

/** Copies `first` and its following siblings, up to the first of `endNodes`, into a new wrapper element. */
export function wrapSiblingRange(first: QueryNode, endNodes: ReadonlySet<QueryNode>): QueryNode {
  if (first.type === 'attribute') return first;
  const wrapper: Element = createElement('div');
  for (
    let node: typeof first | null = first;
    node && (node === first || !endNodes.has(node));
    node = node.next
  ) {
    wrapper.append(node.type === 'element' ? cloneTree(node) : node.copy());
  }
  return wrapper;
}
