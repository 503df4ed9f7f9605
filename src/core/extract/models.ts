import type { ContentModel } from '../content/model.js';
import { loadContentModel } from '../content/model.js';
import contentFile from '../content/model.json' with { type: 'json' };
import type { MetadataModel } from '../metadata/metadata.js';
import metadata from '../metadata/model.json' with { type: 'json' };
import pageTypeFile from '../structured/model.json' with { type: 'json' };
import { PageTypeModel } from '../structured/page-type.js';

/** The trained models. Cross-validation passes its own instead of the built-in ones. */
export interface ExtractionModels {
  readonly content: ContentModel;
  readonly metadata: MetadataModel;
  readonly pageType: PageTypeModel;
}

let builtInModels: ExtractionModels | undefined;

export function getBuiltInModels(): ExtractionModels {
  builtInModels ??= {
    content: loadContentModel(contentFile),
    metadata,
    pageType: new PageTypeModel(pageTypeFile),
  };
  return builtInModels;
}
