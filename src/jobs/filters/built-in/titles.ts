import { getVisibleText } from '../../../core/html/walk.js';
import { normalizeDocumentMetadata } from '../../../formats/documents/properties.js';
import { findOutermost } from '../dom/outermost.js';
import { defineDomFilter } from '../filter.js';
import { createCompilingSchema } from './schemas.js';

/**
 * Default titles from HTML editors and web servers. The document converter's metadata check detects those of
 * other formats.
 */
const PLACEHOLDER_TITLE = /^(?:no title|new page ?\d*|index|default|\S+\.(?:[sx]?html?|php|aspx?|jsp))$/i;

export const fixTitleFilter = defineDomFilter({
  description: 'Replaces a title that is empty, "Untitled" or a file name with the first heading',
  edit(page) {
    const { title } = page;
    if (
      !PLACEHOLDER_TITLE.test(title) &&
      normalizeDocumentMetadata({ title }, page.node.body).title === title
    )
      return;
    const findFirstText = (tagPattern: RegExp) =>
      findOutermost(page.node, ({ tag }) => tagPattern.test(tag))
        .map(getVisibleText)
        .find(Boolean);
    const heading = findFirstText(/^h1$/) ?? findFirstText(/^h[2-6]$/);
    if (heading) page.title = heading;
  },
});

export const cleanTitleFilter = defineDomFilter({
  description: 'Strips a prefix and a suffix from the title, also in Open Graph and Twitter tags',
  options: (z) => ({
    prefix: createCompilingSchema(z, (source) => new RegExp(`^(?:${source})`))
      .optional()
      .describe('regex for the start'),
    suffix: createCompilingSchema(z, (source) => new RegExp(`(?:${source})$`))
      .optional()
      .describe('regex for the end'),
  }),
  setup({ prefix, suffix }) {
    if (!prefix && !suffix) throw new Error('"prefix" or "suffix" is required');
    return (title: string) =>
      title
        .replace(prefix ?? '', '')
        .replace(suffix ?? '', '')
        .trim() || title;
  },
  edit(page, stripAffixes) {
    const { title } = page;
    if (title) page.title = stripAffixes(title);
    for (const tag of page.head.selectAll('meta[property="og:title"], meta[name="twitter:title"]'))
      tag.setAttribute('content', stripAffixes(tag.attribute('content') ?? ''));
  },
});
