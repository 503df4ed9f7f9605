import { buildLayout } from '../content/blocks.js';
import { StructuralFeatures } from '../content/structure.js';
import type { Element } from '../html/tree.js';
import { createElement } from '../html/tree.js';
import { cloneTree } from '../html/walk.js';
import type { PageType, PageTypeModel } from './page-type.js';

/** The classifier reads only the start of a page. */
const MAX_SAMPLED_ELEMENTS = 250;

/** Classifies the `body` of a converted file. The other page types describe only web pages. */
export function classifyDocument(
  model: PageTypeModel,
  body: Element,
  title: string | null,
  url = '',
): PageType {
  const sample = createElement('body');
  for (let child = body.firstChild, count = 0; child && count < MAX_SAMPLED_ELEMENTS; child = child.next) {
    // A table can have millions of cells.
    if (child.type !== 'element' || child.tag === 'table') continue;
    sample.append(cloneTree(child));
    count++;
  }
  const hints = {
    url,
    title: title ?? '',
    description: '',
    body: '',
    recipe: '',
    price: '',
    declaredTypes: '',
  };
  const { article, documentation } = model.predict(new StructuralFeatures(buildLayout(sample), hints));
  return documentation > article ? 'documentation' : 'article';
}
