// A small article page for the tests of the assembly rules.
import { extract } from '../src/index.js';

export const PARAGRAPHS = [
  'The ferry left the north quay an hour late, because the crew had to wait for a crate of medicines from the city.',
  'By the time it cleared the headland the wind had backed to the west, and most passengers had gone below for tea.',
  'The skipper, who has made the crossing for thirty years, says that the winters are rougher than they used to be.',
  'A new boat has been promised for the spring, although the islanders have heard that promise several times before.',
];
export const renderParagraphs = (texts = PARAGRAPHS) => texts.map((text) => `<p>${text}</p>`).join('');
export const [FIRST_PARAGRAPHS, LAST_PARAGRAPHS] = [
  renderParagraphs(PARAGRAPHS.slice(0, 2)),
  renderParagraphs(PARAGRAPHS.slice(2)),
];
export const MENU = `<ul>${['Home', 'News', 'Sport', 'Weather'].map((name) => `<li><a href="/${name}">${name}</a>`).join('')}</ul>`;

export function buildPage(body, { before = '', after = '', head = '' } = {}) {
  return `<title>A late crossing</title>${head}<body>${before}${MENU}<div><h1>A late crossing</h1><div>${body}</div></div>${after}`;
}
export const extractText = (html, options) => extract(html, { format: 'text', ...options }).content;
export const ARTICLE_TEXT = PARAGRAPHS.join('\n\n');
