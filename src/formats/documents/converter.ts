import type { Element } from '../../core/html/tree.js';
import type { PlainText } from '../../core/render/verbatim.js';

/** A file to convert, with its limits resolved. */
export interface DocumentSource {
  bytes: Uint8Array;
  charset: string | undefined;
  maxUnpackedBytes: number;
  /** False turns OCR off, even if its packages are installed. */
  ocr?: boolean | undefined;
  /** Records damage that a parser tolerates. `reason` becomes part of `partial`, like `partialReason`. */
  reportDamage?(reason: string): void;
}

/** The metadata that a file declares, before normalization. */
export interface DocumentProperties {
  title?: string | undefined;
  authors?: readonly string[] | undefined;
  published?: string | undefined;
  modified?: string | undefined;
  description?: string | undefined;
  language?: string | undefined;
  /** The number of pages, slides or sheets. */
  pageCount?: number | undefined;
  /** Why some content is omitted, phrased like the `reason` of a `ConversionError`. */
  partialReason?: string | undefined;
  /** `title` and `authors` are never an application's defaults or a byline, so they are not cleaned. */
  isExact?: boolean;
  plainText?: PlainText;
  attachments?: readonly EmbeddedFile[];
}

/** An entry of an archive, or an attachment. */
export interface EmbeddedFile {
  name: string;
  /** The declared type, which is only a hint. */
  mimeType?: string;
  /** The type, if the container determines it. */
  type?: string;
  /** Throws a `ConversionError` if the file is damaged, or decompresses to more than `maxBytes`. */
  read(maxBytes: number): Uint8Array;
}

/** Implemented by each format. Appends the file's content to `body`, or throws a `ConversionError`. */
export interface Converter {
  convert(source: DocumentSource, body: Element): DocumentProperties | Promise<DocumentProperties>;
}

/** Wraps text that one converter passes to another, such as a notebook's Markdown. */
export function toTextSource(text: string): DocumentSource {
  return {
    bytes: new TextEncoder().encode(text),
    charset: 'utf-8',
    maxUnpackedBytes: Number.POSITIVE_INFINITY,
  };
}
