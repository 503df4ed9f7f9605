import { UnhuskError } from '../errors.js';
import type { Document } from '../html/tree.js';
import { findElement } from '../html/walk.js';
import type { Rule } from './directives.js';
import { formatRuleLocation } from './directives.js';
import type { RuleSet } from './rules.js';

/** Returns the name of the custom element whose start or end tag `rule` replaces, such as `amp-img`. */
const getReplacedTag = ({ argument }: Rule) => /^<\/?([a-z]+-[a-z-]+)>?$/.exec(argument)?.[1];

/**
 * Returns the `replace_string` rules to apply. Standard global rules apply to every page, so they must be cheap.
 * They are omitted if the input `isTree`, which would have to be serialised. One that replaces a tag waits for the
 * parsed `document` to have that element, because the tree is searched several times faster than the source.
 */
export function selectReplacements(rules: RuleSet, isTree: boolean, document?: Document): Rule[] {
  const isPresentByTag = new Map<string, boolean>();
  return rules.getAll('replace_string()').filter((rule) => {
    if (rules.getScope(rule) !== 'global' || rules.isUserRule(rule)) return true;
    const tag = getReplacedTag(rule);
    if (isTree || !tag) return !isTree;
    if (document && !isPresentByTag.has(tag))
      isPresentByTag.set(tag, findElement(document, (element) => element.tag === tag) !== undefined);
    return isPresentByTag.get(tag);
  });
}

/**
 * Applies `replace_string` rules to `source` in order. Throws `too_large` if the result would exceed
 * `maxLength`.
 */
export function applyReplacements(source: string, replacements: readonly Rule[], maxLength: number): string {
  let text = source;
  for (const rule of replacements) {
    const parts = text.split(rule.argument);
    if (parts.length === 1) continue;
    // Each rule can multiply the length of the previous rule's output.
    if (text.length + (parts.length - 1) * (rule.value.length - rule.argument.length) > maxLength)
      throw new UnhuskError(
        'too_large',
        `${formatRuleLocation(rule)} makes the page longer than ${maxLength} bytes`,
      );
    text = parts.join(rule.value);
  }
  return text;
}
