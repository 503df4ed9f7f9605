import type { Node } from '../html/tree.js';
import type { Rule } from './directives.js';
import { loadLazyImages, NodeStripper, STRIP_DIRECTIVES, wrapElements } from './edits.js';
import type { FieldMatch } from './fields.js';
import { findFieldMatches } from './fields.js';
import { findPatternLink } from './links.js';
import type { RuleMatcher } from './match.js';
import type { RuleSet } from './rules.js';

export interface BodyMatch {
  readonly rule: Rule;
  readonly nodes: readonly Node[];
}

/** The result of applying the rules to one page. */
export interface PatternResult {
  readonly nextPage: string | undefined;
  readonly isNativeAd: boolean;
  /** In the order of their rules. */
  readonly fieldMatches: readonly FieldMatch[];
  readonly body: BodyMatch | undefined;
  /** The nodes that `keep` rules add to the content. */
  readonly kept: readonly Node[];
  /**
   * The nodes that standard rules strip. They remain in the tree, so that the model can detect stale rules.
   */
  readonly stripped: ReadonlySet<Node>;
}

/** Class names with which publishers mark elements for reader modes to omit. */
const ALWAYS_STRIPPED_CLASSES = ['entry-unrelated', 'instapaper_ignore'];

const EMPTY_RESULT: PatternResult = {
  nextPage: undefined,
  isNativeAd: false,
  fieldMatches: [],
  body: undefined,
  kept: [],
  stripped: new Set(),
};

/** Applies `rules` to a page in the order that the pattern format specifies. Modifies the tree. */
export function applyRules(rules: RuleSet, matcher: RuleMatcher, baseUrl: string | undefined): PatternResult {
  if (rules.list.length === 0) return EMPTY_RESULT;
  const nextPage = findPatternLink('next_page_link', rules, matcher, baseUrl);
  const isNativeAd = rules.getAll('native_ad_clue').some((rule) => matcher.selectNodes(rule).length > 0);
  const fieldMatches = rules
    .getAll('title', 'author', 'date')
    .flatMap((rule) => findFieldMatches(rule, matcher));
  wrapElements(rules, matcher);
  loadLazyImages(rules, matcher);

  const [stripRules, bodyRules] = [rules.getAll(...STRIP_DIRECTIVES), rules.getAll('body')];
  const isUserRule = (rule: Rule) => rules.isUserRule(rule);
  const isStandardRule = (rule: Rule) => !rules.isUserRule(rule);
  const isFingerprintRule = (rule: Rule) => rules.getScope(rule) === 'fingerprint';
  new NodeStripper(matcher).strip(stripRules.filter(isUserRule));
  const userBody = findBody(bodyRules.filter(isUserRule), matcher);
  const kept = rules.getAll('keep').flatMap((rule) => selectTreeNodes(rule, matcher));
  const stripper = new NodeStripper(matcher);
  stripper.strip(stripRules.filter(isStandardRule));
  if (bodyRules.length > 0) stripper.stripByClassOrId(ALWAYS_STRIPPED_CLASSES);
  const body = userBody ?? findBody(bodyRules.filter(isStandardRule), matcher);
  let stripped = stripper.restore();
  if (!body && stripRules.some(isFingerprintRule)) {
    // No body matched, so the page uses a different theme than the fingerprint pattern was written for.
    stripper.strip(stripRules.filter((rule) => isStandardRule(rule) && !isFingerprintRule(rule)));
    stripped = stripper.restore();
  }
  return { nextPage, isNativeAd, fieldMatches, body, kept, stripped };
}

const selectTreeNodes = (rule: Rule, matcher: RuleMatcher) =>
  matcher.selectNodes(rule).filter((node) => node.type !== 'attribute');

function findBody(rules: readonly Rule[], matcher: RuleMatcher): BodyMatch | undefined {
  for (const rule of rules) {
    const nodes = selectTreeNodes(rule, matcher);
    if (nodes.length > 0) return { rule, nodes };
  }
  return undefined;
}
