import { sourceBuffer } from '../html/source.js';
import type { Text } from '../html/tree.js';
import { collapseWhitespace } from '../html/walk.js';

// biome-ignore lint/suspicious/noControlCharactersInRegex: the pattern detects control characters
const NEEDS_NORMALIZATION = /[\0-\x1f\x7f-\xa0\xad\u2000-\u200b\u2028\u2029\u202f\u205f\u3000\ufeff]| {2}/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: the pattern removes control characters
const INVISIBLE = /[\0-\x08\x0e-\x1f\x7f-\x9f\xad\ufeff]|(?<![\u0e00-\u109f\u1780-\u17ff])\u200b/g;

/**
 * Normalizes `text` as a browser displays it: single spaces, and no control characters or soft hyphens. A C1
 * control results from a decoding error by the publisher, so it is replaced with U+FFFD.
 */
export function normalizeText(text: string): string {
  if (!NEEDS_NORMALIZATION.test(text)) return text;
  return collapseWhitespace(
    text.replace(INVISIBLE, (character) => (character >= '\x80' && character <= '\x9f' ? '\ufffd' : '')),
  );
}

/** Bit flags for what a text node contains. Most have none of these, and are copied as they are. */
export enum TextFlag {
  Space = 1,
  /** Between words: whitespace other than a single space. */
  IrregularSpace = 2,
  LineFeed = 4,
  /** `$` or `\`. */
  TexDelimiter = 8,
  /** Any other character that `normalizeText` may change. */
  Special = 16,
  /** Marks an entry of `flagCache` as filled. */
  Classified = 32,
}

const flagCache = new Uint8Array(0x10000);

function classifyCharacter(code: number): number {
  const character = String.fromCharCode(code);
  let flags = TextFlag.Classified;
  if (character === ' ') flags |= TextFlag.Space;
  else if (character === '\t') flags |= TextFlag.Space | TextFlag.IrregularSpace;
  else if (character === '\n') flags |= TextFlag.Space | TextFlag.IrregularSpace | TextFlag.LineFeed;
  else if (character === '$' || character === '\\') flags |= TextFlag.TexDelimiter;
  else if (NEEDS_NORMALIZATION.test(character)) flags |= TextFlag.Special;
  flagCache[code] = flags;
  return flags;
}

/** Returns the `TextFlag` bits of `node`, in one pass instead of a search for each. */
export function classifyText(node: Text): number {
  const { start, end } = node.getRange();
  const { units } = sourceBuffer;
  let outerFlags = 0;
  let first = start;
  let last = end - 1;
  for (; first <= last && units[first] <= 0x20; first++) outerFlags |= getCharacterFlags(units[first]);
  for (; last > first && units[last] <= 0x20; last--) outerFlags |= getCharacterFlags(units[last]);
  let innerFlags = 0;
  for (let offset = first, previous = 0; offset <= last; offset++) {
    const flags = getCharacterFlags(units[offset]);
    // Two spaces in a row set `IrregularSpace`, which is the next bit.
    innerFlags |= flags | ((flags & previous & TextFlag.Space) << 1);
    previous = flags;
  }
  return innerFlags | (outerFlags & ~TextFlag.IrregularSpace);
}

const getCharacterFlags = (code: number): number => flagCache[code] || classifyCharacter(code);
