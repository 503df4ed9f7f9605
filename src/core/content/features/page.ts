import type { FeatureContext } from './context.js';
import { PageFeature } from './names.js';

/** A typical article path, used for pages without a URL. */
const DEFAULT_PATH_SEGMENTS = ['news', 'a-story-of-words'];

export function writePageFeatures(features: Float32Array, context: FeatureContext): void {
  const { structure, summary } = context;
  const { core, totalMass, mainPath } = summary;
  const { lengthSums, titleIndex } = structure;
  const { url, declaredTypes } = structure.hints;
  const blockCount = structure.blockBoxIndexes.length;
  const pathSegments = url
    ? url
        .replace(/^[^/]*\/\/[^/]*|[?#].*/g, '')
        .split('/')
        .filter(Boolean)
    : DEFAULT_PATH_SEGMENTS;
  features[PageFeature.BlockCount] = blockCount;
  features[PageFeature.Length] = lengthSums[blockCount];
  features[PageFeature.LinkDensity] = structure.linkLengthSums[blockCount] / (lengthSums[blockCount] + 1);
  features[PageFeature.ParagraphLength] = structure.paragraphLengthSums[blockCount];
  features[PageFeature.PriceCount] = structure.priceCountSums[blockCount];
  features[PageFeature.Mass] = totalMass;
  features[PageFeature.CoreMassRatio] = summary.getMass(core) / totalMass;
  features[PageFeature.CoreMeanProbability] =
    summary.getMass(core) / (lengthSums[core.end] - lengthSums[core.first] + 1);
  features[PageFeature.CoreHasTitle] = Number(core.containsBlock(titleIndex));
  features[PageFeature.MainPathMassRatio] = summary.pathMasses[mainPath] / totalMass;
  features[PageFeature.MainPathMeanLength] = summary.pathLengths[mainPath] / structure.paths.sizes[mainPath];
  features[PageFeature.HasTitle] = Number(titleIndex >= 0);
  features[PageFeature.DeclaresArticle] = Number(structure.declaresArticle);
  features[PageFeature.DeclaresNews] = Number(/news/i.test(declaredTypes));
  features[PageFeature.DeclaresProduct] = Number(/product/i.test(declaredTypes));
  features[PageFeature.UrlDepth] = pathSegments.length;
  features[PageFeature.UrlSlugWordCount] = pathSegments.at(-1)?.split(/[-_]/).length ?? 0;
  features[PageFeature.CodeBlockRatio] = context.codeBlockCount / blockCount;
  features[PageFeature.MainLandmarkMassRatio] = context.mainLandmarkMass / totalMass;
}
