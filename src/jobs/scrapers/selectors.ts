import { Document, Text } from '../../core/html/tree.js';
import { findElement } from '../../core/html/walk.js';
import { compileCss } from '../../core/query/css.js';
import type { ElementIndex } from '../../core/query/element-index.js';
import type { QueryNode } from '../../core/query/nodes.js';
import { getStringValue } from '../../core/query/nodes.js';
import { asString, compileXPath } from '../../core/query/xpath/xpath.js';
import type { AnnotationSelector } from './definition.js';
import type { SourcePage } from './page.js';

/** Selects nodes inside `context`. A string result is returned as a detached text node. */
export type NodeSelector = (context: QueryNode, index: ElementIndex, page?: SourcePage) => QueryNode[];

/** Prefixes that are valid in XPath but not in CSS. */
const XPATH_START = /^(?:[/(@]|\.\.?(?:\/|$)|[\w-]+(?:\(|::))/;

export function detectSelectorLanguage(selector: string): { language: 'xpath' | 'css'; source: string } {
  const trimmed = selector.trim();
  const prefixMatch = /^(xpath|css):/.exec(trimmed);
  if (prefixMatch)
    return { language: prefixMatch[1] as 'xpath' | 'css', source: trimmed.slice(prefixMatch[0].length) };
  return { language: XPATH_START.test(trimmed) ? 'xpath' : 'css', source: trimmed };
}

export function compileSelector(selector: string | AnnotationSelector): NodeSelector {
  if (typeof selector === 'string') {
    const { language, source } = detectSelectorLanguage(selector);
    return language === 'xpath' ? compileXPathSelector(source) : compileCssSelector(source);
  }
  const select = compileAnnotationSelector(selector);
  if (!selector.refinedBy) return select;
  const refine = compileSelector(selector.refinedBy);
  return (context, index, page) => [
    ...new Set(select(context, index, page).flatMap((node) => refine(node, index, page))),
  ];
}

function compileXPathSelector(source: string): NodeSelector {
  const query = compileXPath(source, { scoped: true });
  return (context, index) => {
    const value = query(context, index);
    return typeof value === 'object' ? value : toTextNodes(asString(value));
  };
}

function compileCssSelector(source: string): NodeSelector {
  const query = compileCss(source);
  return (context, index) => (context.type === 'element' ? query.all(context, index) : []);
}

function compileAnnotationSelector(selector: AnnotationSelector): NodeSelector {
  switch (selector.type) {
    case 'CssSelector':
      return compileCssSelector(selector.value);
    case 'XPathSelector':
      return compileXPathSelector(selector.value);
    case 'FragmentSelector':
      return compileFragmentSelector(selector.value.replace(/^#/, ''));
    case 'TextQuoteSelector':
      return compileQuoteSelector(selector.exact, selector.prefix, selector.suffix);
    case 'TextPositionSelector':
      return (context) => toTextNodes([...getNodeText(context)].slice(selector.start, selector.end).join(''));
    case 'ContentSelector':
      return (_context, _index, page) =>
        page?.getParagraphs(selector.references ?? true).flatMap(toTextNodes) ?? [];
  }
}

function compileFragmentSelector(id: string): NodeSelector {
  return (context) => {
    if (context.type !== 'element') return [];
    const target =
      findElement(context, (element) => element.attribute('id') === id) ??
      findElement(context, (element) => element.tag === 'a' && element.attribute('name') === id);
    return target ? [target] : [];
  };
}

/** Quotes are copied from the rendered page, so all whitespace sequences are treated as equal. */
function compileQuoteSelector(exact: string, prefix = '', suffix = ''): NodeSelector {
  const collapseWhitespace = (text: string) => text.replace(/\s+/g, ' ');
  const quote = collapseWhitespace(prefix + exact + suffix);
  return (context) =>
    collapseWhitespace(getNodeText(context))
      .split(quote)
      .slice(1)
      .map(() => new Text(exact));
}

const getNodeText = (node: QueryNode) => getStringValue(node instanceof Document ? node.body : node);
const toTextNodes = (text: string) => (text === '' ? [] : [new Text(text)]);
