import type { PageMarkup } from './markup.js';
import type { SourcedValue } from './ranker.js';
import { cleanDeclaredText } from './text.js';

const DESCRIPTION_TAGS = [
  'og:description',
  'description',
  'twitter:description',
  'dc.description',
  'dcterms.description',
  'citation_abstract',
];

/** Returns the declared description. None is generated from the page's text. */
export function readDescription(markup: PageMarkup): SourcedValue<string> | undefined {
  const source = DESCRIPTION_TAGS.find((tag) => markup.getMeta(tag));
  const value = cleanDeclaredText(
    (source ? markup.getMeta(source) : markup.getMainText('description')) ?? '',
  );
  return value ? { value, source: source ?? 'schema.org description' } : undefined;
}
