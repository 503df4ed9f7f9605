import { buildLayout } from '../content/blocks.js';
import type { PageHints } from '../content/hints.js';
import type { PageLayout } from '../content/layout.js';
import { createHiddenPredicate } from '../content/visibility.js';
import type { Document, Element } from '../html/tree.js';
import { findClosest, getTextContent } from '../html/walk.js';
import type { PageMarkup } from '../metadata/markup.js';
import { readRecipeText } from '../metadata/recipe.js';
import { insertStreamedSegments } from './rebuild/react.js';
import { isConnected, recoverContent } from './rebuild/recover.js';
import { flattenShadowRoots } from './rebuild/shadow-dom.js';

/**
 * Modifies `document` to match what a browser would render, without running scripts, and segments it into
 * blocks.
 */
export function prepareLayout(document: Document, markup: PageMarkup): PageLayout {
  const { templates, styles } = markup;
  const sheets = styles.filter((style) => isConnected(style) && appliesToPage(style));
  const isHidden = createHiddenPredicate(sheets.map(getTextContent));
  insertStreamedSegments(document, templates);
  flattenShadowRoots(templates);
  const layout = buildLayout(document.body, isHidden);
  return recoverContent(layout, markup) ? buildLayout(document.body, isHidden) : layout;
}

export function readPageHints(markup: PageMarkup, url = ''): PageHints {
  const [mainEntity] = markup.mainEntities;
  return {
    url: url || markup.declaredUrl,
    title: `${markup.title ?? ''} ${markup.getMeta('og:title') ?? ''}`,
    description: markup.getMeta('og:description', 'description') ?? '',
    body: (!mainEntity?.element && mainEntity?.getText('articleBody', 'text', 'description')) || '',
    recipe: readRecipeText(markup),
    price:
      mainEntity?.getEntities('offers')[0]?.getText('price', 'lowPrice') ??
      markup.getMeta('product:price:amount', 'og:price:amount') ??
      '',
    declaredTypes: [markup.getMeta('og:type'), ...markup.entities.flatMap(({ types }) => types)].join(' '),
  };
}

/** Styles inside `<noscript>` are ignored: they hide the page behind a notice when scripts are disabled. */
function appliesToPage(style: Element): boolean {
  return (
    style.parent?.tag !== 'template' &&
    !findClosest(style, ({ tag }) => tag === 'noscript') &&
    /^(all|screen|)$/i.test(style.attribute('media') ?? '')
  );
}
