import type { Element } from '../../html/tree.js';
import { readShortText } from '../traversal.js';

/** `1`, `[12]`, `(a)`, `iv`, `†`, `[note 3]`, `[1:2]`. */
const FOOTNOTE_LABEL =
  /^[[(]? ?((?:\p{L}{1,8}\.? ?)?\d{1,5}(?:[:.]\d+)?|[a-z]{1,2}|[ivxl]+|[*†‡]{1,3}) ?[\]).]?$/u;
export const MAX_LABEL_LENGTH = 16;

/** Returns the label without its brackets, if `text` is one. */
export function parseFootnoteLabel(text: string): string | undefined {
  return FOOTNOTE_LABEL.exec(text)?.[1];
}

export function readFootnoteLabel(element: Element): string | undefined {
  return parseFootnoteLabel(readShortText(element, MAX_LABEL_LENGTH) ?? '');
}
