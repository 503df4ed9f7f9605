import type { PageLayout } from '../../content/layout.js';
import { UnhuskError } from '../../errors.js';
import type { Node } from '../../html/tree.js';
import type { BodyMatch } from '../../patterns/apply.js';
import { describeRuleSource } from '../../patterns/directives.js';
import { compileCss } from '../../query/css.js';
import type { PageAnalysis } from '../analysis.js';
import type { ExtractOptions } from '../options.js';
import type { Method } from '../page.js';
import { findMarkedBody, isShortEntry } from './microformats.js';
import { ContentRegion, RegionMembership } from './region.js';

/** The offsets, in log-odds, that a stage applies to the model's scores. */
export interface ScoreBias {
  /** Added to the scores inside the region. `Infinity` selects the entire region. */
  readonly inside: number;
  /** Subtracted from the scores outside the region. */
  readonly outside: number;
}

/** The cascade stage that selects the content. */
export interface StageChoice {
  readonly method: Method;
  /** The rule that matched, for the explanation. */
  readonly source: string;
  /** Undefined if only the model is used. */
  readonly region?: ContentRegion;
  readonly bias: ScoreBias;
  /** Whether a standard pattern was rejected for low coverage. */
  readonly isStale?: boolean;
  /** Nodes that are content in addition to what the stage selects. */
  readonly kept?: readonly Node[];
}

const EXACT_BIAS: ScoreBias = { inside: Infinity, outside: Infinity };
const PRUNED_BIAS: ScoreBias = { inside: 0, outside: Infinity };
/**
 * Community `body` rules often miss the lead paragraph and include captions and promotions. Used without
 * pruning, as most of them request, they lose 2 to 6 points of F1 on the corpus. Even a small `inside` bias
 * lowers F1.
 */
const COMMUNITY_BIAS: ScoreBias = { inside: 0, outside: 2 };
const TIE_BREAK_BIAS: ScoreBias = { inside: 0, outside: 1 };
/** A short entry scores low beside a longer sidebar, so its text needs a strong bias. */
const SHORT_ENTRY_BIAS: ScoreBias = { inside: 4, outside: Infinity };
const NO_BIAS: ScoreBias = { inside: 0, outside: 0 };

export const MODEL_STAGE: StageChoice = { method: 'model', source: 'model', bias: NO_BIAS };

/**
 * A standard pattern is rejected if its region covers less than this ratio of the expected content. So is markup,
 * unless it marks a short entry.
 */
const MIN_COVERAGE = 0.3;
/**
 * Below this coverage, another part of the page competes with the proposed region. Above it, the remainder is
 * the lead paragraph.
 */
const HIGH_COVERAGE = 0.6;
/**
 * Higher than `MIN_COVERAGE`: without a `body` match, coverage is the only evidence that strip rules still
 * fit the site.
 */
const MIN_UNSTRIPPED_COVERAGE = 0.6;

/** Markup and fingerprint patterns only propose a region, so their bias is small. */
const getProposalBias = (coverage: number) => (coverage < HIGH_COVERAGE ? TIE_BREAK_BIAS : NO_BIAS);

const NO_NODES: ReadonlySet<Node> = new Set();

/** Returns the first stage that matches: the selector, a site pattern, the page's markup or the model. */
export function chooseStage(analysis: PageAnalysis, { selector, prune }: ExtractOptions): StageChoice {
  if (selector !== undefined) return chooseBySelector(analysis, selector, prune);
  const choice = chooseByPatternOrModel(analysis);
  const { kept } = analysis;
  return kept.length > 0 ? { ...choice, kept: kept.concat(choice.kept ?? []) } : choice;
}

function chooseByPatternOrModel(analysis: PageAnalysis): StageChoice {
  const { rules, body } = analysis;
  if (body && rules.isUserRule(body.rule)) {
    if (!rules.getFlag('extend_body') || !missesContent(analysis, body))
      return chooseByUserPattern(analysis, body);
    const source = `${describeRuleSource(body.rule)}, and the model, which finds content outside it`;
    return { method: 'pattern', source, bias: NO_BIAS, kept: isPrunedByUser(rules) ? undefined : body.nodes };
  }
  if (!body && rules.disablesFallback('body')) {
    const region = new ContentRegion(analysis.layout, [], NO_NODES);
    return {
      method: 'pattern',
      source: 'no body rule matches, and autodetect is off',
      region,
      bias: EXACT_BIAS,
    };
  }
  return (body && chooseByStandardPattern(analysis, body)) ?? chooseByMarkupOrModel(analysis);
}

function chooseBySelector({ document, layout }: PageAnalysis, selector: string, prune = false): StageChoice {
  const nodes = compileCss(selector).all(document);
  if (nodes.length === 0) throw new UnhuskError('no_match', `Nothing matches the selector "${selector}"`);
  const region = new ContentRegion(layout, nodes, NO_NODES);
  return {
    method: 'selector',
    source: `selector ${selector}`,
    region,
    bias: prune ? PRUNED_BIAS : EXACT_BIAS,
  };
}

/** With `extend_body`, the largest ratio of likely content outside the body to the text inside it. */
const MAX_MISSED_RATIO = 0.05;
/** About one paragraph, which is too much to miss on a page of any length. */
const MAX_MISSED_LENGTH = 200;
/** Links that the model keeps outside the body are usually a table of contents. */
const MISSED_LINK_WEIGHT = 0.1;

/** Whether the model finds content that neither `body` nor a `keep` rule matches. */
function missesContent({ layout, structure, scores, kept }: PageAnalysis, { nodes }: BodyMatch): boolean {
  const region = new ContentRegion(layout, nodes.concat(kept), NO_NODES);
  let insideLength = 0;
  let missedLength = 0;
  for (const { index, length, linkLength, box } of layout.blocks) {
    if (box.hiddenBy || index === structure.titleIndex) continue;
    if (region.blocks[index] === RegionMembership.Inside) insideLength += length;
    else if (scores[index] > 0) missedLength += length - (1 - MISSED_LINK_WEIGHT) * linkLength;
  }
  return insideLength === 0 || missedLength > Math.min(MAX_MISSED_RATIO * insideLength, MAX_MISSED_LENGTH);
}

function isPrunedByUser(rules: PageAnalysis['rules']): boolean {
  const rule = rules.getFirst('prune');
  return rule?.value === 'yes' && rules.isUserRule(rule);
}

function chooseByUserPattern(
  { layout, rules, stripped, scores }: PageAnalysis,
  { rule, nodes }: BodyMatch,
): StageChoice {
  const [strippedRegion, unstrippedRegion] = [stripped, NO_NODES].map(
    (strippedNodes) => new ContentRegion(layout, nodes, strippedNodes),
  );
  const region =
    strippedRegion.computeCoverage(scores) >= MIN_COVERAGE * unstrippedRegion.computeCoverage(scores)
      ? strippedRegion
      : unstrippedRegion;
  const bias = isPrunedByUser(rules) ? PRUNED_BIAS : EXACT_BIAS;
  return { method: 'pattern', source: describeRuleSource(rule), region, bias };
}

function chooseByStandardPattern(
  analysis: PageAnalysis,
  { rule, nodes }: BodyMatch,
): StageChoice | undefined {
  const { layout, rules, stripped, scores } = analysis;
  const region = new ContentRegion(layout, nodes, stripped);
  const coverage = region.computeCoverage(scores);
  if (coverage < MIN_COVERAGE) return undefined;
  const choice = { method: 'pattern', source: describeRuleSource(rule), region } as const;
  if (rules.getAuthor(rule) === 'shipped')
    return { ...choice, bias: rules.getFlag('prune') === false ? EXACT_BIAS : PRUNED_BIAS };
  return { ...choice, bias: rules.getScope(rule) === 'site' ? COMMUNITY_BIAS : getProposalBias(coverage) };
}

const estimateContentLength = ({ blocks }: PageLayout, scores: Float32Array) =>
  blocks.reduce((sum, { index, length }) => sum + (scores[index] > 0 ? length / 2 : 0), 0);

function chooseByMarkupOrModel(analysis: PageAnalysis): StageChoice {
  const { document, layout, body, stripped, scores } = analysis;
  const remainder = !body && stripped.size > 0 ? new ContentRegion(layout, [document], stripped) : undefined;
  const region =
    remainder && remainder.computeCoverage(scores) >= MIN_UNSTRIPPED_COVERAGE ? remainder : undefined;
  const isStale = body !== undefined || remainder !== region;
  const staleNote = body ? `, because ${describeRuleSource(body.rule)} matches little of the content` : '';
  const marked = findMarkedBody(analysis, MIN_COVERAGE * estimateContentLength(layout, scores));
  const proposed = marked && new ContentRegion(layout, marked.nodes, region?.stripped ?? NO_NODES);
  const coverage = proposed?.computeCoverage(scores) ?? 0;
  if (marked && proposed && (coverage >= MIN_COVERAGE || isShortEntry(analysis, marked, proposed))) {
    const bias = coverage >= MIN_COVERAGE ? getProposalBias(coverage) : SHORT_ENTRY_BIAS;
    return { method: 'microformat', source: marked.source + staleNote, region: proposed, bias, isStale };
  }
  return { method: 'model', source: `model${staleNote}`, region, bias: NO_BIAS, isStale };
}
