import { charCodeAt } from './characters.js';

/**
 * Large enough for almost all pages; the operating system commits the memory only as it is written. As long
 * as `units` has never been reassigned, V8 compiles its address into the loops that read it.
 */
const DEFAULT_BUFFER_CHARS = 1 << 23;
/** Zeros written after each text, so that readers can look ahead without a bounds check. */
const PADDING_CHARS = 16;
/** For shorter texts, a loop is faster than a native call. */
const MIN_NATIVE_COPY_CHARS = 48;
const HAS_NATIVE_COPY = typeof Buffer === 'function' && new Uint8Array(Uint16Array.of(1).buffer)[0] === 1;

/**
 * A range of `sourceBuffer.units`, with `end` exclusive. It is valid only until the next range is requested.
 */
export interface BufferRange {
  readonly start: number;
  readonly end: number;
}

/** The UTF-16 code units of the current page, followed by those of one other text at a time. */
class SourceBuffer {
  units = new Uint16Array(DEFAULT_BUFFER_CHARS);
  /**
   * Identifies the current page. It is a counter rather than a reference, so that the page can be
   * garbage-collected.
   */
  pageId = 0;
  private pageEnd = 0;
  private bytes: Buffer | undefined = undefined;

  loadPage(text: string): number {
    this.pageEnd = 0;
    // Release the memory if the previous page enlarged the buffer.
    if (this.units.length > DEFAULT_BUFFER_CHARS) this.resize(DEFAULT_BUFFER_CHARS);
    this.pageEnd = this.loadText(text, 0, text.length).end + PADDING_CHARS;
    return ++this.pageId;
  }

  loadText(text: string, textStart: number, textEnd: number): BufferRange {
    const start = this.pageEnd;
    const end = start + textEnd - textStart;
    if (end + PADDING_CHARS > this.units.length) this.resize(end + PADDING_CHARS + (end >> 2));
    const { units } = this;
    if (HAS_NATIVE_COPY && textEnd - textStart >= MIN_NATIVE_COPY_CHARS) {
      this.bytes ??= Buffer.from(units.buffer);
      this.bytes.write(String.prototype.substring.call(text, textStart, textEnd), 2 * start, 'utf16le');
    } else
      for (let index = textStart; index < textEnd; index++)
        units[start + index - textStart] = charCodeAt(text, index);
    for (let index = end; index < end + PADDING_CHARS; index++) units[index] = 0;
    return { start, end };
  }

  private resize(length: number): void {
    const pageUnits = this.units.subarray(0, this.pageEnd);
    this.units = new Uint16Array(length);
    this.units.set(pageUnits);
    this.bytes = undefined;
  }
}

/** Hot loops read this buffer instead of strings, which is twice as fast. */
export const sourceBuffer = new SourceBuffer();

/** Whether `sourceBuffer.units` contains the lower-case `name` at `start`, ignoring ASCII case. */
export function matchesName(start: number, name: string): boolean {
  for (let index = 0, { length } = name; index < length; index++) {
    const code = sourceBuffer.units[start + index];
    if ((code >= 0x41 && code <= 0x5a ? code | 0x20 : code) !== charCodeAt(name, index)) return false;
  }
  return true;
}

/** A string that nodes and attributes refer to by offset. */
export class SourceText {
  readonly text: string;
  private pageId = -1;

  constructor(text: string) {
    this.text = text;
  }

  /** Copies the text to the start of `sourceBuffer.units`, where it remains until the next page is loaded. */
  loadIntoBuffer(): void {
    this.pageId = sourceBuffer.loadPage(this.text);
  }

  slice(start: number, end: number): string {
    return String.prototype.substring.call(this.text, start, end);
  }

  /**
   * Returns a range of `sourceBuffer.units`. The text is copied unless it is the most recently loaded page.
   */
  getRange(start: number, end: number): BufferRange {
    return this.pageId === sourceBuffer.pageId
      ? { start, end }
      : sourceBuffer.loadText(this.text, start, end);
  }
}

export const loadTextRange = (text: string): BufferRange => sourceBuffer.loadText(text, 0, text.length);
