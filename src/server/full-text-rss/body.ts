import { parseHtml } from '../../core/html/parse.js';
import { getInnerHtml } from '../../core/html/serialize.js';
import type { Element } from '../../core/html/tree.js';
import { createElement } from '../../core/html/tree.js';
import { findElements, getTextContent, getVisibleText, normalizeWhitespace } from '../../core/html/walk.js';
import { readContent } from '../../core/render/read.js';
import { renderContent } from '../../core/render/render.js';
import type { ItemFormatOptions } from './item-format.js';

export interface FormattedBody {
  /** Undefined if `content=0`. */
  content?: string;
  excerpt: string;
  wordCount: number;
}

const EXCERPT_BYTES = 200;
const MAX_EXCERPT_WORDS = 55;
const MAX_LINE_LENGTH = 80;

/** Applies the `links`, `images` and `content` parameters to `html`, which must already be sanitised. */
export function formatBody(
  html: string,
  url: string | undefined,
  itemFormat: ItemFormatOptions,
): FormattedBody {
  const { body } = parseHtml(`<body>${html}`);
  const findByTag = (...tags: string[]) => findElements(body, ({ tag }) => tags.includes(tag));
  const wordCount = splitWords(getVisibleText(body)).length;
  const excerpt = createExcerpt(findByTag('p'), body);
  if (itemFormat.content === 'none') return { excerpt, wordCount };
  if (!itemFormat.images) for (const image of findByTag('img', 'figure')) image.remove();
  if (itemFormat.links === 'remove') for (const link of findByTag('a')) link.unwrap();
  // Wikipedia articles have too many links to list as footnotes.
  const isWikipedia = /^https?:\/\/[^/]*\bwikipedia\.org\//.test(url ?? '');
  if (itemFormat.links === 'footnotes' && !isWikipedia) addReferences(body, findByTag('a'));
  if (itemFormat.content === 'html') return { content: getInnerHtml(body), excerpt, wordCount };
  const text = renderContent(readContent(body), 'text');
  return { content: itemFormat.content === 'text80' ? wrapLines(text) : text, excerpt, wordCount };
}

function splitWords(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}

function createExcerpt(paragraphs: Element[], body: Element): string {
  let text = '';
  for (const paragraph of paragraphs) {
    if (Buffer.byteLength(text) > EXCERPT_BYTES) break;
    text += ` ${getVisibleText(paragraph)}`;
  }
  const words = splitWords(text.trim() || getVisibleText(body));
  return words.slice(0, MAX_EXCERPT_WORDS).join(' ') + (words.length > MAX_EXCERPT_WORDS ? '…' : '');
}

function addReferences(body: Element, links: Element[]): void {
  const list = createElement('ol');
  let referenceCount = 0;
  for (const link of links) {
    const href = link.attribute('href') ?? '#';
    const label = normalizeWhitespace(getTextContent(link));
    if (href.startsWith('#') || !label) continue;
    link.after(createElement('sup', {}, [`[${++referenceCount}]`]));
    list.append(createElement('li', {}, [`${label}: `, createElement('a', { href }, [href])]));
  }
  if (referenceCount === 0) return;
  body.append(createElement('h3', {}, ['References']));
  body.append(list);
}

/** Wraps `text` at spaces. A word longer than `MAX_LINE_LENGTH` is not split. */
function wrapLines(text: string): string {
  const wrapped: string[] = [];
  for (const paragraph of text.split('\n')) {
    let line: string | undefined;
    for (const word of paragraph.split(' ')) {
      if (line && line.length + 1 + word.length > MAX_LINE_LENGTH) {
        wrapped.push(line);
        line = word;
      } else line = line === undefined ? word : `${line} ${word}`;
    }
    wrapped.push(line ?? '');
  }
  return wrapped.join('\n');
}
