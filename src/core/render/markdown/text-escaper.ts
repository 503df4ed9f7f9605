import { retainHiddenClass } from '../../hidden-classes.js';
import type { Inline } from '../content.js';
import { ASCII_PUNCTUATION, CharacterClass, classifyCharacter } from './escape.js';

const MAY_BE_SYNTAX = /[\\`*_[\]<&~$]/;
const SYNTAX = /[\\`[\]<&$]|\*+|_+|~+/g;
const CHARACTER_REFERENCE = /&#?\w{1,32};/y;

/**
 * The opening and closing pattern of each delimiter. Prices do not match, because math never ends before a
 * digit.
 */
const DELIMITER_PATTERNS: Readonly<Record<string, readonly [RegExp, RegExp]>> = {
  '*': [/\*[^ *]/, /[^ *]\*/],
  _: [/_[^ _]/, /[^ _]_/],
  '~': [/~[^ ~]/, /[^ ~]~/],
  '`': [/`/, /.`/],
  $: [/\$/, /\S\$(?!\d)/],
};

/**
 * Escapes the text of one paragraph. Most inline syntax needs a pair of delimiters, so the whole paragraph is
 * examined.
 */
export class MarkdownEscaper {
  /** Whether the text is between the brackets of a link or an image. */
  inLabel = false;
  private readonly content: readonly Inline[];
  private unescaped: string | undefined = undefined;
  private delimiterCache: Map<string, boolean> | undefined = undefined;

  constructor(content: readonly Inline[]) {
    this.content = content;
    retainHiddenClass(this);
  }

  /** Escapes only the characters that a GFM parser could interpret as inline syntax. */
  escapeText(text: string): string {
    if (!MAY_BE_SYNTAX.test(text)) return text;
    return text.replace(SYNTAX, (match, offset) =>
      this.isSyntax(text, match, offset) ? `\\${match[0]}`.repeat(match.length) : match,
    );
  }

  private isSyntax(text: string, match: string, offset: number): boolean {
    const before = text.charAt(offset - 1);
    const after = text.charAt(offset + match.length);
    switch (match[0]) {
      case '\\':
        return after === '' || ASCII_PUNCTUATION.test(after);
      case '<':
        return /^[a-z/!?]?$/i.test(after) || (after !== ' ' && this.hasDelimiter('@'));
      case '&':
        CHARACTER_REFERENCE.lastIndex = offset;
        return CHARACTER_REFERENCE.test(text);
      case '[':
        return this.inLabel || after === '^';
      case ']':
        // The output has no link reference definitions, so brackets form a link only before a destination.
        return this.inLabel || after === '(' || (after === ':' && this.getUnescaped().startsWith('['));
      case '`':
      case '$':
        return this.hasDelimiter(match);
      default:
        if (before === ' ' && after === ' ') return false;
        if (
          match[0] === '_' &&
          classifyCharacter(before) === CharacterClass.Word &&
          classifyCharacter(after) === CharacterClass.Word
        )
          return false;
        return this.hasDelimiter(match[0]);
    }
  }

  /**
   * Whether the paragraph contains a pair of the delimiter `character` or, if it is not a delimiter, any
   * occurrence.
   */
  private hasDelimiter(character: string): boolean {
    this.delimiterCache ??= new Map();
    let result = this.delimiterCache.get(character);
    if (result === undefined) {
      const unescaped = this.getUnescaped();
      const pair = DELIMITER_PATTERNS[character];
      const start = pair ? unescaped.search(pair[0]) : unescaped.indexOf(character);
      result = start >= 0 && (!pair || pair[1].test(unescaped.slice(start)));
      this.delimiterCache.set(character, result);
    }
    return result;
  }

  private getUnescaped(): string {
    this.unescaped ??= writeUnescaped(this.content);
    return this.unescaped;
  }
}

/** Returns `content` unescaped, with placeholders for the delimiters of each inline element. */
function writeUnescaped(content: readonly Inline[]): string {
  let unescaped = '';
  for (const inline of content) {
    if (typeof inline === 'string') unescaped += inline;
    else if (inline.type === 'code') unescaped += '`.`';
    else if (inline.type === 'math') unescaped += '$.$.';
    else if (inline.type === 'image') unescaped += `!${inline.alt}(${inline.url})`;
    else if (inline.type === 'link') unescaped += `(${writeUnescaped(inline.content)}(${inline.url})`;
    else if (inline.type === 'ruby') unescaped += `${inline.text}(${inline.reading})`;
    else if ('content' in inline)
      unescaped += `${inline.type === 'strike' ? '~.~' : '*.*'}.${writeUnescaped(inline.content)}.`;
    else unescaped += '.';
  }
  return unescaped;
}
