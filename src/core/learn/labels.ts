import { BlockDecision } from '../content/decisions.js';
import type { Node } from '../html/tree.js';
import type { Targets } from './examples.js';
import type { Sample, SampleBlock, SubtreeSums } from './sample.js';
import { isKeptBlock, isVisible } from './sample.js';
import type { Template } from './template.js';

/** The lengths of the kinds of text in each element of a page, after the user's corrections. */
export interface PageLabels {
  /** Text that the model keeps and that differs between pages, or that the user keeps. */
  readonly getContentLength: SubtreeSums;
  /** Text that the model keeps, repeated or not. */
  readonly getKeptLength: SubtreeSums;
  readonly getRepeatedLength: SubtreeSums;
  /** The title, the byline and what the user keeps. No automatic rule strips them. */
  readonly getProtectedLength: SubtreeSums;
  /** Text that is evidently not content: repeated text, links, comments, promotions and other stories. */
  readonly getBoilerplateLength: SubtreeSums;
}

const BOILERPLATE_DECISIONS = new Set([
  BlockDecision.Comment,
  BlockDecision.Consent,
  BlockDecision.OtherStory,
  BlockDecision.Promotion,
]);

/** Combines the model's decisions, the repetition between pages and the corrections. */
export class Labels {
  readonly template: Template;
  readonly targets: Targets;
  private readonly labelsBySample = new Map<Sample, PageLabels>();

  constructor(template: Template, targets: Targets) {
    this.template = template;
    this.targets = targets;
  }

  isContent(block: SampleBlock, node: Node): boolean {
    const { keptNodes, droppedNodes } = this.targets;
    return keptNodes.has(node) || (this.template.isContent(block) && !droppedNodes.has(node));
  }

  getPageLabels(sample: Sample): PageLabels {
    return this.labelsBySample.getOrInsertComputed(sample, () => {
      const { template, targets } = this;
      const isHeader = ({ decision }: SampleBlock) =>
        decision === BlockDecision.Title || decision === BlockDecision.Byline;
      const getBoilerplateRatio = (block: SampleBlock) =>
        template.isRepeated(block) || BOILERPLATE_DECISIONS.has(block.decision)
          ? 1
          : block.linkLength / block.length;
      return {
        getContentLength: sample.sumLengths((block, node) => this.isContent(block, node)),
        getKeptLength: sample.sumLengths(isKeptBlock),
        getRepeatedLength: sample.sumLengths((block) => isVisible(block) && template.isRepeated(block)),
        getProtectedLength: sample.sumLengths(
          (block, node) => isHeader(block) || targets.keptNodes.has(node),
        ),
        getBoilerplateLength: sample.sumLengths((block) => isVisible(block) && getBoilerplateRatio(block)),
      };
    });
  }
}
