import { BlockDecision } from '../content/decisions.js';
import { createOptionError, UnhuskError } from '../errors.js';
import type { ExtractionOverrides } from '../extract/extraction.js';
import type { Node } from '../html/tree.js';
import { learnBody, needsPruning } from './body.js';
import { learnTemplateStrips } from './boilerplate.js';
import type { Corrections, Target } from './examples.js';
import { Targets } from './examples.js';
import { FIELD_NAMES, FieldLearner, getFieldValue } from './fields.js';
import { learnKeeps } from './keeps.js';
import { Labels } from './labels.js';
import type { LearnedPattern, LearnedRule } from './rules.js';
import { createPatternFile, describeNode, serializeRules } from './rules.js';
import type { PageSource, SampleBlock, SampleResult } from './sample.js';
import { collectSubtrees, isKeptBlock, Sample } from './sample.js';
import type { Strip } from './strips.js';
import { learnCorrectionStrips } from './strips.js';
import { toXPath } from './syntax.js';
import { Template } from './template.js';

/**
 * Learns a site pattern from several pages of one site, or from `corrections` to the result of a single page.
 * Throws `no_template` if the pages share none, and `no_match` if an example is not on any of them.
 */
export function learnPattern(pages: readonly PageSource[], corrections: Corrections = {}): LearnedPattern {
  return learnWithModels({}, pages, corrections);
}

/** `learnPattern` with other models, for cross-validation. */
export function learnWithModels(
  overrides: ExtractionOverrides,
  pages: readonly PageSource[],
  corrections: Corrections = {},
): LearnedPattern {
  const isCorrected = Object.values(corrections)
    .flat()
    .some((example) => example !== undefined);
  if (pages.length === 0 || (pages.length === 1 && !isCorrected))
    throw createOptionError(
      'Learning a pattern takes two or more pages of a site, or one page and a correction',
    );
  const samples = pages.map((page, index) => new Sample(page, index, overrides));
  const empty = samples.find(({ blocks }) => blocks.length === 0);
  if (empty) throw new UnhuskError('empty_input', `Cannot learn from ${empty.name}: it has no text`);
  const template = new Template(samples);
  const labels = new Labels(template, new Targets(corrections, samples, template));
  const fieldRules = FIELD_NAMES.flatMap((name) => {
    const [learner, example] = [new FieldLearner(name, samples), corrections[name]];
    return example === undefined
      ? (learner.learnFromDetected(template.minPageCount) ?? [])
      : learner.learnFromExample(example);
  });
  const correctionStrips = learnCorrectionStrips(labels, samples);
  const { rules: bodyRules, strips } =
    samples.length > 1
      ? learnContentRules(labels, correctionStrips)
      : { rules: [], strips: correctionStrips };
  const rules = [
    ...fieldRules,
    ...bodyRules,
    ...strips.map(({ rule }) => rule),
    ...learnKeeps(labels.targets.keep, labels, 'Kept'),
  ];
  const stripped = collectStripped(strips);
  const results = extractAll(template.samples, rules);
  const repairs = [...restoreFields(results, rules), ...restoreContent(results, labels, stripped)];
  const finalRules = [
    ...repairs.filter(isFieldRule),
    ...rules,
    ...repairs.filter((rule) => !isFieldRule(rule)),
  ];
  const { pattern, fileName, warnings } = createPatternFile(finalRules, template.samples);
  const unusedWarnings = template.warnings.map((warning) => `Not used: ${warning}`);
  return { pattern, fileName, warnings: [...unusedWarnings, ...warnings, ...checkKept(results, labels)] };
}

const isFieldRule = ({ directive }: LearnedRule) => FIELD_NAMES.some((name) => name === directive);

const collectStripped = (strips: readonly Strip[]) =>
  collectSubtrees(strips.flatMap(({ targets }) => targets.map(({ node }) => node)));

/** Returns the rules for the body, and the strips that affect the result. */
function learnContentRules(labels: Labels, correctionStrips: readonly Strip[]) {
  const templateStrips = learnTemplateStrips(labels, correctionStrips);
  const stripped = collectStripped([...correctionStrips, ...templateStrips]);
  const body = learnBody(labels, stripped);
  if (!body)
    throw new UnhuskError('no_template', 'No content differs between the pages; use pages with more text');
  const bodyNodes = collectSubtrees(labels.template.samples.flatMap(({ search }) => search.select(body)));
  const isPruned = needsPruning(labels, bodyNodes, stripped);
  // Wherever the model decides, only text that it keeps needs a rule. Other strips would just change its scores.
  const isEffective = ({ sample, node }: Target) =>
    (!isPruned && bodyNodes.has(node)) ||
    (node.type === 'element' && labels.getPageLabels(sample).getKeptLength(node) > 0);
  const rules: LearnedRule[] = [
    { directive: 'body', value: toXPath(body) },
    { directive: 'prune', value: isPruned ? 'yes' : 'no' },
    { directive: 'extend_body', value: 'yes' },
  ];
  return {
    rules,
    strips: [...correctionStrips, ...templateStrips.filter(({ targets }) => targets.some(isEffective))],
  };
}

type Results = ReadonlyMap<Sample, SampleResult>;

function extractAll(samples: readonly Sample[], rules: readonly LearnedRule[]): Results {
  const pattern = serializeRules(rules);
  return new Map(samples.map((sample) => [sample, sample.extract(pattern)]));
}

const getKeptNodes = ({ blocks }: SampleResult) =>
  new Set<Node>(blocks.filter(isKeptBlock).flatMap(({ nodes }) => nodes));

/** Returns rules for the fields that were detected in an element that `rules` strip. */
function restoreFields(results: Results, rules: readonly LearnedRule[]): LearnedRule[] {
  return FIELD_NAMES.flatMap((name) => {
    if (rules.some(({ directive }) => directive === name)) return [];
    const changed = [...results.keys()].filter(
      (sample) =>
        `${getFieldValue(name, sample.metadata)}` !==
        `${getFieldValue(name, (results.get(sample) as SampleResult).metadata)}`,
    );
    return new FieldLearner(name, changed).learnFromDetected(1) ?? [];
  });
}

/** Returns `keep` rules for the content that the other rules lose, such as a summary above the body. */
function restoreContent(results: Results, labels: Labels, stripped: ReadonlySet<Node>): LearnedRule[] {
  const lost = [...results].flatMap(([sample, result]) => {
    const kept = getKeptNodes(result);
    const titles = new Set<Node>(
      result.blocks
        .filter(({ decision }) => decision === BlockDecision.Title || decision === BlockDecision.Byline)
        .flatMap(({ nodes }) => nodes),
    );
    const isLost = (block: SampleBlock) =>
      block.nodes.some(
        (node) =>
          labels.isContent(block, node) && !kept.has(node) && !titles.has(node) && !stripped.has(node),
      );
    const isLinkInTemplate = (block: SampleBlock) => results.size > 1 && 2 * block.linkLength > block.length;
    return sample.blocks
      .filter((block) => isLost(block) && !isLinkInTemplate(block))
      .flatMap((block) => sample.getBlockRoots(block).map((node) => ({ sample, node })));
  });
  return learnKeeps(lost, labels, 'Content that the other rules miss');
}

/** Returns a warning for each `keep` correction that is not in the result, as hidden text and the title are not. */
function checkKept(results: Results, { targets }: Labels): string[] {
  const keptNodes = new Map([...results].map(([sample, result]) => [sample, getKeptNodes(result)]));
  return targets.keep.flatMap(({ sample, node }) => {
    const kept = keptNodes.get(sample);
    const texts = [...collectSubtrees([node])].filter((other) => other.type === 'text' && !other.isBlank());
    const isMissing = kept && texts.length > 0 && !texts.some((text) => kept.has(text));
    return isMissing ? `${describeNode(node)} cannot be kept, because it is hidden or is the title` : [];
  });
}
