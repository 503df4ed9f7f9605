import { Trait } from '../../html/tags.js';
import type { Element } from '../../html/tree.js';
import { resolveUrl } from '../../html/urls.js';
import { hasClass } from '../../html/walk.js';
import { normalizeText } from '../normalize.js';
import type { ContentReader } from '../reader.js';
import { findNearStart, getChildElements, getOnlyElement, isOnlyChild } from '../traversal.js';
import { findCodeHeader, isPreformattedStyle } from './code-container.js';
import { findCodeLanguage, isKnownLanguage, readDeclaredLanguage } from './code-language.js';
import { isGutterCell, LINE_CLASS, readCodeText } from './code-text.js';

const COPY_LABEL = /\s*(?:copy(?: code)?|copied!?|复制(?:代码)?)\s*$/i;

export function readCodeBlock(element: Element, reader: ContentReader): void {
  const header = findCodeHeader(element);
  const label = header ? normalizeText(readCodeText(header, reader)).replace(COPY_LABEL, '').trim() : '';
  if (header) reader.markConsumed(header);
  const language = findCodeLanguage(element) ?? (isKnownLanguage(label) ? label.toLowerCase() : undefined);
  // Any other label, such as a file name, is a caption.
  if (label && !isKnownLanguage(label) && label.toLowerCase() !== language)
    reader.flow.addBlock({ type: 'paragraph', content: [label] });
  addCodeBlock(readCodeText(element, reader), language, reader);
}

/** Reads code that is not in a `<pre>`. Its lines may be blocks of the page, but none is dropped alone. */
export function readCodeContainer(element: Element, reader: ContentReader): true {
  if (reader.hasIncludedText(element)) reader.readWhole(() => readCodeBlock(element, reader));
  return true;
}

function addCodeBlock(code: string, language: string | undefined, { flow }: ContentReader): void {
  const text = code.slice(code.lastIndexOf('\n', code.search(/\S/)) + 1).trimEnd();
  if (!text) flow.endParagraph();
  else flow.addBlock(language ? { type: 'codeBlock', text, language } : { type: 'codeBlock', text });
}

/** Reads `<code>`, which is inline unless it is laid out as multiple lines. */
export function readCode(element: Element, reader: ContentReader): void {
  const onlyChild = getOnlyElement(element);
  if (onlyChild?.tag === 'a' && element.tag === 'code') {
    const url =
      reader.includesLinks &&
      reader.isIncluded(onlyChild) &&
      resolveUrl(onlyChild.attribute('href') ?? '#', reader.baseUrl);
    const isOpened = url && reader.flow.openMark({ type: 'link', url, spanCount: 0 });
    addInlineCode(readCodeText(element, reader), reader);
    if (isOpened) reader.flow.closeMark();
    return;
  }
  const code = readCodeText(element, reader);
  const isBlock = onlyChild?.tag === 'pre' || (code.trim().includes('\n') && hasBlockLayout(element));
  if (isBlock) addCodeBlock(code, findCodeLanguage(element), reader);
  else addInlineCode(code, reader);
}

function hasBlockLayout(code: Element): boolean {
  if (findNearStart(code, ({ tag, traits }) => tag === 'br' || (traits & Trait.Block) !== 0)) return true;
  if (isPreformattedStyle(code.attribute('style') ?? '') || readDeclaredLanguage(code)) return true;
  return (
    isOnlyChild(code) && /^(?:div|p|figure|blockquote|section|article|body)$/.test(code.parent?.tag ?? '')
  );
}

function addInlineCode(code: string, { flow }: ContentReader): void {
  const normalized = normalizeText(code);
  const text = normalized.trim();
  if (normalized.startsWith(' ')) flow.addSpace();
  if (text) flow.addInline({ type: 'code', text });
  if (normalized.endsWith(' ')) flow.addSpace();
}

/** Returns false if `table` is not a code listing. */
export function readCodeTable(table: Element, rows: readonly Element[], reader: ContentReader): boolean {
  const title = rows.length === 2 && getChildElements(rows[0]).length === 1 ? rows[0] : undefined;
  if (!isCodeListing(title ? rows.slice(1) : rows)) return false;
  if (title) {
    reader.readNode(title);
    reader.markConsumed(title);
  }
  readCodeBlock(table, reader);
  return true;
}

const hasLineElements = (cell: Element) =>
  findNearStart(cell, ({ tag, className }) => tag === 'div' && LINE_CLASS.test(className)) !== undefined;

/**
 * Highlighters lay out line numbers and code in a table, with one row in total or one per line. The column of numbers
 * may be turned off.
 */
function isCodeListing(rows: readonly Element[]): boolean {
  const cells = rows.length > 0 ? getChildElements(rows[0]) : [];
  if (cells.length === 1 && rows.length === 1) return hasClass(cells[0], 'code') && hasLineElements(cells[0]);
  if (cells.length !== 2 || !isGutterCell(cells[0])) return false;
  if (/code|crayon|blob/.test(cells[1].attribute('class') ?? '')) return true;
  return (
    rows.length === 1 && findNearStart(cells[1], ({ tag }) => tag === 'pre' || tag === 'code') !== undefined
  );
}
