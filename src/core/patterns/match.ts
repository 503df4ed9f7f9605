import { UnhuskError } from '../errors.js';
import { retainHiddenClass } from '../hidden-classes.js';
import type { Document, Element } from '../html/tree.js';
import { ElementIndex } from '../query/element-index.js';
import type { QueryNode } from '../query/nodes.js';
import type { XPathQuery, XPathValue } from '../query/xpath/xpath.js';
import { compileXPath } from '../query/xpath/xpath.js';
import type { Rule } from './directives.js';

const queryCache = new WeakMap<Rule, XPathQuery>();

/** Compiles and caches the XPath of `rule`. Throws `invalid_xpath` if it is invalid. */
export function compileRuleQuery(rule: Rule): XPathQuery {
  let query = queryCache.get(rule);
  if (!query) {
    // Such a value is valid XPath, but selects a child of the root that no page has.
    if (LOOKS_LIKE_CSS.test(rule.value) && !/^(html|\.)$/.test(rule.value))
      throw new UnhuskError(
        'invalid_xpath',
        `"${rule.value}" looks like CSS; rules take XPath, as in //div[@id='x']`,
      );
    query = compileXPath(rule.value);
    queryCache.set(rule, query);
  }
  return query;
}

const LOOKS_LIKE_CSS = /^[\w\s.#>-]+$/;

/** Evaluates rules against one page. */
export class RuleMatcher {
  readonly document: Document;
  private index: ElementIndex;

  constructor(document: Document) {
    this.document = document;
    this.index = new ElementIndex(document);
    retainHiddenClass(this);
  }

  /** Must be called after elements are added. */
  rebuildIndex(): void {
    this.index = new ElementIndex(this.document);
  }

  evaluateRule(rule: Rule): XPathValue {
    return compileRuleQuery(rule)(this.document, this.index);
  }

  selectNodes(rule: Rule): QueryNode[] {
    const value = this.evaluateRule(rule);
    return Array.isArray(value) ? value : [];
  }

  /** Includes elements that have been removed from the tree. */
  getElementsByTag(tag: string): readonly Element[] {
    return this.index.getElementsByTag(tag);
  }

  /** Includes elements that have been removed from the tree. */
  findByAttributeSubstring(tag: string, name: string, substrings: readonly string[]): Element[] {
    return substrings.length > 0 ? this.index.findByAttributeSubstring(tag, name, substrings) : [];
  }
}
