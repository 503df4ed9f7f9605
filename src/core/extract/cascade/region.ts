import { allocateUint8 } from '../../content/arrays.js';
import { type LayoutBlock, type PageLayout, SPACE_NODE } from '../../content/layout.js';
import { sigmoid } from '../../content/score-summary.js';
import { retainHiddenClass } from '../../hidden-classes.js';
import type { Node } from '../../html/tree.js';
import { findClosest } from '../../html/walk.js';

/** The relation of a block or box to a region. */
export enum RegionMembership {
  Outside,
  Inside,
  Stripped,
}

/** A part of a page, expressed as the membership of each block and box of its layout. */
export class ContentRegion {
  /** The `RegionMembership` of each box. */
  readonly boxes: Uint8Array;
  /** The `RegionMembership` of each block. */
  readonly blocks: Uint8Array;
  /** The nodes whose subtrees form the region. */
  readonly roots: ReadonlySet<Node>;
  readonly stripped: ReadonlySet<Node>;
  private readonly layout: PageLayout;

  constructor(layout: PageLayout, roots: readonly Node[], stripped: ReadonlySet<Node>) {
    this.layout = layout;
    this.roots = new Set(roots);
    this.stripped = stripped;
    this.boxes = allocateUint8(layout.boxes.length);
    this.blocks = allocateUint8(layout.blocks.length);
    const isEntirePage = findClosest(layout.boxes[0].element, (element) => this.roots.has(element));
    for (const { index, parent, element } of layout.boxes) {
      const inherited = parent
        ? this.boxes[parent.index]
        : isEntirePage
          ? RegionMembership.Inside
          : RegionMembership.Outside;
      this.boxes[index] = this.classifyNode(element, inherited);
    }
    for (const block of layout.blocks) this.blocks[block.index] = this.classifyBlock(block);
    retainHiddenClass(this);
  }

  /** Returns the ratio of the expected content length, according to `scores`, that is inside the region. */
  computeCoverage(scores: Float32Array): number {
    let insideLength = 0;
    let totalLength = 0;
    for (const { index, length } of this.layout.blocks) {
      const expectedLength = sigmoid(scores[index]) * length;
      totalLength += expectedLength;
      if (this.blocks[index] === RegionMembership.Inside) insideLength += expectedLength;
    }
    return totalLength > 0 ? insideLength / totalLength : 0;
  }

  private classifyNode(node: Node, inherited: RegionMembership): RegionMembership {
    if (this.roots.has(node)) return RegionMembership.Inside;
    return inherited === RegionMembership.Inside && this.stripped.has(node)
      ? RegionMembership.Stripped
      : inherited;
  }

  /** A block is inside if any of its text is. */
  private classifyBlock({ box, textNodes, inlines }: LayoutBlock): RegionMembership {
    const inherited: RegionMembership = this.boxes[box.index];
    const changesMembership = (node: Node) => this.classifyNode(node, inherited) !== inherited;
    if (!inlines.some(changesMembership) && !textNodes.some(changesMembership)) return inherited;
    const memberships = new Map<Node | null, RegionMembership>();
    for (const inline of inlines)
      memberships.set(inline, this.classifyNode(inline, memberships.get(inline.parent) ?? inherited));
    const isInside = (node: Node) =>
      node !== SPACE_NODE &&
      this.classifyNode(node, memberships.get(node.parent) ?? inherited) === RegionMembership.Inside;
    return textNodes.some(isInside)
      ? RegionMembership.Inside
      : inherited === RegionMembership.Inside
        ? RegionMembership.Stripped
        : inherited;
  }
}
