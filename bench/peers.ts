import { createRequire } from 'node:module';
import { htmlToMarkdown } from 'mdream';
import { parseHtml } from '../src/core/html/parse.js';
import { getVisibleText } from '../src/core/html/walk.js';
import type { Prediction } from './metrics.js';

// The peers' type declarations need the DOM library, which this project does not include.
const require = createRequire(import.meta.url);

/** A peer returns HTML in `text`; see `toTextPrediction`. */
export type Extractor = (html: string, url?: string) => Prediction;

export function runReadability(html: string): Prediction {
  const { Readability } = require('@mozilla/readability');
  const { parseHTML } = require('linkedom');
  try {
    const article = new Readability(parseHTML(html).document).parse();
    return {
      text: article?.content ?? '',
      title: article?.title,
      authors: article?.byline ? [article.byline] : [],
      published: article?.publishedTime,
    };
  } catch {
    return { text: '' };
  }
}

/** Runs Defuddle's synchronous core, which makes no requests. */
export function runDefuddle(html: string, url?: string): Prediction {
  const { DefuddleClass } = require('../../node_modules/defuddle/dist/node.js');
  const { parseLinkedomHTML } = require('../../node_modules/defuddle/dist/utils/linkedom-compat.js');
  try {
    const { content, title, author, published } = new DefuddleClass(parseLinkedomHTML(html, url), {
      url,
    }).parse();
    return { text: content, title, authors: author ? [author] : [], published };
  } catch {
    return { text: '' };
  }
}

/** mdream returns no metadata in this format, and keeps the title in the content. */
export const runMdream = (html: string): Prediction => ({
  text: htmlToMarkdown(html, { minimal: true, format: 'html' }),
});

/**
 * Converts a peer's HTML to text. `getTextContent` would join words across blocks and lower the peer's score
 * unfairly.
 */
export const toTextPrediction = (prediction: Prediction): Prediction => ({
  ...prediction,
  text: getVisibleText(parseHtml(prediction.text).body),
});
