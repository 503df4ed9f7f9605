import { retainHiddenClass } from '../../hidden-classes.js';
import type { LayoutBlock, LayoutBox } from '../layout.js';
import { writeMarkupFeatures, writePositionFeatures, writeTextFeatures } from './block.js';
import type { FeatureContext } from './context.js';
import { BOX_PREFIXES, FEATURE_COUNT, FEATURE_GROUPS, RANGE_PREFIXES } from './names.js';
import { writePageFeatures } from './page.js';
import { writeBoxFeatures, writeRangeFeatures } from './ranges.js';

// One vector is reused for all blocks and pages, so that features shared by consecutive blocks are written
// once.
const featureVector = new Float32Array(FEATURE_COUNT);
let offset = 0;
const [page, text, markup, position, ...rest] = FEATURE_GROUPS.map(([, { Count }]) => {
  offset += Count;
  return featureVector.subarray(offset - Count, offset);
});
const ranges = rest.slice(0, RANGE_PREFIXES.length);
const section = ranges[BOX_PREFIXES.length];
const boxes = rest.slice(RANGE_PREFIXES.length);

/**
 * Computes feature vectors for both training and extraction. Instances share one buffer, so use one at a
 * time.
 */
export class FeatureWriter {
  private readonly context: FeatureContext;
  /** The boxes whose features are currently in the vector. */
  private readonly currentBoxes: (LayoutBox | null)[] = BOX_PREFIXES.map(() => null);

  constructor(context: FeatureContext) {
    this.context = context;
    writePageFeatures(page, context);
    retainHiddenClass(this);
  }

  /** Returns the feature vector of `block`. The next call overwrites it. */
  computeFeatures(block: LayoutBlock): Float32Array {
    const { context } = this;
    const { structure } = context;
    const { index, box } = block;
    writeTextFeatures(text, block, context);
    writeMarkupFeatures(markup, block, context);
    writePositionFeatures(position, block, context);
    writeRangeFeatures(section, structure.sectionStarts[index], structure.sectionEnds[index], context);

    const parent = structure.getParentBox(block);
    const grandparent = structure.getEnclosingBox(parent);
    const item = structure.repeatedItems[box.index] ?? structure.layout.boxes[0];
    this.writeEnclosingBox(0, parent);
    this.writeEnclosingBox(1, grandparent);
    this.writeEnclosingBox(2, structure.getEnclosingBox(grandparent));
    this.writeEnclosingBox(3, this.findRegion(box));
    this.writeEnclosingBox(4, item);
    return featureVector;
  }

  private writeEnclosingBox(slot: number, box: LayoutBox): void {
    if (this.currentBoxes[slot] === box) return;
    this.currentBoxes[slot] = box;
    writeRangeFeatures(ranges[slot], box.first, box.end, this.context);
    writeBoxFeatures(boxes[slot], box, this.context);
  }

  private findRegion(box: LayoutBox): LayoutBox {
    const { summary } = this.context;
    let region = box;
    while (region.parent && summary.getMass(region.parent) < summary.totalMass / 2) region = region.parent;
    return region;
  }
}
