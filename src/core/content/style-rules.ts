import { retainHiddenClass } from '../hidden-classes.js';
import { charCodeAt, findSubstring } from '../html/characters.js';
import { ClassNameMatcher } from '../html/class-names.js';
import type { Element } from '../html/tree.js';

/**
 * Anchored at the property's last letter, `y`, which is rare enough for `indexOf` to skip most of a sheet.
 */
const HIDING_DECLARATION = /y(?:(?<=display)\s*:\s*none|(?<=visibility)\s*:\s*hidden)/y;
const COLON = 0x3a;
const SHOWING_DECLARATION = /display\s*:(?!\s*none)|visibility\s*:\s*visible/;
const SIMPLE_SELECTOR = /^(?:[a-z][a-z1-6]*)?([.#][\w-]+)$/;
/** Matches from the end of a class or id in a rule's subject through the rule's declarations. */
const REST_OF_RULE = /(?![\w-])[^{} ,>]{0,200}\s{0,20}(?:,[^{}]{0,2000})?\{([^{}]{0,2000})/y;
const COMMENT = /\/\*[\s\S]*?(?:\*\/|$)/g;
/** A longer rule is not simple. The limit keeps the time linear on a style sheet without braces. */
const MAX_RULE_LENGTH = 2000;
/** Each check rescans the style sheets. Real pages need fewer than twenty. */
const MAX_CHECKS = 200;

/**
 * The classes and ids that the page's inline style sheets always hide: by a rule with one simple selector,
 * outside any `@media`, that no other rule overrides. More complex cases are left to the model.
 */
export class HiddenSelectors {
  private readonly sheets: readonly string[];
  /**
   * Maps selectors such as `.name` and `#name` to the position of their rule or, once checked, to the result.
   */
  private readonly selectors = new Map<string, { sheet: string; start: number } | boolean>();
  private readonly nameMatcher = new ClassNameMatcher();
  private checkCount = 0;

  constructor(sheets: readonly string[]) {
    this.sheets = sheets;
    for (const sheet of sheets) this.addSheet(sheet);
    retainHiddenClass(this);
  }

  get size(): number {
    return this.selectors.size;
  }

  /** Whether the element's `id` or one of its classes is hidden. */
  isElementHidden(element: Element): boolean {
    return this.hasHiddenName(element, 'class', '.') || this.hasHiddenName(element, 'id', '#');
  }

  private hasHiddenName(element: Element, attribute: string, prefix: string): boolean {
    for (const name of this.nameMatcher.findCandidates(element, attribute))
      if (this.isSelectorHidden(prefix + name)) return true;
    return false;
  }

  private isSelectorHidden(selector: string): boolean {
    const rule = this.selectors.get(selector) ?? false;
    if (typeof rule === 'boolean') return rule;
    // The expensive checks are lazy, because few of the selectors match an element with text.
    const isHidden =
      this.checkCount++ < MAX_CHECKS && isTopLevel(rule.sheet, rule.start) && !this.isOverridden(selector);
    this.selectors.set(selector, isHidden);
    return isHidden;
  }

  private addSheet(sheet: string): void {
    for (
      let offset = findSubstring(sheet, 'y', 0);
      offset >= 0;
      offset = findSubstring(sheet, 'y', offset + 1)
    ) {
      const next = charCodeAt(sheet, offset + 1);
      HIDING_DECLARATION.lastIndex = offset;
      if ((next === COLON || next <= 0x20) && HIDING_DECLARATION.test(sheet)) this.addRule(sheet, offset);
    }
  }

  private addRule(sheet: string, declarationOffset: number): void {
    const openBraceOffset = findPreviousBrace(sheet, declarationOffset);
    if (sheet[openBraceOffset] !== '{') return;
    const start = findPreviousBrace(sheet, openBraceOffset) + 1;
    for (const selector of sheet.slice(start, openBraceOffset).replace(COMMENT, '').split(',')) {
      const name = SIMPLE_SELECTOR.exec(selector.trim())?.[1];
      if (!name || this.selectors.has(name)) continue;
      this.selectors.set(name, { sheet, start });
      this.nameMatcher.add(name.slice(1));
    }
  }

  private isOverridden(selector: string): boolean {
    for (const sheet of this.sheets) {
      for (let offset = sheet.indexOf(selector); offset >= 0; offset = sheet.indexOf(selector, offset + 1)) {
        REST_OF_RULE.lastIndex = offset + selector.length;
        if (SHOWING_DECLARATION.test(REST_OF_RULE.exec(sheet)?.[1] ?? '')) return true;
      }
    }
    return false;
  }
}

function findPreviousBrace(sheet: string, end: number): number {
  const minOffset = Math.max(0, end - MAX_RULE_LENGTH);
  let offset = end - 1;
  while (offset >= minOffset && charCodeAt(sheet, offset) !== 0x7b && charCodeAt(sheet, offset) !== 0x7d)
    offset--;
  return offset;
}

/** Whether offset `end` is outside the last `@media` or `@container` rule before it, by counting braces. */
function isTopLevel(sheet: string, end: number): boolean {
  let atRuleOffset = -1;
  for (
    let offset = sheet.indexOf('@');
    offset >= 0 && offset < end;
    offset = sheet.indexOf('@', offset + 1)
  ) {
    if (sheet.startsWith('@media', offset) || sheet.startsWith('@container', offset)) atRuleOffset = offset;
  }
  const countBraces = (brace: string) => {
    let count = 0;
    for (
      let offset = sheet.indexOf(brace, atRuleOffset);
      offset >= 0 && offset < end;
      offset = sheet.indexOf(brace, offset + 1)
    )
      count++;
    return count;
  };
  return atRuleOffset < 0 || countBraces('{') <= countBraces('}');
}
