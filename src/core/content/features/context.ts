import { computeNameMask } from '../../html/attributes.js';
import { allocateFloat32, allocateInt8, allocateInt32 } from '../arrays.js';
import type { LayoutBox } from '../layout.js';
import { computeLinearScores, type LinearScores, type TokenWeights } from '../linear-model.js';
import { ScoreSummary } from '../score-summary.js';
import { isHeading, type StructuralFeatures, startsWithCode } from '../structure.js';

const LANDMARK_TAGS = ['main', 'article', 'header', 'figure', 'form', 'aside', 'footer', 'nav'];
/** The ARIA roles that are equivalent to `LANDMARK_TAGS`. */
const LANDMARK_ROLES = [
  'main',
  'article',
  'banner',
  'figure',
  'search',
  'complementary',
  'contentinfo',
  'navigation',
];
const MAIN_LANDMARK = 1 + LANDMARK_TAGS.indexOf('main');
const ROLE_BITS = computeNameMask('role');
/** Ordered so that one split threshold separates groups of similar tags. */
const TAGS = 'div p pre blockquote h1 h2 h3 summary figcaption td tr li dd dt';
const TAG_RANKS = new Map(TAGS.split(' ').map((tag, rank) => [tag, rank]));
/** The value of `minHeadingScores` before the first heading. */
const NO_HEADING_SCORE = 5;

/** The ratio of the page's mass that the direct children of a box must have to make it a flow. */
const MIN_FLOW_MASS_RATIO = 0.05;

/** Bit flags for the elements around a block. */
export enum AncestorFlag {
  Main = 1,
  List = 2,
  Table = 4,
  DefinitionList = 8,
}

function getAncestorFlag(tag: string): number {
  if (tag === 'ul' || tag === 'ol') return AncestorFlag.List;
  return tag === 'table' ? AncestorFlag.Table : tag === 'dl' ? AncestorFlag.DefinitionList : 0;
}

/** The data from which the features of a page's blocks are computed. */
export class FeatureContext {
  readonly structure: StructuralFeatures;
  readonly linearScores: LinearScores;
  readonly summary: ScoreSummary;
  /** Per box, aggregated over the box and its ancestors. */
  readonly minAncestorScores: Float32Array;
  readonly maxAncestorScores: Float32Array;
  readonly landmarks: Int8Array;
  readonly ancestorFlags: Int8Array;
  /** Per box, the mass of the blocks that are its direct children. */
  readonly flowMasses: Float32Array;
  /** Per box, its *flow*: the nearest ancestor-or-self whose direct children are likely content, or else the root. */
  readonly flows: LayoutBox[] = [];
  /** Per block, the number of headings since the title that have the title's tag. Each may start another story. */
  readonly headlineCounts: Int32Array;
  codeBlockCount = 0;
  mainLandmarkMass = 0;
  /** Per block. */
  readonly tagRanks: Int8Array;
  /**
   * Per block, the lowest score of any heading since the title. Text after a heading such as "Reviews" is
   * rarely content.
   */
  readonly minHeadingScores: Float32Array;
  /** Per path, the index of its last block. */
  readonly pathLastIndexes: Int32Array;

  constructor(structure: StructuralFeatures, tokenWeights: TokenWeights) {
    const { boxes, blocks } = structure.layout;
    this.structure = structure;
    this.linearScores = computeLinearScores(structure.tokens, structure, tokenWeights);
    this.summary = new ScoreSummary(structure, this.linearScores.total);
    this.minAncestorScores = allocateFloat32(boxes.length);
    this.maxAncestorScores = allocateFloat32(boxes.length);
    this.landmarks = allocateInt8(boxes.length);
    this.tagRanks = allocateInt8(blocks.length);
    this.minHeadingScores = allocateFloat32(blocks.length);
    this.pathLastIndexes = allocateInt32(structure.paths.sizes.length);
    this.ancestorFlags = allocateInt8(boxes.length);
    this.flowMasses = allocateFloat32(boxes.length);
    this.headlineCounts = allocateInt32(blocks.length);
    this.computeBlockValues();
    this.computeBoxValues();
  }

  /** Returns the ratio of the page's visible text that is inside the box. */
  getPageRatio({ first, end }: LayoutBox): number {
    const { lengthSums } = this.structure;
    return (lengthSums[end] - lengthSums[first]) / (lengthSums[lengthSums.length - 1] + 1);
  }

  private computeBoxValues(): void {
    const { linearScores, minAncestorScores, maxAncestorScores, landmarks, ancestorFlags, flows } = this;
    const minFlowMass = MIN_FLOW_MASS_RATIO * this.summary.totalMass;
    for (const box of this.structure.layout.boxes) {
      const { index, parent, element } = box;
      flows.push(parent && this.flowMasses[index] < minFlowMass ? flows[parent.index] : box);
      if (!parent || box.first === box.end) continue;
      minAncestorScores[index] = Math.min(linearScores.boxes[index], minAncestorScores[parent.index]);
      maxAncestorScores[index] = Math.max(linearScores.boxes[index], maxAncestorScores[parent.index]);
      const isCommonTag = element.tag === 'div' || element.tag === 'li' || element.tag === 'p';
      const role = element.mayHaveAttributes(ROLE_BITS) ? element.rawAttribute('role') : undefined;
      const landmark =
        (role ? LANDMARK_ROLES.indexOf(role) + 1 : 0) ||
        (isCommonTag ? 0 : LANDMARK_TAGS.indexOf(element.tag) + 1);
      landmarks[index] = landmark || landmarks[parent.index];
      ancestorFlags[index] = ancestorFlags[parent.index] | (isCommonTag ? 0 : getAncestorFlag(element.tag));
      if (landmark === MAIN_LANDMARK) {
        ancestorFlags[index] |= AncestorFlag.Main;
        this.mainLandmarkMass = Math.max(this.mainLandmarkMass, this.summary.getMass(box));
      }
    }
  }

  private computeBlockValues(): void {
    const { layout, paths, titleIndex } = this.structure;
    const { massSums } = this.summary;
    const titleTag = titleIndex >= 0 ? layout.blocks[titleIndex].box.element.tag : '';
    let minScore = NO_HEADING_SCORE;
    let headlineCount = 0;
    for (const block of layout.blocks) {
      const { index, box } = block;
      if (index > titleIndex && isHeading(block) && !box.hiddenBy) {
        minScore = Math.min(minScore, this.summary.scores[index]);
        if (box.element.tag === titleTag) headlineCount++;
      }
      this.headlineCounts[index] = headlineCount;
      if (startsWithCode(block)) this.codeBlockCount++;
      this.flowMasses[this.structure.getParentBox(block).index] += massSums[index + 1] - massSums[index];
      this.minHeadingScores[index] = minScore;
      this.tagRanks[index] = TAG_RANKS.get(box.element.tag) ?? -1;
      this.pathLastIndexes[paths.groupIds[index]] = index;
    }
  }
}
