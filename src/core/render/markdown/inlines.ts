import { retainHiddenClass } from '../../hidden-classes.js';
import type { Inline, InlineSpan, InlineStyle } from '../content.js';
import { STYLE_TAGS } from '../html.js';
import {
  CharacterClass,
  classifyCharacter,
  createFence,
  escapeLineStart,
  escapeTex,
  escapeUrl,
} from './escape.js';
import { MarkdownEscaper } from './text-escaper.js';

const DELIMITERS: Partial<Record<InlineStyle, string>> = { strong: '**', emphasis: '*', strike: '~~' };

/** The context of inline content. Only a paragraph has lines that could start a block. */
export type InlineContext = 'paragraph' | 'line';

export function writeInlines(content: readonly Inline[], context: InlineContext): string {
  return new InlineWriter(context, new MarkdownEscaper(content)).write(
    content,
    '',
    '',
    context === 'paragraph',
  );
}

class InlineWriter {
  private readonly context: InlineContext;
  private readonly escaper: MarkdownEscaper;

  constructor(context: InlineContext, escaper: MarkdownEscaper) {
    this.context = context;
    this.escaper = escaper;
    retainHiddenClass(this);
  }

  /** `before` and `after` are the output characters adjacent to `content`. */
  write(content: readonly Inline[], before: string, after: string, startsLine = false): string {
    let markdown = '';
    let last = before;
    for (let index = 0; index < content.length; index++) {
      const inline = expandRuby(content[index]);
      const next = index + 1 < content.length ? content[index + 1] : undefined;
      let output: string;
      if (typeof inline === 'string') {
        output = this.writeText(inline, index > 0 ? content[index - 1] : undefined, next);
        if (index === 0 ? startsLine : last === '\n') output = escapeLineStart(output);
      } else
        output = this.writeInline(
          inline,
          last,
          next === undefined ? after : getFirstCharacter(expandRuby(next)),
        );
      markdown += output;
      // Indexing a concatenated string flattens it, and a link's last character is known.
      if (next !== undefined) last = isOfType(inline, 'link') ? ')' : getLastCharacter(output);
    }
    return markdown;
  }

  private writeText(text: string, previous: Inline | undefined, next: Inline | undefined): string {
    let output = this.escaper.escapeText(text);
    if (isOfType(previous, 'footnote') && /^[(:]/.test(output)) output = `\\${output}`;
    const isBeforeBracket = isOfType(next, 'link') || isOfType(next, 'footnote');
    return isBeforeBracket && output.endsWith('!') ? `${output.slice(0, -1)}\\!` : output;
  }

  private writeInline(
    inline: Exclude<Inline, string | { type: 'ruby' }>,
    before: string,
    after: string,
  ): string {
    switch (inline.type) {
      case 'link':
        return `[${this.writeLabel(inline.content)}](${escapeUrl(inline.url)})`;
      case 'image':
        return `![${inline.alt && this.writeLabel([inline.alt])}](${escapeUrl(inline.url)})`;
      case 'code': {
        // A table cell cannot escape a pipe that follows a backslash inside a code span.
        if (this.context === 'line' && inline.text.includes('\\|'))
          return `<code>${inline.text.replace(/[\\`*_[\]<&~$]/g, '\\$&')}</code>`;
        const fence = createFence(inline.text, 1);
        const padding = /^`|`$|^ .* $/.test(inline.text) ? ' ' : '';
        return fence + padding + inline.text + padding + fence;
      }
      case 'math': {
        const tex = escapeTex(inline.tex);
        return (before === '$' ? ' ' : '') + (tex.includes('$') ? `$$ ${tex} $$` : `$${tex}$`);
      }
      case 'footnote':
        return `[^${inline.number}]`;
      case 'break':
        return this.context === 'paragraph' ? '  \n' : '<br>';
      default:
        return this.writeStyled(inline, before, after);
    }
  }

  private writeLabel(content: readonly Inline[]): string {
    const { inLabel } = this.escaper;
    this.escaper.inLabel = true;
    const label = this.write(content, '[', ']');
    this.escaper.inLabel = inLabel;
    return label;
  }

  /**
   * Delimiters are valid only where the flanking rules allow them. Elsewhere the equivalent HTML tag is used.
   */
  private writeStyled(
    { type, content }: InlineSpan & { type: InlineStyle },
    before: string,
    after: string,
  ): string {
    const inner = this.write(content, '<', '<');
    const delimiter = DELIMITERS[type];
    if (
      delimiter &&
      before !== delimiter[0] &&
      isFlanking(inner[0], before) &&
      isFlanking(getLastCharacter(inner), after)
    )
      return delimiter + inner + delimiter;
    return `<${STYLE_TAGS[type]}>${inner}</${STYLE_TAGS[type]}>`;
  }
}

/** Markdown has no ruby, so the annotation follows in parentheses, as is conventional in print. */
function expandRuby(inline: Inline): Exclude<Inline, { type: 'ruby' }> {
  return typeof inline === 'object' && inline.type === 'ruby'
    ? `${inline.text}（${inline.reading}）`
    : inline;
}

function isFlanking(inside: string, outside: string): boolean {
  const characterClass = classifyCharacter(inside);
  return (
    characterClass === CharacterClass.Word ||
    (characterClass === CharacterClass.Punctuation && classifyCharacter(outside) !== CharacterClass.Word)
  );
}

function isOfType(inline: Inline | undefined, type: string): boolean {
  return typeof inline === 'object' && inline.type === type;
}

/** All markup starts with punctuation. */
function getFirstCharacter(inline: Inline): string {
  return typeof inline === 'string' ? inline[0] : '<';
}

function getLastCharacter(markdown: string): string {
  return markdown.charAt(markdown.length - 1);
}
