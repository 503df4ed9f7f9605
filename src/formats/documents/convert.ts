import { createOptionError } from '../../core/errors.js';
import { decodeTextBytes } from '../../core/html/decode.js';
import { Document } from '../../core/html/tree.js';
import type { TypeHints } from '../../core/media-types.js';
import { MEDIA_TYPES } from '../../core/media-types.js';
import type { PlainText } from '../../core/render/verbatim.js';
import type { Converter, EmbeddedFile } from './converter.js';
import { detectType } from './detect.js';
import { isLlmsFile } from './detect-text.js';
import { END_IS_MISSING, toUnhuskError } from './errors.js';
import type { DocumentMetadata } from './properties.js';
import { normalizeDocumentMetadata, writeHeadMetadata } from './properties.js';
import { detectSourceLanguage } from './source-language.js';

/**
 * Only the parts that are read count, so all of this is text: enough for a sheet of over two million cells.
 */
export const DEFAULT_MAX_UNPACKED_BYTES = 100_000_000;

const DEFAULT_NAME = 'The file';
const MAX_DAMAGE_REASONS = 5;

export interface ConvertOptions extends TypeHints {
  /** The result of `detectType`, if it is already known. */
  type?: string | undefined;
  /**
   * Rejects an Office file or EPUB whose text decompresses to more bytes than this. It also sets the memory limit for a PDF.
   */
  maxUnpackedBytes?: number | undefined;
  /** False turns off OCR for scans and images, even if its packages are installed. */
  ocr?: boolean | undefined;
}

export interface ConvertedDocument extends DocumentMetadata {
  /** The complete content of the file. Its `<head>` also declares the metadata. */
  document: Document;
  /** The media type of the source file. */
  type: string;
  /** The reason why some of the text could not be read, if any. */
  partial?: string;
  /** The text of a plain text file or an `llms.txt`, which Markdown and text output reproduce exactly. */
  plainText?: PlainText;
}

const CONVERTERS = new Map<string, () => Promise<Converter>>([
  [MEDIA_TYPES.pdf, () => import('./pdf/pdf.js')],
  [MEDIA_TYPES.docx, () => import('./docx/docx.js')],
  [MEDIA_TYPES.pptx, () => import('./pptx/pptx.js')],
  [MEDIA_TYPES.xlsx, () => import('./xlsx/xlsx.js')],
  [MEDIA_TYPES.odt, () => import('./odt/odt.js')],
  [MEDIA_TYPES.epub, () => import('./epub.js')],
  ...[
    MEDIA_TYPES.doc,
    MEDIA_TYPES.xls,
    MEDIA_TYPES.xlsb,
    MEDIA_TYPES.ppt,
    MEDIA_TYPES.rtf,
    MEDIA_TYPES.ods,
    MEDIA_TYPES.odp,
  ].map(
    (type) => [type, async () => (await import('./anydoc/anydoc.js')).createAnydocConverter(type)] as const,
  ),
  [MEDIA_TYPES.eml, () => import('./mail/eml.js')],
  [MEDIA_TYPES.mbox, () => import('./mail/mbox.js')],
  [MEDIA_TYPES.msg, () => import('./mail/msg.js')],
  [MEDIA_TYPES.mhtml, () => import('./mail/mhtml.js')],
  [MEDIA_TYPES.ipynb, () => import('./notebook.js')],
  [MEDIA_TYPES.jats, () => import('./jats.js')],
  [MEDIA_TYPES.vtt, () => import('./subtitles.js')],
  [MEDIA_TYPES.srt, () => import('./subtitles.js')],
  [MEDIA_TYPES.ssa, () => import('./subtitles.js')],
  [MEDIA_TYPES.md, () => import('./markdown.js')],
  [MEDIA_TYPES.txt, () => import('./text.js')],
  [MEDIA_TYPES.csv, () => import('./csv.js')],
  [MEDIA_TYPES.json, async () => (await import('./code.js')).createCodeConverter('json')],
  [MEDIA_TYPES.xml, async () => (await import('./code.js')).createCodeConverter('xml')],
]);

/** Read only if the optional OCR packages are installed, so `canConvert` does not promise them. */
const OCR_IMAGE_TYPES = new Set(['image/png', 'image/jpeg']);

/** Whether `convertDocument` supports this media type. False for HTML, which needs no conversion. */
export function canConvert(type: string): boolean {
  return CONVERTERS.has(type);
}

/**
 * Converts a non-HTML file to an HTML document. Throws an `UnhuskError` with the cause if it cannot be read.
 */
export async function convertDocument(
  bytes: Uint8Array,
  options: ConvertOptions = {},
): Promise<ConvertedDocument> {
  const { attachments, ...converted } = await convertWithAttachments(bytes, options);
  if (attachments.length === 0) return converted;
  const names = attachments.map(({ name }) => name).join(', ');
  const omission = `${options.name ?? DEFAULT_NAME} has attachments whose text is omitted (${names}): unhusk run reads them`;
  return { ...converted, partial: [converted.partial ?? [], omission].flat().join('. ') };
}

/** `convertDocument` for a caller that also reads the attachments. */
export async function convertWithAttachments(
  bytes: Uint8Array,
  options: ConvertOptions,
): Promise<ConvertedDocument & { attachments: readonly EmbeddedFile[] }> {
  const {
    name,
    charset,
    type = detectType(bytes, options),
    maxUnpackedBytes = DEFAULT_MAX_UNPACKED_BYTES,
  } = options;
  if (!Number.isSafeInteger(maxUnpackedBytes) || maxUnpackedBytes < 1)
    throw createOptionError(`maxUnpackedBytes must be a positive integer, not ${maxUnpackedBytes}`);
  try {
    const converter = OCR_IMAGE_TYPES.has(type)
      ? (await import('./pdf/ocr/image.js')).createImageConverter(type)
      : await loadConverter(bytes, type, options);
    if (!converter) throw await (await import('./unsupported.js')).diagnoseUnsupportedFile(bytes, type);
    const document = new Document();
    const damageReasons = new Set<string>();
    const properties = await converter.convert(
      {
        bytes,
        charset,
        maxUnpackedBytes,
        ocr: options.ocr,
        reportDamage: (reason) => damageReasons.add(reason),
      },
      document.body,
    );
    const metadata = normalizeDocumentMetadata(properties, document.body);
    writeHeadMetadata(document, metadata);
    const { attachments = [] } = properties;
    const partialReason = [...damageReasons.values().take(MAX_DAMAGE_REASONS), properties.partialReason]
      .filter(Boolean)
      .join('. It ');
    const plainText =
      type === MEDIA_TYPES.md && isLlmsFile(name)
        ? (await import('./text.js')).readPlainText({ bytes, charset }, true)
        : properties.plainText;
    return {
      document,
      type,
      attachments,
      ...metadata,
      ...(plainText && { plainText }),
      ...(partialReason && { partial: `${name ?? DEFAULT_NAME} ${partialReason}` }),
    };
  } catch (error) {
    throw toUnhuskError(error, name ?? DEFAULT_NAME);
  }
}

/** Long enough for a `#!` line. */
const SOURCE_HEAD_BYTES = 256;

async function loadConverter(
  bytes: Uint8Array,
  type: string,
  hints: TypeHints,
): Promise<Converter | undefined> {
  const language =
    type === MEDIA_TYPES.txt &&
    detectSourceLanguage(
      decodeTextBytes(bytes.subarray(0, SOURCE_HEAD_BYTES), hints.charset).trimStart(),
      hints,
    );
  return language ? (await import('./code.js')).createCodeConverter(language) : CONVERTERS.get(type)?.();
}

/** Returns the web page in an MHTML file, for main-content extraction. */
export async function readSavedPage(
  bytes: Uint8Array,
  name = DEFAULT_NAME,
): Promise<{ html: string; url: string | undefined; partial?: string }> {
  const mhtml = await import('./mail/mhtml.js');
  const { isTruncated, ...page } = await mhtml.readWebArchive(bytes).catch((error) => {
    throw toUnhuskError(error, name);
  });
  return isTruncated ? { ...page, partial: `${name} ${END_IS_MISSING}` } : page;
}
