import { createRequire } from 'node:module';
import type * as dingbats from 'dingbat-to-unicode';

const SYMBOL_FONT = /^(?:symbol|webdings|wingdings(?: [23])?)$/i;
/** Word stores a symbol font's character either as its byte value or offset into the Private Use Area. */
const BYTE_CHARACTER = /[!-\xff\uf021-\uf0ff]/g;
const PRIVATE_USE_CHARACTER = /[\uf021-\uf0ff]/g;

/**
 * Replaces each character of a symbol font with the Unicode character that it displays: "a" in Symbol is "α".
 * If `font` is unknown, Private Use characters are assumed to be in Symbol, the font of Word's Greek and maths.
 */
export function replaceSymbolCharacters(text: string, font?: string): string {
  if (font !== undefined && !SYMBOL_FONT.test(font)) return text;
  return text.replace(font ? BYTE_CHARACTER : PRIVATE_USE_CHARACTER, (character) => {
    // Loaded here, as its tables take longer to load than most documents do to convert.
    const { codePoint }: typeof dingbats = createRequire(import.meta.url)('dingbat-to-unicode');
    return codePoint(font ?? 'Symbol', character.charCodeAt(0) & 0xff)?.string ?? character;
  });
}
