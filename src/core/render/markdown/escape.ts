/** The character classes in CommonMark's flanking rules for emphasis. */
export const CharacterClass = { Space: 0, Punctuation: 1, Word: 2 } as const;

export const ASCII_PUNCTUATION = /[!-/:-@[-`{-~]/;

/**
 * Returns the class of `character`. An empty string means the start or end of a line, which counts as a
 * space.
 */
export function classifyCharacter(character: string): number {
  if (character === '' || character === ' ' || character === '\n') return CharacterClass.Space;
  if (character < '\x7f' ? ASCII_PUNCTUATION.test(character) : /[\p{P}\p{S}]/u.test(character))
    return CharacterClass.Punctuation;
  return /\s/.test(character) ? CharacterClass.Space : CharacterClass.Word;
}

const BLOCK_START = /^(?:#{1,6}(?: |$)|>|[-+*](?: |$)|[-=*_:| ]+$|~~~|\[[ xX]\](?: |$)|\[!\w+\])/;
const ITEM_NUMBER = /^(\d{1,9})(?=[.)](?: |$))/;

/**
 * Escapes syntax that would start a heading, list, quote, rule, table, task or alert at the start of a line.
 */
export function escapeLineStart(text: string): string {
  const first = text.charCodeAt(0);
  if (first >= 0x30 && first <= 0x39) return text.replace(ITEM_NUMBER, '$1\\');
  const isLetter = first > 0x7e || ((first | 0x20) >= 0x61 && (first | 0x20) <= 0x7a);
  return !isLetter && BLOCK_START.test(text) ? `\\${text}` : text;
}

const URL_SPECIAL_CHARACTERS = /[\s()<>\\]|&(?=#?\w{1,32};)/g;

/** Escapes a link destination. Balanced, unnested parentheses are left unchanged. */
export function escapeUrl(url: string): string {
  if (url.search(URL_SPECIAL_CHARACTERS) < 0) return url;
  const isBalanced = /^[^()]*(?:\([^()]*\)[^()]*)+$/.test(url);
  return url.replace(URL_SPECIAL_CHARACTERS, (match) => {
    if (/\s/.test(match)) return encodeURIComponent(match);
    return isBalanced && '()'.includes(match) ? match : `\\${match}`;
  });
}

/** Returns a run of at least `minLength` backticks that is longer than any in `code`. */
export function createFence(code: string, minLength: number): string {
  let length = minLength;
  if (code.includes('`')) for (const [run] of code.matchAll(/`+/g)) length = Math.max(length, run.length + 1);
  return '`'.repeat(length);
}

/**
 * TeX ignores spaces, so one is inserted wherever a Markdown parser would otherwise find a tag, a link or a
 * closing `$$`.
 */
export function escapeTex(tex: string): string {
  return tex.replace(/<(?=[a-z/!?])|\](?=[(:])|\$(?=\$)/gi, '$& ').replaceAll('`', '‘');
}
