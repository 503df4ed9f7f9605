import { Trait } from '../../html/tags.js';
import type { Element } from '../../html/tree.js';
import type { InlineStyle } from '../content.js';
import { normalizeText } from '../normalize.js';
import type { ContentReader } from '../reader.js';
import { findNearStart, readShortText } from '../traversal.js';
import { isHeadingControl } from './link.js';

export function createStyleHandler(type: InlineStyle): (element: Element, reader: ContentReader) => void {
  const mark = { type };
  return (element, reader) => reader.readWithMark(element, mark);
}

const STYLE_DECLARATIONS: readonly (readonly [RegExp, InlineStyle])[] = [
  [/text-decoration[\w-]*: ?line-through/, 'strike'],
  [/vertical-align: ?super/, 'superscript'],
  [/vertical-align: ?sub/, 'subscript'],
  [/font-weight: ?(?:bold|[7-9]00)/, 'strong'],
  [/font-style: ?italic/, 'emphasis'],
];

/** Word processors export their formatting as styled spans. */
export function readSpan(element: Element, reader: ContentReader): void {
  if (reader.heading && isHeadingControl(element)) return;
  const style = element.attribute('style');
  let openCount = 0;
  if (style) {
    for (const [declaration, type] of STYLE_DECLARATIONS)
      if (declaration.test(style) && reader.flow.openMark({ type })) openCount++;
  }
  reader.readChildren(element);
  while (openCount-- > 0) reader.flow.closeMark();
}

/** Text pasted from Google Docs is wrapped in a `<b>` that is not bold. */
export function readBold(element: Element, reader: ContentReader): void {
  const style = element.attribute('style');
  if (style && /font-weight: ?(?:normal|400)/.test(style)) reader.readChildren(element);
  else reader.readWithMark(element, { type: 'strong' });
}

/**
 * A footnote reference is rendered with its own superscript and brackets, so those of the page are dropped.
 */
export function readSuperscript(element: Element, reader: ContentReader): void {
  const link = findNearStart(element, ({ tag }) => tag === 'a');
  if (!link || !reader.footnotes.findNote(link)) {
    reader.readWithMark(element, { type: 'superscript' });
    return;
  }
  for (let child = element.firstChild; child; child = child.next) {
    if (child.type !== 'text' || /[^\s[\](),]/.test(child.text)) reader.readNode(child);
  }
}

/** Adds the quotation marks that a browser generates for `<q>`. */
export function readQuotation(element: Element, reader: ContentReader): void {
  const first = element.firstChild;
  const omitsQuotes =
    !reader.hasIncludedText(element) || (first?.type === 'text' && /^\s*["'\p{Pi}„「]/u.test(first.text));
  if (!omitsQuotes) reader.flow.addText('“');
  reader.readChildren(element);
  if (!omitsQuotes) reader.flow.addText('”');
}

/** One letter, with optional punctuation such as a quotation mark or an apostrophe. */
const MAX_DROP_CAP_LENGTH = 3;

/**
 * Returns false if `element` is not a single letter, such as a paragraph whose class only styles its first
 * letter.
 */
export function readDropCap(element: Element, reader: ContentReader): boolean {
  const letter =
    element.tag === 'img' ? element.attribute('alt') : readShortText(element, MAX_DROP_CAP_LENGTH);
  if (!letter || !/^\p{P}?\p{L}\p{P}?$/u.test(letter)) return false;
  if (element.tag === 'img' || reader.hasIncludedText(element)) reader.flow.addDropCap(normalizeText(letter));
  return true;
}

/**
 * Reads an element that a utility class separates from its siblings. With `separatesChildren`, its children
 * are separated too.
 */
export function readSeparatedElement(
  element: Element,
  separatesChildren: boolean,
  reader: ContentReader,
): true {
  const { flow } = reader;
  const addSeparator = () => (element.traits & Trait.Block ? flow.endParagraph() : flow.addSpace());
  addSeparator();
  for (let child = element.firstChild; child; child = child.next) {
    if (separatesChildren && (child.type === 'element' || child.previous?.type === 'element'))
      flow.addSpace();
    reader.readNode(child);
  }
  addSeparator();
  return true;
}
