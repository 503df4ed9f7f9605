import { parseHtml } from '../src/core/html/parse.js';
import { hasClass } from '../src/core/html/walk.js';
import { readContent } from '../src/core/render/read.js';
import type { ReadContentOptions } from '../src/core/render/reader.js';
import { renderContent } from '../src/core/render/render.js';

/** Reads `html` as a page at `https://example.com/a/page`, omitting elements with the class `drop`. */
export function readHtmlContent(html: string, options: ReadContentOptions = {}) {
  return readContent(parseHtml(`<body>${html}`).body, {
    baseUrl: 'https://example.com/a/page',
    filter: (node) => node.type !== 'element' || !hasClass(node, 'drop'),
    ...options,
  });
}

export const renderAsMarkdown = (html: string, options?: ReadContentOptions) =>
  renderContent(readHtmlContent(html, options), 'markdown');
export const renderAsText = (html: string, options?: ReadContentOptions) =>
  renderContent(readHtmlContent(html, options), 'text');
export const renderAsHtml = (html: string, options?: ReadContentOptions) =>
  renderContent(readHtmlContent(html, options), 'html');
