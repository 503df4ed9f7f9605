import type { PdfSpan } from './page.js';

const WORD = /\p{L}+(?:-\p{L}+)*-?/gu;
const HYPHEN = /[-\u2010]$/;
const SOFT_HYPHEN = '\u00ad';
/** Scripts that have no spaces between words. */
const UNSPACED_SCRIPT = /[\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]/;
/** Follows a suspended hyphen, as in "pre- and post-war". */
const CONJUNCTION = /^(?:and|or|und|oder|bzw)$/;
const MAX_WORD_LENGTH = 40;
/** Shorter words also occur as syllables. */
const MIN_PART_LENGTH = 3;

/**
 * Joins wrapped lines. The document's own words distinguish a line-break hyphen from one that is part of a
 * word.
 */
export class LineJoiner {
  private readonly knownWords = new Set<string>();

  constructor(lines: readonly PdfSpan[]) {
    let followsHyphen = false;
    for (const { text } of lines) {
      const words = text.toLowerCase().match(WORD) ?? [];
      for (let index = followsHyphen ? 1 : 0; index < words.length; index++)
        this.knownWords.add(words[index]);
      followsHyphen = HYPHEN.test(text);
    }
  }

  joinLines(lines: readonly PdfSpan[]): string {
    return lines
      .map(({ text }, index) =>
        index + 1 < lines.length ? this.adjustLineEnd(text, lines[index + 1].text) : text,
      )
      .join('');
  }

  /**
   * Returns `line` ready for `next` to be appended: with a space added, with its hyphen removed, or
   * unchanged.
   */
  private adjustLineEnd(line: string, next: string): string {
    if (line.endsWith(SOFT_HYPHEN)) return line.slice(0, -1);
    if (!HYPHEN.test(line)) {
      const needsNoSpace =
        /\S[—–/]$/.test(line) || (UNSPACED_SCRIPT.test(line.slice(-1)) && UNSPACED_SCRIPT.test(next[0]));
      return needsNoSpace ? line : `${line} `;
    }
    const head = /[\p{L}-]*$/u.exec(line.slice(-MAX_WORD_LENGTH, -1))?.[0].toLowerCase() ?? '';
    const tail = /^\p{L}*/u.exec(next)?.[0] ?? '';
    if (line.at(-2) === ' ') return `${line} `;
    if (head && this.knownWords.has(head + tail.toLowerCase()) && tail) return line.slice(0, -1);
    if (CONJUNCTION.test(tail)) return `${line} `;
    const isKnownWord = (part: string) => part.length >= MIN_PART_LENGTH && this.knownWords.has(part);
    const keepsHyphen =
      !head ||
      !/^\p{Ll}/u.test(tail) ||
      this.knownWords.has(`${head}-${tail}`) ||
      (isKnownWord(head) && isKnownWord(tail));
    return keepsHyphen ? line : line.slice(0, -1);
  }
}
