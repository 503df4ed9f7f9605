import type { LayoutBox } from '../layout.js';
import type { FeatureContext } from './context.js';
import { BoxFeature, RangeFeature } from './names.js';

export function writeRangeFeatures(
  features: Float32Array,
  first: number,
  end: number,
  { structure, summary }: FeatureContext,
): void {
  const { lengthSums, linkLengthSums, paragraphLengthSums } = structure;
  const length = lengthSums[end] - lengthSums[first] + 1;
  const mass = summary.massSums[end] - summary.massSums[first];
  features[RangeFeature.BlockCount] = end - first;
  features[RangeFeature.MeanLength] = length / (end - first || 1);
  features[RangeFeature.LinkDensity] = (linkLengthSums[end] - linkLengthSums[first]) / length;
  features[RangeFeature.ParagraphRatio] = (paragraphLengthSums[end] - paragraphLengthSums[first]) / length;
  features[RangeFeature.MeanProbability] = mass / length;
  features[RangeFeature.MassRatio] = mass / summary.totalMass;
}

export function writeBoxFeatures(features: Float32Array, box: LayoutBox, context: FeatureContext): void {
  const { structure, linearScores, summary } = context;
  const { first, end } = box;
  const blockCount = end - first;
  const wrapper = structure.outermostWrappers[box.index];
  features[BoxFeature.NameScore] =
    linearScores.inherited[box.index] - (wrapper.parent ? linearScores.inherited[wrapper.parent.index] : 0);
  features[BoxFeature.PageRatio] = context.getPageRatio(box);
  features[BoxFeature.MeanBlockProbability] =
    (summary.probabilitySums[end] - summary.probabilitySums[first]) / blockCount;
  features[BoxFeature.ImagesPerBlock] = wrapper.imageCount / blockCount;
  features[BoxFeature.HeadingsPerBlock] =
    (structure.headingCountSums[end] - structure.headingCountSums[first]) / blockCount;
  features[BoxFeature.ControlCount] = wrapper.controlCount;
  features[BoxFeature.SimilarSiblingCount] = structure.similarSiblingCounts[wrapper.index];
}
