import { FeatureContext } from '../src/core/content/features/context.js';
import type { PageHints } from '../src/core/content/hints.js';
import type { TokenWeights } from '../src/core/content/linear-model.js';
import type { ContentModelFile } from '../src/core/content/model.js';
import { forEachCandidateBlock, LINEAR_SCORE_WEIGHT } from '../src/core/content/score.js';
import { StructuralFeatures } from '../src/core/content/structure.js';
import { prepareLayout, readPageHints } from '../src/core/extract/prepare.js';
import { parseHtml } from '../src/core/html/parse.js';
import { readMarkup } from '../src/core/metadata/markup.js';
import { augmentPage } from './augmentation.js';
import type { BoostingExample } from './boosting.js';
import { trainForest } from './boosting.js';
import type { ContentPage } from './corpus.js';
import { getSiteName } from './corpus.js';
import type { BlockLabels } from './labels.js';
import { createLabelMapper, labelBlocks } from './labels.js';
import type { TokenExample } from './linear-model.js';
import { listDistinctTokens, trainLinearModel } from './linear-model.js';
import { serializeModel } from './model-file.js';
import { createSeededRandom } from './random.js';

const BOOSTING_OPTIONS = { treeCount: 128, learningRate: 0.12 };
const VARIANT_WEIGHT = 0.5;

/**
 * The training data of a page. The page is parsed again when needed, as keeping all DOM trees would take
 * gigabytes.
 */
export interface ContentExample extends TokenExample {
  readonly page: ContentPage;
}

function parseLabelledPage(page: ContentPage) {
  const document = parseHtml(page.readHtml());
  const markup = readMarkup(document);
  const hints = readPageHints(markup, page.url);
  return {
    hints,
    buildStructure: (pageHints: PageHints) =>
      new StructuralFeatures(prepareLayout(document, markup), pageHints),
  };
}

export function createContentExample(page: ContentPage): ContentExample {
  const { hints, buildStructure } = parseLabelledPage(page);
  const structure = buildStructure(hints);
  const { tokens, parentIndexes, blockBoxIndexes } = structure;
  return {
    page,
    tokens,
    distinctTokens: listDistinctTokens(tokens),
    boxTree: { parentIndexes, blockBoxIndexes },
    site: getSiteName(page.url),
    ...labelBlocks(page, structure),
  };
}

/**
 * Up to this many pages per site have full weight. They share a template, so further pages add less
 * information than new sites.
 */
const MAX_FULL_WEIGHT_PAGES = 6;

function balanceBySite(examples: readonly ContentExample[]): ContentExample[] {
  const counts = new Map<string, number>();
  for (const { site, page } of examples)
    if (page.set !== 'synthetic') counts.set(site, (counts.get(site) ?? 0) + 1);
  return examples.map((example) => {
    const scale = example.site
      ? Math.min(1, Math.sqrt(MAX_FULL_WEIGHT_PAGES / (counts.get(example.site) ?? 1)))
      : 1;
    return { ...example, weights: example.weights.map((weight) => weight * scale) };
  });
}

export function trainContentModel(allExamples: readonly ContentExample[]): ContentModelFile {
  const examples = balanceBySite(allExamples);
  // A synthetic page repeats the words and class names of real pages, so only the trees learn from it.
  const realExamples = examples.filter(({ page }) => page.set !== 'synthetic');
  const random = createSeededRandom(3);
  // The trees train on out-of-fold scores, to learn how reliable the linear model is on unseen sites.
  const rows = [...new Set(examples.map(({ page }) => page.fold))].flatMap((fold) => {
    const tokenWeights = trainLinearModel(realExamples.filter(({ page }) => page.fold !== fold));
    return examples
      .filter(({ page }) => page.fold === fold)
      .flatMap((example) => createPageRows(example, tokenWeights, random));
  });
  return serializeModel({
    tokenWeights: trainLinearModel(realExamples),
    forest: trainForest(rows, BOOSTING_OPTIONS),
  });
}

/** Returns the training rows of a page and, unless it is synthetic, those of an augmented variant. */
function createPageRows(
  example: ContentExample,
  tokenWeights: TokenWeights,
  random: () => number,
): BoostingExample[] {
  const { page } = example;
  const { hints, buildStructure } = parseLabelledPage(page);
  const structure = buildStructure(hints);
  const rows = createRows(structure, example, tokenWeights, 1);
  if (page.set === 'synthetic') return rows;
  const isArticle = page.set !== 'wcxb' || page.type === 'article' || page.type === 'documentation';
  const getVariantLabels = createLabelMapper(structure.layout, example);
  augmentPage(structure.layout, example.targets, isArticle, random);
  const variant = buildStructure(
    random() < 0.5 ? hints : { ...hints, url: '', description: '', body: '', declaredTypes: '' },
  );
  return rows.concat(createRows(variant, getVariantLabels(variant.layout), tokenWeights, VARIANT_WEIGHT));
}

function createRows(
  structure: StructuralFeatures,
  { targets, weights }: BlockLabels,
  tokenWeights: TokenWeights,
  scale: number,
): BoostingExample[] {
  const context = new FeatureContext(structure, tokenWeights);
  const rows: BoostingExample[] = [];
  forEachCandidateBlock(context, ({ index }, featureVector) => {
    const weight = scale * weights[index];
    if (weight > 0)
      rows.push({
        featureVector: featureVector.slice(),
        score: LINEAR_SCORE_WEIGHT * context.linearScores.total[index],
        target: targets[index],
        weight,
      });
  });
  return rows;
}
