import { isBinary } from '../../core/bytes.js';
import { UnhuskError } from '../../core/errors.js';
import { decodeHtmlBytes, decodeTextBytes } from '../../core/html/decode.js';
import { parseHtml } from '../../core/html/parse.js';
import { getOuterHtml } from '../../core/html/serialize.js';
import { Document } from '../../core/html/tree.js';
import { cloneTree } from '../../core/html/walk.js';
import type { Content as Blocks } from '../../core/render/content.js';
import type { Format } from '../../core/render/render.js';
import type { PlainText } from '../../core/render/verbatim.js';

export type ContentValue = Uint8Array | string | Document;

/** The blocks that extracted content was rendered from, and the output format. */
export interface Rendering {
  readonly content: Blocks;
  readonly format: Format;
}

/**
 * Thrown by `text()` for binary content. The chain treats the calling filter as having skipped the document.
 */
export class NotTextError extends UnhuskError {
  constructor() {
    super('not_text', 'The content is not text');
  }
}

/**
 * A document's content in its original representation. Other representations are created on demand, as
 * copies.
 */
export class FilterContent {
  readonly rendering: Rendering | undefined;
  readonly plainText: PlainText | undefined;
  readonly #value: ContentValue;
  readonly #charset: string | undefined;

  constructor(value: ContentValue, charset?: string, rendering?: Rendering, plainText?: PlainText) {
    if (typeof value !== 'string' && !ArrayBuffer.isView(value) && !(value instanceof Document))
      throw new TypeError('Content must be a string or bytes');
    this.#value = value;
    this.#charset = charset;
    this.rendering = rendering;
    this.plainText = plainText;
  }

  get charset(): string | undefined {
    return ArrayBuffer.isView(this.#value) ? this.#charset : 'utf-8';
  }

  get isTree(): boolean {
    return this.#value instanceof Document;
  }

  bytes(): Uint8Array {
    const value = this.#value;
    return ArrayBuffer.isView(value) ? new Uint8Array(value) : new TextEncoder().encode(this.text(true));
  }

  /** With `isMarkup`, an encoding declared in the content is honoured. */
  text(isMarkup: boolean): string {
    const value = this.#value;
    if (typeof value === 'string') return value;
    if (value instanceof Document) return getOuterHtml(value);
    const text = (isMarkup ? decodeHtmlBytes : decodeTextBytes)(value, this.#charset);
    if (isBinary(text)) throw new NotTextError();
    return text;
  }

  /** Cloning a tree is much faster than serializing and reparsing it. */
  tree(): Document {
    return this.#value instanceof Document ? cloneTree(this.#value) : parseHtml(this.text(true));
  }
}
