import { allocateUint8 } from '../content/arrays.js';
import { mixHash } from '../content/characters.js';
import type { LayoutBlock, LayoutBox } from '../content/layout.js';
import type { StructuralFeatures } from '../content/structure.js';
import { getParagraphLength, isHeading } from '../content/structure.js';
import { hashWords } from '../content/word-overlap.js';

/** The features of one group are normalized together, so a long page does not outvote its URL. */
export enum FeatureGroup {
  Url,
  DeclaredType,
  Title,
  /** A short line in a repeated template, such as "Reply" or "Add to cart". */
  RepeatedLabel,
  Statistic,
  Heading,
  Label,
  Paragraph,
  Markup,
}

export const FEATURE_GROUP_COUNT = FeatureGroup.Markup + 1;

/** Receives the hash of a feature, which may occur several times on a page. */
export type FeatureVisitor = (group: FeatureGroup, hash: number) => void;

/**
 * Captures the subdomain, the directory and the slug. The site's name is omitted, so that the model cannot
 * learn sites.
 */
const URL_PARTS = /^[^/]*\/\/(?:([^/.]*)\.(?=[^/.]*\.))?[^/]*([^?#]*?)(\/[^/?#]*)?\/?(?:[?#]|$)/;
/** Separates the hashes of one word in different groups. */
const GROUP_STRIDE = 0x1234567;
const HASH_MASK = 0x3fffffff;
const MAX_LABEL_WORDS = 6;
const MAX_REPEATED_LABEL_WORDS = 8;
const MIN_REPEAT_COUNT = 3;

// The type shows near the title, and blocks from one template say the same. A sample of them is as accurate as
// 250 consecutive blocks, with a sixth of the features.
const BLOCKS_BEFORE_TITLE = 12;
const WINDOW_BLOCKS = 120;
const MAX_SAMPLED_BLOCKS = 50;
const MAX_BLOCKS_PER_PATH = 2;
const MAX_BLOCK_WORDS = 6;
const MAX_BOXES_PER_BLOCK = 3;
const MAX_BOX_WORDS = 4;
/** The ranges of the totals, which come from prefix sums. */
const TOTALLED_BLOCKS = 250;
const NEAR_TITLE_BLOCKS = 20;

/** Passes each feature of a page to `visit`. None depends on the content model. */
export function visitPageFeatures(structure: StructuralFeatures, visit: FeatureVisitor): void {
  const { hints, layout, titleIndex } = structure;
  const [, subdomain = '', directory = '', slug = ''] = URL_PARTS.exec(hints.url) ?? [];
  const slugWords = hashWords(slug);
  visitWords(visit, FeatureGroup.Url, hashWords(subdomain + directory));
  visitWords(visit, slugWords.length > 2 ? FeatureGroup.Title : FeatureGroup.Url, slugWords);
  visitWords(visit, FeatureGroup.DeclaredType, hashWords(hints.declaredTypes));
  visitWords(visit, FeatureGroup.Title, hashWords(hints.title));

  const firstIndex = Math.max(0, titleIndex - BLOCKS_BEFORE_TITLE);
  const window = layout.blocks
    .slice(firstIndex, firstIndex + WINDOW_BLOCKS)
    .filter(({ box, isMenu }) => !box.hiddenBy && !isMenu);
  visitSampledBlocks(structure, window, visit);

  const path = directory + slug;
  const counts = [
    (path.split('/').length - 1) ** 2,
    slugWords.length,
    path.replace(/\D+/g, '').length,
    titleIndex < 0 ? 0 : layout.blocks[titleIndex].wordCount ** 2 / 4,
  ].concat(readTotals(structure, firstIndex), countBlockKinds(structure, window));
  for (let index = 0; index < counts.length; index++) {
    // One feature for each power of two that the count reaches, so that neighbouring counts share weights.
    for (let exponent = 0; exponent < 32 - Math.clz32(counts[index]); exponent++)
      visit(FeatureGroup.Statistic, mixHash(index + 1, exponent << 8));
  }
}

function visitWords(
  visit: FeatureVisitor,
  group: FeatureGroup,
  hashes: Int32Array,
  start = 0,
  end = hashes.length,
): void {
  for (let index = start; index < end; index++)
    visit(group, (hashes[index] + group * GROUP_STRIDE) & HASH_MASK);
}

/** Visits the words of the first blocks on each path, and the names of their nearest boxes. */
function visitSampledBlocks(
  { layout, paths, tokens }: StructuralFeatures,
  window: readonly LayoutBlock[],
  visit: FeatureVisitor,
): void {
  const { tokens: names, starts } = tokens.boxes;
  const countsByPath = allocateUint8(paths.sizes.length);
  let sampleSize = 0;
  let lastBoxIndex = -1;
  for (const block of window) {
    const pathId = paths.groupIds[block.index];
    if (++countsByPath[pathId] > MAX_BLOCKS_PER_PATH) continue;
    if (++sampleSize > MAX_SAMPLED_BLOCKS) return;
    const endWord = Math.min(block.endWord, block.firstWord + MAX_BLOCK_WORDS);
    visitWords(visit, getTextGroup(block, paths.sizes[pathId]), layout.wordHashes, block.firstWord, endWord);
    if (countsByPath[pathId] > 1) continue;
    let box: LayoutBox | null = block.box;
    for (let count = 0; box && box.index > lastBoxIndex && count < MAX_BOXES_PER_BLOCK; count++) {
      // The first token is the tag.
      const start = starts[box.index] + 1;
      visitWords(
        visit,
        FeatureGroup.Markup,
        names,
        start,
        Math.min(starts[box.index + 1], start + MAX_BOX_WORDS),
      );
      box = box.parent;
    }
    lastBoxIndex = Math.max(lastBoxIndex, block.box.index);
  }
}

function getTextGroup(block: LayoutBlock, pathSize: number): FeatureGroup {
  if (isHeading(block)) return FeatureGroup.Heading;
  if (pathSize >= MIN_REPEAT_COUNT && block.wordCount <= MAX_REPEATED_LABEL_WORDS)
    return FeatureGroup.RepeatedLabel;
  return block.wordCount <= MAX_LABEL_WORDS ? FeatureGroup.Label : FeatureGroup.Paragraph;
}

/** Spreads a ratio over eight features. */
const scaleRatio = (part: number, total: number) => 2 ** ((8 * part) / (total + 1)) - 1;

function readTotals(structure: StructuralFeatures, firstIndex: number): number[] {
  const { lengthSums, linkLengthSums, paragraphLengthSums, headingCountSums, priceCountSums } = structure;
  const getTotal = (sums: Float64Array, endIndex = firstIndex + TOTALLED_BLOCKS) =>
    sums[Math.min(endIndex, sums.length - 1)] - sums[firstIndex];
  const nearEndIndex = structure.titleIndex + NEAR_TITLE_BLOCKS;
  return [
    scaleRatio(getTotal(linkLengthSums), getTotal(lengthSums)),
    scaleRatio(getTotal(paragraphLengthSums), getTotal(lengthSums)),
    getTotal(paragraphLengthSums) / 100,
    getTotal(paragraphLengthSums, nearEndIndex) / 100,
    getTotal(headingCountSums),
    getTotal(priceCountSums),
    getTotal(priceCountSums, nearEndIndex),
  ];
}

function countBlockKinds(structure: StructuralFeatures, window: readonly LayoutBlock[]): number[] {
  const { repeatedItems, duplicates, paths } = structure;
  let length = 0;
  let repeatedLength = 0;
  let paragraphLength = 0;
  let paragraphCount = 0;
  let linkedHeadingCount = 0;
  let linkedCardCount = 0;
  let captionCount = 0;
  let codeCount = 0;
  let controlCount = 0;
  let duplicateCount = 0;
  let numberCount = 0;
  let largestPathSize = 0;
  for (const block of window) {
    const { index, box } = block;
    length += block.length;
    if (repeatedItems[box.index]) repeatedLength += block.length;
    if (block.link && isHeading(block)) linkedHeadingCount++;
    if (block.followsImage) block.link ? linkedCardCount++ : captionCount++;
    if (box.element.tag === 'pre') codeCount++;
    if (block.controlLength > 0) controlCount++;
    if (duplicates.sizes[duplicates.groupIds[index]] >= MIN_REPEAT_COUNT) duplicateCount++;
    if (getParagraphLength(block) > 0) {
      paragraphCount++;
      paragraphLength += getParagraphLength(block);
      largestPathSize = Math.max(largestPathSize, paths.sizes[paths.groupIds[index]]);
    } else if (block.digitCount > 3 && block.currencySignCount === 0) numberCount++;
  }
  return [
    scaleRatio(repeatedLength, length),
    (paragraphLength / (paragraphCount || 1) / 50) ** 2,
    paragraphCount,
    linkedHeadingCount,
    linkedCardCount,
    captionCount,
    codeCount,
    controlCount,
    duplicateCount,
    numberCount,
    largestPathSize,
  ];
}
