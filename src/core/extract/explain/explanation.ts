import type { AssemblyResult } from '../../content/assemble.js';
import type { ScoreContribution } from '../../content/contributions.js';
import { computeTopContributions } from '../../content/contributions.js';
import type { BlockDecision } from '../../content/decisions.js';
import { DECISION_REASONS, isKept } from '../../content/decisions.js';
import type { PageLayout } from '../../content/layout.js';
import type { ContentModel } from '../../content/model.js';
import type { StructuralFeatures } from '../../content/structure.js';
import type { Node } from '../../html/tree.js';
import { isHiddenByAttribute } from '../../render/traversal.js';

/** The reasons for an extraction result. */
export interface Explanation {
  /** The source of each field. */
  sources: Record<string, string>;
  /** The duration of each stage, in milliseconds. */
  timings: Record<string, number>;
  blocks: ExplainedBlock[];
}

export interface ExplainedBlock {
  tag: string;
  text: string;
  kept: boolean;
  /** The reason why the block was kept or dropped. */
  fate: string;
  /** The model's probability that the block is content. */
  score: number;
  reasons: ScoreContribution[];
}

export function explainBlocks(
  structure: StructuralFeatures,
  { decisions, probabilities }: AssemblyResult,
  model: ContentModel,
): ExplainedBlock[] {
  const reasons = computeTopContributions(structure, model);
  return structure.layout.blocks.map(({ index, box, text }) => ({
    tag: box.element.tag,
    text,
    kept: isKept(decisions[index]),
    fate: DECISION_REASONS[decisions[index] as BlockDecision],
    score: Number(probabilities[index].toFixed(2)),
    reasons: reasons[index],
  }));
}

/** Corrects the blocks of `footnoteNodes`: a referenced footnote is rendered whatever was decided for it. */
export function markFootnotesKept(
  blocks: ExplainedBlock[],
  layout: PageLayout,
  footnoteNodes: ReadonlySet<Node>,
): ExplainedBlock[] {
  const isInFootnote = (start: Node) => {
    for (let node: Node | null = start; node; node = node.parent) {
      if (footnoteNodes.has(node)) return true;
      if (node.type === 'element' && isHiddenByAttribute(node)) break;
    }
    return false;
  };
  return blocks.map((block, index) =>
    !block.kept && footnoteNodes.size > 0 && layout.blocks[index].textNodes.some(isInFootnote)
      ? { ...block, kept: true, fate: 'it is a footnote that the content refers to' }
      : block,
  );
}

/** Accumulates the time between consecutive `recordLap` calls, by stage. */
export class Stopwatch {
  readonly timings: Record<string, number> = {};
  private lastLapMs = performance.now();

  recordLap(stage: string): void {
    const nowMs = performance.now();
    this.timings[stage] = (this.timings[stage] ?? 0) + nowMs - this.lastLapMs;
    this.lastLapMs = nowMs;
  }
}
