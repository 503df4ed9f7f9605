import { retainHiddenClass } from '../hidden-classes.js';
import { AttributeTable } from './attributes.js';
import type { TreeBuilder } from './builder.js';
import { CharCode, findSubstring } from './characters.js';
import { ESCAPABLE_RAW_TEXT } from './serialize.js';
import { matchesName, SourceText, sourceBuffer } from './source.js';
import { findTagByHash, getTagByName, type TagInfo, Trait, updateNameHash } from './tags.js';
import { Comment, Element, Text } from './tree.js';
import { isWellFormedXhtml } from './xhtml.js';

/**
 * The HTML standard's tokenizer, written to skip ahead instead of stepping through each character. About 90%
 * of a page is scripts and quoted values, which `findSubstring` scans many times faster than a state machine.
 */
export function tokenizeHtml(html: string, builder: TreeBuilder): void {
  new Tokenizer(html, builder).run();
}

/** The kind of markup that a `<` starts, determined by the next character. */
enum MarkupKind {
  None,
  StartTag,
  EndTag,
  Declaration,
}

const MARKUP_KIND_BY_CODE = Uint8Array.from({ length: 0x80 }, (_, code) => {
  if (code === CharCode.Slash) return MarkupKind.EndTag;
  if (code === CharCode.ExclamationMark || code === CharCode.QuestionMark) return MarkupKind.Declaration;
  return /[a-z]/i.test(String.fromCharCode(code)) ? MarkupKind.StartTag : MarkupKind.None;
});
const getMarkupKind = (code: number): MarkupKind =>
  code < 0x80 ? MARKUP_KIND_BY_CODE[code] : MarkupKind.None;

/**
 * Each `readAttributes` method consumes one construct at `start` and, except for `readTagName`, returns the offset of
 * the next.
 */
class Tokenizer {
  private readonly html: string;
  private readonly source: SourceText;
  private readonly builder: TreeBuilder;
  private readonly length: number;
  private readonly attributes: AttributeTable;
  /** The end offset of the name that `readTagName` last read. */
  private nameEnd = 0;
  private isXhtml: boolean | undefined = undefined;

  constructor(html: string, builder: TreeBuilder) {
    this.html = html;
    this.length = html.length;
    this.source = new SourceText(html);
    this.source.loadIntoBuffer();
    this.builder = builder;
    this.attributes = new AttributeTable(this.source);
    retainHiddenClass(this);
  }

  run(): void {
    const { units } = sourceBuffer;
    const { length } = this;
    for (let offset = units[0] === CharCode.ByteOrderMark ? 1 : 0; offset < length;) {
      const kind = units[offset] === CharCode.LessThan ? getMarkupKind(units[offset + 1]) : MarkupKind.None;
      if (kind === MarkupKind.None) offset = this.readText(offset);
      else if (kind === MarkupKind.StartTag) offset = this.readStartTag(offset + 1);
      else if (kind === MarkupKind.EndTag) offset = this.readEndTag(offset + 2);
      else offset = this.readDeclaration(offset);
    }
  }

  private readText(start: number): number {
    const { units } = sourceBuffer;
    const { length } = this;
    let offset = start;
    let code = units[offset];
    let isEncoded = false;
    // Most text is only the indentation of the next tag.
    for (; code <= CharCode.Space && offset < length; code = units[++offset]) {
      if (code === CharCode.CarriageReturn) isEncoded = true;
    }
    const blankEnd = offset;
    for (; offset < length; code = units[++offset]) {
      if (code === CharCode.LessThan && getMarkupKind(units[offset + 1]) !== MarkupKind.None) break;
      if (code === CharCode.Ampersand || code === CharCode.CarriageReturn) isEncoded = true;
    }
    this.builder.addText(new Text(this.source, start, offset, isEncoded, offset === blankEnd));
    return offset;
  }

  private readTagName(start: number): TagInfo {
    const { units } = sourceBuffer;
    let offset = start;
    let hash = 0;
    for (
      let code = units[offset];
      code > CharCode.Space && code !== CharCode.Slash && code !== CharCode.GreaterThan;
      code = units[++offset]
    ) {
      hash = updateNameHash(hash, code);
    }
    this.nameEnd = offset;
    const tag = findTagByHash(hash);
    return tag !== undefined && tag.name.length === offset - start
      ? tag
      : getTagByName(this.source.slice(start, offset).toLowerCase());
  }

  private readStartTag(start: number): number {
    const { attributes, builder } = this;
    const tag = this.readTagName(start);
    const firstAttributeIndex = attributes.size;
    let offset = attributes.readAttributes(this.nameEnd);
    if (offset++ >= this.length) return offset;
    const isRawText = (tag.traits & Trait.RawText) !== 0 && !builder.inForeign;
    const { size, nameMask, classIndex, isSelfClosing } = attributes;
    const isEmptyXhtmlElement =
      isSelfClosing && !(tag.traits & Trait.Void) && !builder.inForeign && this.detectXhtml();
    builder.handleStartTag(
      new Element(tag, attributes, firstAttributeIndex, size, nameMask, classIndex),
      isSelfClosing && !isEmptyXhtmlElement,
    );
    if (isEmptyXhtmlElement) {
      builder.handleEndTag(tag);
      return offset;
    }
    if (tag.name === 'pre' || tag.name === 'textarea') offset = this.skipLineBreak(offset);
    return isRawText ? this.readRawText(offset, tag.name) : offset;
  }

  /** Few pages have a construct that XHTML reads differently, so the check runs only at the first one. */
  private detectXhtml(): boolean {
    this.isXhtml ??= isWellFormedXhtml(this.html);
    return this.isXhtml;
  }

  private readEndTag(start: number): number {
    if (getMarkupKind(sourceBuffer.units[start]) !== MarkupKind.StartTag)
      return this.findText('>', start) + 1;
    this.builder.handleEndTag(this.readTagName(start));
    const { nameEnd } = this;
    return (sourceBuffer.units[nameEnd] === CharCode.GreaterThan ? nameEnd : this.findText('>', nameEnd)) + 1;
  }

  /** Reads a comment, or skips a doctype, a processing instruction or CDATA in HTML. */
  private readDeclaration(start: number): number {
    const { units } = sourceBuffer;
    if (
      units[start + 1] === CharCode.ExclamationMark &&
      units[start + 2] === CharCode.Dash &&
      units[start + 3] === CharCode.Dash
    )
      return this.readComment(start + 4);
    if (!this.html.startsWith('<![CDATA[', start) || !(this.builder.inForeign || this.detectXhtml()))
      return this.findText('>', start) + 1;
    const end = this.findText(']]>', start);
    if (end > start + 9) this.builder.addText(new Text(this.source, start + 9, end));
    return end + 3;
  }

  private readComment(start: number): number {
    const { units } = sourceBuffer;
    const { length } = this;
    // The opening dashes also count as closing dashes, so `<!-->` is a complete comment, as in browsers.
    for (let closeOffset = this.findText('>', start); ; closeOffset = this.findText('>', closeOffset + 1)) {
      const end = closeOffset - (units[closeOffset - 1] === CharCode.ExclamationMark ? 3 : 2);
      if (closeOffset < length && (units[end] !== CharCode.Dash || units[end + 1] !== CharCode.Dash))
        continue;
      this.builder.addComment(
        new Comment(this.source.slice(start, closeOffset < length ? Math.max(start, end) : length)),
      );
      return closeOffset + 1;
    }
  }

  private readRawText(start: number, name: string): number {
    let end = name === 'plaintext' ? this.length : this.findEndTag(start, name);
    // A legacy script wrapped in `<!--` may contain a complete script element, including its end tag.
    SCRIPT_COMMENT_START.lastIndex = start;
    if (name === 'script' && end > start && SCRIPT_COMMENT_START.test(this.html)) {
      while (end < this.length && endsInNestedScript(this.html, start, end))
        end = this.findEndTag(end + 2, name);
    }
    if (end > start) this.builder.addText(new Text(this.source, start, end, ESCAPABLE_RAW_TEXT.has(name)));
    return end;
  }

  private findEndTag(start: number, name: string): number {
    for (
      let offset = this.findText('<', start);
      offset < this.length;
      offset = this.findText('<', offset + 1)
    ) {
      if (sourceBuffer.units[offset + 1] !== CharCode.Slash) continue;
      if (isNameAt(offset + 2, name)) return offset;
      // Trackers put an unclosed `<iframe />` in `<noscript>`, which browsers with scripting enabled never
      // parse.
      if (name === 'iframe' && isNameAt(offset + 2, 'noscript')) return offset;
    }
    return this.length;
  }

  private skipLineBreak(start: number): number {
    const offset = sourceBuffer.units[start] === CharCode.CarriageReturn ? start + 1 : start;
    return sourceBuffer.units[offset] === CharCode.LineFeed ? offset + 1 : offset;
  }

  /** Returns the offset of the next occurrence of `text`, or the page length if there is none. */
  private findText(text: string, start: number): number {
    const offset = findSubstring(this.html, text, start);
    return offset < 0 ? this.length : offset;
  }
}

function isNameAt(start: number, name: string): boolean {
  const nextCode = matchesName(start, name) ? sourceBuffer.units[start + name.length] : -1;
  return (
    nextCode === CharCode.Slash ||
    nextCode === CharCode.GreaterThan ||
    (nextCode >= 0 && nextCode <= CharCode.Space)
  );
}

const SCRIPT_COMMENT_START = /\s{0,12}<!--/y;
/** Only the tail of a script is examined, so that a sequence of nested end tags takes linear time. */
const MAX_SCRIPT_TAIL_CHARS = 2000;

/** Whether the script text from `start` to `end` ends inside a nested script element. */
function endsInNestedScript(html: string, start: number, end: number): boolean {
  const tail = html.slice(Math.max(start, end - MAX_SCRIPT_TAIL_CHARS), end).toLowerCase();
  const startTagOffset = tail.lastIndexOf('<script');
  return startTagOffset > Math.max(tail.lastIndexOf('-->'), tail.lastIndexOf('</script'));
}
