import type { Content } from './content.js';
import { writeHtml } from './html.js';
import type { LeafListener } from './leaves.js';
import { writeMarkdown } from './markdown/blocks.js';
import { writeText } from './text.js';
import { isVerbatim, writeVerbatim } from './verbatim.js';

export type Formatter = (content: Content) => string;

const FORMATTERS = { markdown: writeMarkdown, text: writeText, html: writeHtml } satisfies Record<
  string,
  Formatter
>;

export type FormatName = keyof typeof FORMATTERS;
export type Format = FormatName | Formatter;

export const FORMAT_NAMES = Object.keys(FORMATTERS) as FormatName[];

/** Writes `content` in `format`. The built-in formats have no trailing newline, and call `onLeaf`. */
export function renderContent(content: Content, format: Format, onLeaf?: LeafListener): string {
  if ((format === 'markdown' || format === 'text') && isVerbatim(content.blocks[0]))
    return writeVerbatim(content.blocks, onLeaf);
  return typeof format === 'function' ? format(content) : FORMATTERS[format](content, onLeaf);
}
