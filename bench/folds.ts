import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import type { ContentModelFile } from '../src/core/content/model.js';
import { loadContentModel } from '../src/core/content/model.js';
import type { ExtractionModels } from '../src/core/extract/models.js';
import { PageTypeModel } from '../src/core/structured/page-type.js';
import { createContentExample, trainContentModel } from '../training/content.js';
import type { LabelledPage } from '../training/corpus.js';
import { FOLD_COUNT, GENERATED_SET_NAMES, readSets } from '../training/corpus.js';
import { createMetadataExample, fitMetadataModel } from '../training/metadata.js';
import { createPageTypeExamples, trainPageTypeModel } from '../training/page-type.js';

export interface FoldFlags {
  /** The output directory of `npm run generate`. Without it, the models are trained on the corpus alone. */
  generated?: string;
  /** A file that caches the content models between runs. */
  models?: string;
}

const FOLDS = Array.from({ length: FOLD_COUNT }, (_, fold) => fold);

/** Trains models for each fold on the pages of the other folds. */
export function trainFolds(
  pages: readonly LabelledPage[],
  { generated, models }: FoldFlags,
): ExtractionModels[] {
  const files: ContentModelFile[] =
    models && existsSync(models)
      ? JSON.parse(readFileSync(models, 'utf8'))
      : trainContentFolds(pages, generated);
  if (models) writeFileSync(models, JSON.stringify(files));
  const metadataExamples = pages.map((page) => createMetadataExample(page));
  const pageTypeExamples = createPageTypeExamples(pages);
  return FOLDS.map((fold) => ({
    content: loadContentModel(files[fold]),
    metadata: fitMetadataModel(metadataExamples.filter((example) => example.fold !== fold)),
    pageType: new PageTypeModel(
      trainPageTypeModel(pageTypeExamples.filter(({ page }) => page.fold !== fold)),
    ),
  }));
}

function trainContentFolds(
  pages: readonly LabelledPage[],
  generated: string | undefined,
): ContentModelFile[] {
  const examples = [...pages, ...(generated ? readSets(generated, GENERATED_SET_NAMES) : [])].map(
    createContentExample,
  );
  return FOLDS.map((fold) => {
    console.error(`Training without fold ${fold + 1} of ${FOLD_COUNT}`);
    return trainContentModel(examples.filter(({ page }) => page.fold !== fold));
  });
}
