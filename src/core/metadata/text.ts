import { decodeHTMLStrict } from 'entities/decode';
import { CharClass, getCharClass } from '../content/characters.js';
import type { LayoutBlock } from '../content/layout.js';
import { normalizeWhitespace } from '../html/walk.js';

const NEEDS_CLEANING = /[&<\u00ad\u200b]|[^\S ]| {2}|^ | $/;

/**
 * Converts a declared `value` to one line of plain text. Templates escape these values twice and leave tags
 * in them.
 */
export function cleanDeclaredText(value: string): string {
  if (!NEEDS_CLEANING.test(value)) return value;
  const text = withoutBreakHints(value.includes('&') ? decodeHTMLStrict(decodeHTMLStrict(value)) : value);
  // Without a closing tag or `<br>`, a tag such as "<div>" is literal text.
  if (!text.includes('<') || !/<\/\w+>|<br ?\/?>/i.test(text)) return normalizeWhitespace(text);
  return normalizeWhitespace(
    text.replace(/<\/?(?:p|br|div|li)\b[^<>]*>/gi, ' ').replace(/<\/?[a-z][^<>]*>/gi, ''),
  );
}

/**
 * Removes soft hyphens and zero-width spaces, which only mark line break opportunities and prevent text
 * matching.
 */
export function withoutBreakHints(text: string): string {
  return text.replace(/[\u00ad\u200b]/g, '');
}

/**
 * Returns a block's text with a space where two elements meet mid-word, because CSS separates such fields.
 */
export function getSpacedText(block: LayoutBlock): string {
  if (block.inlines.length === 0 || block.textNodes.length === 1) return block.text;
  let text = '';
  let isInWord = false;
  for (const part of block.textNodes) {
    const partText = part.text;
    text += isInWord && isAlphanumeric(partText.charCodeAt(0)) ? ` ${partText}` : partText;
    isInWord = isAlphanumeric(partText.charCodeAt(partText.length - 1));
  }
  return normalizeWhitespace(text);
}

function isAlphanumeric(code: number): boolean {
  const kind = code ? getCharClass(code) : CharClass.Space;
  return kind === CharClass.Letter || kind === CharClass.Uppercase || kind === CharClass.Digit;
}

/** Explicit ranges are several times faster than Unicode properties. */
const NON_WORD =
  /[\0-/:-@[-`{-¿\u2000-\u2bff\u3000-\u3004\u3008-\u303f\ufe10-\uff0f\uff1a-\uff20\uff5c]+|[\ud83c-\ud83e][\udc00-\udfff]|\ufe0f/g;

/** Returns a key that is equal for strings that differ only in case, spacing and punctuation. */
export function toComparisonKey(text: string): string {
  return text.toLowerCase().replace(NON_WORD, '');
}

export function splitIntoWords(text: string): string[] {
  return text.toLowerCase().split(NON_WORD).filter(Boolean);
}

/** Converts a comma-separated `list`, which may span several lines, to a regular expression alternation. */
export function toAlternation(list: string): string {
  return `(?:${list.trim().replace(/,\s+/g, '|')})`;
}
