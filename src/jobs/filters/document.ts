import type { Document } from '../../core/html/tree.js';
import { detectTypeBySignature, MEDIA_TYPES, stripMediaTypeParameters } from '../../core/media-types.js';
import type { PlainText } from '../../core/render/verbatim.js';
import { detectType } from '../../formats/documents/detect.js';
import type { ContentValue, Rendering } from './content.js';
import { FilterContent, NotTextError } from './content.js';
import type { MetadataValues } from './metadata.js';
import { Metadata } from './metadata.js';

/** An unprocessed file or HTTP response. */
export interface Input {
  bytes: Uint8Array;
  /** Identifies the input in rows and messages: a path, a URL or a position in an archive. */
  source: string;
  url?: string | URL;
  mimeType?: string;
  /** The media type, if known for certain. It overrides detection from the bytes. */
  type?: string;
  charset?: string;
  /** Usually the response's headers. */
  metadata?: MetadataValues;
}

/** Row fields other than content and metadata, such as `title`. Values must be JSON-serializable. */
export type RowFields = Readonly<Record<string, unknown>>;

export interface Changes {
  url?: string;
  /** The URL that the page declares for itself. A `url` set by a filter takes precedence. */
  canonicalUrl?: string;
  type?: string;
  content?: ContentValue;
  /** The encoding of `content`, if that is bytes. */
  charset?: string;
  /** The source blocks and format of `content`, if that is extracted. */
  rendering?: Rendering;
  /** The text file that `content` was converted from. */
  plainText?: PlainText;
  /** Replaces the values of these names. `undefined` removes a name. */
  metadata?: MetadataValues;
  /** Replaces these fields. `undefined` removes one. */
  fields?: RowFields;
  isAllContent?: boolean;
  hasNoindexRanges?: boolean;
}

/** A document without access to its content, as passed to `accepts`. */
export type DocumentHead = Omit<
  FilterDocument,
  'text' | 'bytes' | 'tree' | 'rendering' | 'plainText' | 'with' | 'split'
>;

interface DocumentState
  extends Pick<FilterDocument, 'source' | 'url' | 'part' | 'type' | 'metadata' | 'fields'> {
  readonly content: FilterContent;
  readonly isAllContent: boolean;
  readonly hasNoindexRanges: boolean;
  readonly isOriginal: boolean;
  readonly isRenamed: boolean;
}

const XHTML = 'application/xhtml+xml';
const SECRET_HEADERS = { 'set-cookie': undefined, 'set-cookie2': undefined };

/** The immutable value passed between filters. `with` and `split` return copies. */
export class FilterDocument {
  /** The `source` of the original input. */
  readonly source: string;
  /** The document's URL, or its `source` if it has none. */
  readonly url: string;
  /** The part number in each split that produced the document, as in `2.1`. */
  readonly part: string | undefined;
  /** The current media type, without parameters. */
  readonly type: string;
  readonly metadata: Metadata;
  readonly fields: RowFields;
  /** Whether the document has no boilerplate, so that extraction keeps all of it. */
  readonly isAllContent: boolean;
  /** Whether the `noindex` filter has marked elements, which `extract` and `chunk` omit. */
  readonly hasNoindexRanges: boolean;
  /** Whether the content is still that of the input. */
  readonly isOriginal: boolean;
  /** Whether a filter has set `url`. */
  readonly isRenamed: boolean;
  readonly #content: FilterContent;

  private constructor(state: DocumentState) {
    this.source = state.source;
    this.url = state.url;
    this.part = state.part;
    this.type = state.type;
    this.metadata = state.metadata;
    this.fields = Object.freeze(state.fields);
    this.isAllContent = state.isAllContent;
    this.hasNoindexRanges = state.hasNoindexRanges;
    this.isOriginal = state.isOriginal;
    this.isRenamed = state.isRenamed;
    this.#content = state.content;
    Object.freeze(this);
  }

  static fromInput(input: Input): FilterDocument {
    const { bytes, source, mimeType, type, charset, metadata = {} } = input;
    const url = input.url?.toString() ?? source;
    const initialMetadata = new Metadata()
      .with({ 'content-type': mimeType })
      .with(metadata)
      .with(SECRET_HEADERS);
    return new FilterDocument({
      source,
      url,
      part: undefined,
      type: type ?? resolveMediaType(bytes, getDocumentFileName(source, url), mimeType, charset),
      metadata: initialMetadata,
      fields: {},
      content: new FilterContent(bytes, charset),
      isAllContent: false,
      hasNoindexRanges: false,
      isOriginal: true,
      isRenamed: false,
    });
  }

  /** The `url`, or undefined if that is only a file path. */
  get address(): string | undefined {
    return /^[a-z][\w+.-]+:/i.test(this.url) && URL.canParse(this.url) ? this.url : undefined;
  }

  /** The encoding of `bytes()`, if it is known. */
  get charset(): string | undefined {
    return this.#content.charset;
  }

  get isHtml(): boolean {
    return this.type === MEDIA_TYPES.html || this.type === XHTML;
  }

  get isXml(): boolean {
    return /[/+]xml$/.test(this.type);
  }

  get isJson(): boolean {
    return /[/+]json$/.test(this.type);
  }

  /** Set while the content is the unmodified output of `extract`. */
  get rendering(): Rendering | undefined {
    return this.#content.rendering;
  }

  /** Set while the content is the unmodified conversion of a text file. */
  get plainText(): PlainText | undefined {
    return this.#content.plainText;
  }

  /** Whether the content is stored as a tree, in which case `tree()` does not parse. */
  get isParsed(): boolean {
    return this.#content.isTree;
  }

  bytes(): Uint8Array {
    return this.#content.bytes();
  }

  /** Decodes the content. Throws if it is binary, which makes the calling filter skip the document. */
  text(): string {
    const text = this.#content.text(this.isHtml || this.isXml);
    // A PDF may begin with a kilobyte of plain ASCII.
    if (this.type === MEDIA_TYPES.pdf && detectTypeBySignature(text)) throw new NotTextError();
    return text;
  }

  /** Returns a copy of the content as an HTML tree, which the caller may edit and pass to `with`. */
  tree(): Document {
    return this.#content.tree();
  }

  with(changes: Changes): FilterDocument {
    return new FilterDocument(this.#applyChanges(changes));
  }

  /**
   * Lazily yields one part per item. A part's `parent` metadata is this document's URL, and its own URL
   * defaults to `<url>#<n>`.
   */
  *split<Item>(
    items: Iterable<Item>,
    getChanges: (item: Item, partNumber: number) => Changes,
  ): Iterable<FilterDocument> {
    // Appending a part number to a file path does not make it a URL.
    const hasUrl = this.isRenamed || this.address !== undefined;
    let partNumber = 0;
    for (const item of items) {
      const changes = getChanges(item, ++partNumber);
      const { url = `${this.url}#${partNumber}`, metadata } = changes;
      const state = this.#applyChanges({ ...changes, url, metadata: { ...metadata, parent: this.url } });
      const part = this.part ? `${this.part}.${partNumber}` : String(partNumber);
      yield new FilterDocument({ ...state, part, isRenamed: hasUrl || changes.url !== undefined });
    }
  }

  #applyChanges(changes: Changes): DocumentState {
    const { url, canonicalUrl, type, content, charset, rendering, metadata, fields, isAllContent } = changes;
    return {
      source: this.source,
      part: this.part,
      url: String(url ?? (this.isRenamed ? this.url : (canonicalUrl ?? this.url))),
      type: type === undefined ? this.type : stripMediaTypeParameters(type),
      metadata: metadata ? this.metadata.with(metadata) : this.metadata,
      fields: fields ? omitUndefined({ ...this.fields, ...fields }) : this.fields,
      content:
        content === undefined
          ? this.#content
          : new FilterContent(content, charset, rendering, changes.plainText),
      isAllContent: isAllContent ?? this.isAllContent,
      hasNoindexRanges: changes.hasNoindexRanges ?? this.hasNoindexRanges,
      isOriginal: this.isOriginal && content === undefined,
      isRenamed: this.isRenamed || url !== undefined,
    };
  }
}

const omitUndefined = (fields: RowFields) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));

/**
 * Returns the name to read the extension from: `source` if it is a file name with an extension, otherwise the
 * path of `url`.
 */
export function getDocumentFileName(source: string, url: string): string {
  const name = /\.\w+$/.test(source) && !source.includes('://') ? source : url;
  const path = name.includes('://') ? (URL.parse(name)?.pathname ?? name) : name;
  // The content has already been decompressed.
  return path.replace(/\.gz$/i, '');
}

/** Detects the type from `bytes`. The declared `mimeType` only refines an ambiguous result. */
function resolveMediaType(bytes: Uint8Array, name: string, mimeType?: string, charset?: string): string {
  const type = detectType(bytes, { name, mimeType, charset });
  const declared = stripMediaTypeParameters(mimeType ?? '');
  if (type === MEDIA_TYPES.html && declared === XHTML) return XHTML;
  return type === MEDIA_TYPES.bin && /^(?:audio|font|image|video)\/(?!svg)/.test(declared) ? declared : type;
}
