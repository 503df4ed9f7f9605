import { CharClass, getCharClass } from '../characters.js';
import { findCommonAncestor, type LayoutBlock } from '../layout.js';
import { classifyLink, getHeadingLevel, startsWithCode } from '../structure.js';
import { AncestorFlag, type FeatureContext } from './context.js';
import { MarkupFeature, PositionFeature, TextFeature } from './names.js';

export function writeTextFeatures(
  features: Float32Array,
  block: LayoutBlock,
  { structure, linearScores, summary }: FeatureContext,
): void {
  const { index, length, wordCount } = block;
  const { duplicates } = structure;
  features[TextFeature.Score] = summary.scores[index];
  features[TextFeature.WordScore] = linearScores.text[index];
  features[TextFeature.Length] = length;
  features[TextFeature.MassRatio] = length / summary.totalMass;
  features[TextFeature.WordCount] = wordCount;
  features[TextFeature.CapitalizedRatio] = block.capitalizedWordCount / (wordCount || 1);
  features[TextFeature.DigitRatio] = block.digitCount / length;
  features[TextFeature.SymbolRatio] = block.symbolCount / length;
  features[TextFeature.SentenceCount] = block.sentenceEndCount;
  features[TextFeature.EndingType] = classifyEnding(block.lastCharacter);
  features[TextFeature.PhraseFlags] = structure.phraseFlags[index];
  features[TextFeature.DuplicateCount] = duplicates.sizes[duplicates.groupIds[index]];
  features[TextFeature.TitleOverlap] = structure.titleOverlap[index];
  features[TextFeature.DescriptionOverlap] = structure.descriptionOverlap[index];
  features[TextFeature.BodyOverlap] = structure.bodyOverlap[index];
  features[TextFeature.BlocksFromFirstDuplicate] =
    index - duplicates.firstIndexes[duplicates.groupIds[index]];
}

export function writeMarkupFeatures(
  features: Float32Array,
  block: LayoutBlock,
  context: FeatureContext,
): void {
  const { structure, linearScores, summary } = context;
  const { index, length, box } = block;
  const path = structure.paths.groupIds[index];
  const pathLength = summary.pathLengths[path];
  const pathSize = structure.paths.sizes[path];
  const pathLastIndex = context.pathLastIndexes[path];
  features[MarkupFeature.Score] = linearScores.markup[index];
  features[MarkupFeature.InheritedScore] = linearScores.inherited[box.index];
  features[MarkupFeature.MinAncestorScore] = context.minAncestorScores[box.index];
  features[MarkupFeature.MaxAncestorScore] = context.maxAncestorScores[box.index];
  features[MarkupFeature.Tag] = context.tagRanks[index];
  features[MarkupFeature.HeadingLevel] = getHeadingLevel(block);
  features[MarkupFeature.Landmark] = context.landmarks[box.index];
  features[MarkupFeature.LinkDensity] = block.linkLength / length;
  features[MarkupFeature.LinkType] = classifyLink(block);
  features[MarkupFeature.StartsWithCode] = Number(startsWithCode(block));
  features[MarkupFeature.InMainLandmark] = context.ancestorFlags[box.index] & AncestorFlag.Main;
  features[MarkupFeature.InListOrTable] = context.ancestorFlags[box.index] & ~AncestorFlag.Main;
  features[MarkupFeature.ControlRatio] = block.controlLength / length;
  features[MarkupFeature.EndsInLink] = Number(block.endsInLink);
  features[MarkupFeature.BoldRatio] = block.boldLength / length;
  features[MarkupFeature.ItalicRatio] = block.italicLength / length;
  features[MarkupFeature.Depth] = box.depth;
  features[MarkupFeature.DepthBelowCore] = box.depth - summary.core.depth;
  features[MarkupFeature.SimilarSiblingCount] =
    structure.similarSiblingCounts[structure.outermostWrappers[box.index].index];
  features[MarkupFeature.PathSize] = pathSize;
  features[MarkupFeature.PathMeanLength] = pathLength / pathSize;
  features[MarkupFeature.PathSpread] = (pathLastIndex - structure.paths.firstIndexes[path] + 1) / pathSize;
  features[MarkupFeature.BlocksToPathEnd] = pathLastIndex - index;
  features[MarkupFeature.PathLinkDensity] = summary.pathLinkLengths[path] / pathLength;
  features[MarkupFeature.PathMeanProbability] = summary.pathMasses[path] / pathLength;
  features[MarkupFeature.PathMassRatio] = summary.pathMasses[path] / summary.totalMass;
}

/** The number of blocks on each side that count as nearby. */
const NEIGHBOUR_COUNT = 6;

export function writePositionFeatures(
  features: Float32Array,
  { index, box }: LayoutBlock,
  context: FeatureContext,
): void {
  const { structure, summary } = context;
  const { lengthSums, paragraphLengthSums } = structure;
  const { blocks } = structure.layout;
  const { scores, massSums, core } = summary;
  const titleIndex = Math.max(0, structure.titleIndex);
  const headingIndex = structure.sectionStarts[index];
  const previous = blocks[Math.max(0, index - 1)];
  const next = blocks[Math.min(blocks.length - 1, index + 1)];
  features[PositionFeature.LengthBefore] = lengthSums[index] / (lengthSums[blocks.length] + 1);
  features[PositionFeature.MassBefore] = massSums[index] / summary.totalMass;
  features[PositionFeature.ParagraphLengthBefore] =
    paragraphLengthSums[index] / (paragraphLengthSums[blocks.length] + 1);
  features[PositionFeature.BlocksFromTitle] = index - titleIndex;
  features[PositionFeature.LengthFromTitle] = lengthSums[index] - lengthSums[titleIndex];
  features[PositionFeature.MassFromTitle] = massSums[index] - massSums[titleIndex];
  features[PositionFeature.TitleAncestorPageRatio] = context.getPageRatio(
    findCommonAncestor(box, titleIndex),
  );
  features[PositionFeature.BlocksFromCore] =
    index < core.first ? index - core.first : Math.max(0, index + 1 - core.end);
  features[PositionFeature.BlocksFromMainStart] = index - summary.mainStart;
  features[PositionFeature.BlocksFromMainEnd] = index - summary.mainEnd;
  features[PositionFeature.BlocksFromHeading] = index - headingIndex;
  features[PositionFeature.HeadingScore] = scores[headingIndex];
  features[PositionFeature.HeadingLevel] = getHeadingLevel(blocks[headingIndex]);
  features[PositionFeature.HeadingPhraseFlags] = structure.phraseFlags[headingIndex];
  features[PositionFeature.MinHeadingScoreSinceTitle] = context.minHeadingScores[index];
  features[PositionFeature.HeadlinesSinceTitle] = context.headlineCounts[index];
  const flow = context.flows[box.index];
  features[PositionFeature.FlowDistance] = box.depth - flow.depth;
  features[PositionFeature.FlowMassRatio] = context.flowMasses[flow.index] / summary.totalMass;
  features[PositionFeature.FlowMassAfter] = (massSums[flow.end] - massSums[index + 1]) / summary.totalMass;
  features[PositionFeature.FlowMeanProbability] =
    summary.getMass(flow) / (lengthSums[flow.end] - lengthSums[flow.first] + 1);
  features[PositionFeature.PreviousScore] = scores[previous.index];
  features[PositionFeature.PreviousLength] = previous.length;
  features[PositionFeature.PreviousTag] = context.tagRanks[previous.index];
  features[PositionFeature.NextScore] = scores[next.index];
  features[PositionFeature.NextLength] = next.length;
  features[PositionFeature.NextTag] = context.tagRanks[next.index];
  features[PositionFeature.NearbyMassBefore] =
    (massSums[index] - massSums[Math.max(0, index - NEIGHBOUR_COUNT)]) / summary.totalMass;
  features[PositionFeature.NearbyMassAfter] =
    (massSums[Math.min(blocks.length, index + 1 + NEIGHBOUR_COUNT)] - massSums[index + 1]) /
    summary.totalMass;
}

/** The last character of a block, ordered from the least to the most typical of a sentence end. */
enum EndingType {
  Ellipsis,
  Word,
  Digit,
  Punctuation,
  Colon,
  Exclamation,
  SentenceEnd,
}

function classifyEnding(charCode: number): EndingType {
  if (charCode === 0x2026) return EndingType.Ellipsis;
  if (charCode === 0x3a) return EndingType.Colon;
  if (charCode === 0x21 || charCode === 0x3f) return EndingType.Exclamation;
  const charClass = getCharClass(charCode);
  if (charClass === CharClass.SentenceEnd) return EndingType.SentenceEnd;
  if (charClass === CharClass.Punctuation) return EndingType.Punctuation;
  return charClass === CharClass.Digit ? EndingType.Digit : EndingType.Word;
}
