import { buildLayout } from '../src/core/content/blocks.js';
import { parseHtml } from '../src/core/html/parse.js';
import { readMarkup } from '../src/core/metadata/markup.js';
import { MetadataReader } from '../src/core/metadata/metadata.js';

export const SENTENCE =
  'The race for the last seat on the water board ended level, and the clerk has called for a recount. ';
export const PARAGRAPHS = `<p>${SENTENCE.repeat(3)}</p>`.repeat(4);
const MENU =
  '<nav><a href="/">Tarnwick Courier</a><ul><li><a href="/a">Local</a><li><a href="/b">Sport</a></ul></nav>';
const URL = 'https://example.com/news/count-ends-in-a-tie';

export function readPage(html, options = {}) {
  const document = parseHtml(html);
  return new MetadataReader({
    markup: readMarkup(document),
    layout: buildLayout(document.body),
    url: URL,
    ...options,
  });
}

export function buildArticle({ head = '', top = '', foot = '', lang = 'en', title = 'Count ends in a tie' }) {
  return `<html lang="${lang}"><title>${title}</title>${head}<body>${MENU}
    <main><article><h1>Count ends in a tie</h1>${top}${PARAGRAPHS}</article>${foot}</main><footer>© 2025 The Courier</footer>`;
}

export const readFields = (parts, options) => readPage(buildArticle(parts), options).metadata;
export const buildMeta = (name, content) => `<meta property="${name}" content="${content}">`;
export const buildJsonLd = (entity) =>
  `<script type="application/ld+json">${JSON.stringify(entity)}</script>`;
export const getTexts = (blocks) => blocks.map(({ text }) => text);
