import { isAuthorLine } from '../src/core/content/assembly/posts.js';
import type { LayoutBlock, LayoutBox, PageLayout } from '../src/core/content/layout.js';
import type { StructuralFeatures } from '../src/core/content/structure.js';
import { getParagraphLength, isPrice } from '../src/core/content/structure.js';
import { normalizeWhitespace } from '../src/core/html/walk.js';
import { alignWithReference } from './alignment.js';
import type { ContentPage } from './corpus.js';
import { isFromGenerator } from './corpus.js';

export interface BlockLabels {
  /** Per block, the ratio of its words that are content, from 0 to 1. */
  readonly targets: Float32Array;
  /** Per block, its approximate effect on the page's F1; 0 if the label is unknown. */
  readonly weights: Float32Array;
}

/**
 * Added to each block's length, because a short block such as a heading matters more than its length
 * suggests.
 */
const BLOCK_LENGTH_BONUS = 15;
/** These page types are rare in the corpus and have most of the errors. */
const RARE_TYPES = /^(listing|collection|product|forum)$/;
const RARE_WEIGHT = 1.7;
/** The smallest set has the only exact labels in most languages. */
const NEWS_WEIGHT = 3.5;
/** At full weight, the many similar manuals and synthetic pages lower the accuracy on products and listings. */
const GENERATOR_WEIGHT = 0.5;
const SYNTHETIC_WEIGHT = 0.25;
/** Teasers and short texts are the content of some real pages, and boilerplate on others. */
const AMBIGUOUS_KINDS = /^(teasers|likes|short)$/;
const AMBIGUOUS_KIND_WEIGHT = 0.1;
const MAX_WEIGHT = 0.8;
/** The weight of a block that contains one of a page's approximately six snippets. */
const SNIPPET_WEIGHT = 0.06;
/** Labels inferred from snippets weigh less than labels aligned with a complete text. */
const INFERRED_LABEL_WEIGHT = 0.4;

export function labelBlocks(page: ContentPage, structure: StructuralFeatures): BlockLabels {
  if (page.text === undefined) return labelBySnippets(page, structure);
  const { blocks } = structure.layout;
  const targets = alignWithReference(blocks, page.text);
  const weights = computeLengthWeights(blocks, targets);
  // Ignore a saved page that lacks most of its reference text: it would label nearly every block as
  // boilerplate.
  if (sumContentLength(blocks, targets) <= page.text.length / 5) weights.fill(0);
  else if (!isFromGenerator(page) && page.set !== 'synthetic') {
    downweightOmissions(structure, targets, weights);
    ignoreOmittedEssentials(page, structure, targets, weights);
  }
  const multiplier = getPageWeight(page);
  return { targets, weights: weights.map((weight) => weight * multiplier) };
}

function getPageWeight({ set, type }: ContentPage): number {
  if (isFromGenerator({ set })) return GENERATOR_WEIGHT;
  if (set === 'synthetic') return AMBIGUOUS_KINDS.test(type ?? '') ? AMBIGUOUS_KIND_WEIGHT : SYNTHETIC_WEIGHT;
  return set === 'news' ? NEWS_WEIGHT : RARE_TYPES.test(type ?? '') ? RARE_WEIGHT : 1;
}

/** A product's own price is within this many blocks of its title. */
const MAX_PRICE_DISTANCE_BLOCKS = 12;

/**
 * Many references omit code, the prices of products or the authors of posts. A reader needs them, so they are left
 * unlabelled instead of being learned as boilerplate.
 */
function ignoreOmittedEssentials(
  { type }: ContentPage,
  { layout: { blocks }, titleIndex }: StructuralFeatures,
  targets: Float32Array,
  weights: Float32Array,
): void {
  const first = targets.findIndex((target) => target > 0.5);
  const last = targets.findLastIndex((target) => target > 0.5);
  for (const block of blocks) {
    const { index } = block;
    const isEssential =
      (block.box.element.tag === 'pre' && index > first) ||
      (type === 'product' && isPrice(block) && Math.abs(index - titleIndex) <= MAX_PRICE_DISTANCE_BLOCKS) ||
      (type === 'collection' && isPrice(block) && index > first && index < last) ||
      (type === 'forum' && index > titleIndex && index < last && isAuthorLine(block));
    if (isEssential && targets[index] < 0.5) weights[index] = 0;
  }
}

/**
 * Returns a function that maps `labels` to the layout of the same page after edits that only remove nodes.
 */
export function createLabelMapper(
  { blocks }: PageLayout,
  labels: BlockLabels,
): (edited: PageLayout) => BlockLabels {
  const lengthWeights = computeLengthWeights(blocks, labels.targets);
  const originalIndexes = new Map(blocks.map(({ textNodes, index }) => [textNodes[0], index]));
  return (edited) => {
    const indexes = edited.blocks.map(({ textNodes }) => originalIndexes.get(textNodes[0]) ?? -1);
    const targets = Float32Array.from(indexes, (index) => labels.targets[index] ?? 0);
    const getConfidence = (index: number) => Math.min(1, labels.weights[index] / lengthWeights[index] || 0);
    return {
      targets,
      weights: computeLengthWeights(edited.blocks, targets).map(
        (weight, position) => weight * getConfidence(indexes[position]),
      ),
    };
  };
}

const sumContentLength = (blocks: readonly LayoutBlock[], targets: Float32Array) =>
  blocks.reduce((sum, { index, length }) => sum + length * targets[index], 0);

function computeLengthWeights(blocks: readonly LayoutBlock[], targets: Float32Array): Float32Array {
  const pageLength = blocks.reduce((sum, { length }) => sum + length, 0);
  const scale = sumContentLength(blocks, targets) + 0.1 * pageLength + 200;
  return Float32Array.from(blocks, ({ box, length }) =>
    box.hiddenBy ? 0 : Math.min(MAX_WEIGHT, (length + BLOCK_LENGTH_BONUS) / scale),
  );
}

/**
 * More omitted paragraph text than this, on the same path as the labelled text, indicates a truncated
 * reference.
 */
const MIN_OMISSION_LENGTH = 1200;
const OMISSION_WEIGHT = 0.1;

/**
 * References of long pages and threads are often truncated. At full weight, they would train the model to
 * drop endings.
 */
function downweightOmissions(
  { layout: { blocks }, paths, duplicates }: StructuralFeatures,
  targets: Float32Array,
  weights: Float32Array,
): void {
  const labelledLengths = new Float64Array(paths.sizes.length);
  const omittedLengths = new Float64Array(paths.sizes.length);
  const isOmitted = (block: LayoutBlock) =>
    targets[block.index] < 0.5 && duplicates.sizes[duplicates.groupIds[block.index]] === 1;
  for (const block of blocks) {
    if (isOmitted(block)) omittedLengths[paths.groupIds[block.index]] += getParagraphLength(block);
    else labelledLengths[paths.groupIds[block.index]] += getParagraphLength(block) * targets[block.index];
  }
  const total = sumContentLength(blocks, targets);
  for (const block of blocks) {
    const path = paths.groupIds[block.index];
    if (isOmitted(block) && omittedLengths[path] > MIN_OMISSION_LENGTH && labelledLengths[path] > total / 4)
      weights[block.index] *= OMISSION_WEIGHT;
  }
}

/**
 * Propagates snippet labels to the blocks that clearly have the same label, and leaves the rest unlabelled.
 */
function labelBySnippets(page: ContentPage, { layout: { blocks }, paths }: StructuralFeatures): BlockLabels {
  const findBlocksContaining = (snippet: string) =>
    blocks.filter((block) => !block.box.hiddenBy && block.text.includes(normalizeWhitespace(snippet)));
  const selectLongest = (matches: LayoutBlock[]) => matches.sort((a, b) => b.length - a.length).slice(0, 1);
  const positives = (page.with ?? []).flatMap((snippet) => selectLongest(findBlocksContaining(snippet)));
  const negatives = (page.without ?? [])
    .flatMap(findBlocksContaining)
    .filter((block) => !positives.includes(block));
  const targets = new Float32Array(blocks.length);
  const isLabelled = new Uint8Array(blocks.length);
  const first = Math.min(...positives.map(({ index }) => index));
  const last = Math.max(...positives.map(({ index }) => index));
  const isOutside = (box: LayoutBox) => box.end <= first || box.first > last;
  const positivePaths = new Set(positives.map(({ index }) => paths.groupIds[index]));

  for (const { index, box, length, linkLength } of blocks) {
    const isBetween = index >= first && index <= last;
    if (isBetween && positivePaths.has(paths.groupIds[index])) isLabelled[index] = targets[index] = 1;
    else if (
      isOutside(box) &&
      (linkLength > length / 2 || index < first - 15 || index > last + 30) &&
      !positivePaths.has(paths.groupIds[index])
    )
      isLabelled[index] = 1;
  }
  for (const block of negatives) {
    let { box } = block;
    while (box.parent && isOutside(box.parent)) box = box.parent;
    if (isOutside(box) && block.index > last) isLabelled.fill(1, block.index, box.end);
    targets[block.index] = 0;
  }
  const weights = computeLengthWeights(blocks, targets).map(
    (weight, index) => weight * isLabelled[index] * INFERRED_LABEL_WEIGHT,
  );
  for (const { index } of [...positives, ...negatives])
    weights[index] = Math.max(weights[index], SNIPPET_WEIGHT);
  return { targets, weights: positives.length > 0 ? weights : weights.fill(0) };
}
