import type { Document } from '../../../core/html/tree.js';
import { MEDIA_TYPES } from '../../../core/media-types.js';
import type { PlainText } from '../../../core/render/verbatim.js';
import {
  canConvert,
  convertDocument,
  convertWithAttachments,
  DEFAULT_MAX_UNPACKED_BYTES,
  readSavedPage,
} from '../../../formats/documents/convert.js';
import { isUnsupportedTextType } from '../../../formats/documents/detect-structured.js';
import { toUnhuskError } from '../../../formats/documents/errors.js';
import { isContainer, listContainedFiles } from '../../../formats/documents/unpack.js';
import type { DocumentHead, FilterDocument } from '../document.js';
import { removeNoindexRanges } from '../dom/noindex-ranges.js';
import { defineFilter } from '../filter.js';
import { UnpackedParts } from '../unpacking.js';

export const convertFilter = defineFilter({
  description:
    'Converts documents to HTML, and splits archives and emails into their files; fails on other types',
  options: (z) => ({
    maxUnpackedBytes: z.int().positive().optional().describe('maximum decompressed bytes of an archive'),
    ocr: z.boolean().optional().describe('false turns off OCR for scans and images'),
  }),
  setup: (options, { extraction }) => ({
    maxUnpackedBytes: extraction.maxUnpackedBytes ?? options.maxUnpackedBytes ?? DEFAULT_MAX_UNPACKED_BYTES,
    ocr: extraction.ocr ?? options.ocr,
  }),
  accepts: (document) => !document.isHtml,
  async run(input, { maxUnpackedBytes, ocr }, context) {
    context.decompressionBudget ??= { maxBytes: maxUnpackedBytes, remainingBytes: maxUnpackedBytes };
    const options = { ...getConvertOptions(input), maxUnpackedBytes, ocr };
    if (input.type === MEDIA_TYPES.mhtml) {
      const { html, url, partial } = await readSavedPage(input.bytes(), options.name);
      return input.with({ type: MEDIA_TYPES.html, content: html, canonicalUrl: url, fields: { partial } });
    }
    if (isContainer(input.type)) {
      const files = await listContainedFiles(input.bytes(), input.type).catch((error) => {
        throw toUnhuskError(error, options.name);
      });
      // An archive with no file fails below, so that it still gets a row.
      if (files.length > 0) return new UnpackedParts(input, files, context.decompressionBudget);
    }
    const { document, partial, plainText, attachments } = await convertWithAttachments(
      input.bytes(),
      options,
    );
    const converted = {
      type: MEDIA_TYPES.html,
      content: document,
      plainText,
      isAllContent: true,
      fields: { partial },
    };
    return attachments.length > 0
      ? new UnpackedParts(input, attachments, context.decompressionBudget, converted)
      : input.with(converted);
  },
});

function getConvertOptions(input: FilterDocument) {
  const isKnown =
    canConvert(input.type) || isUnsupportedTextType(input.type) || input.type === MEDIA_TYPES.svg;
  const genericType = input.isJson ? MEDIA_TYPES.json : input.isXml ? MEDIA_TYPES.xml : input.type;
  return {
    type: isKnown ? input.type : genericType,
    name: input.part ? input.url : input.source,
    mimeType: input.isOriginal ? input.metadata.first('content-type') : undefined,
    charset: input.charset,
  };
}

/** Whether the type is plain text or Markdown, which external commands and `extract` produce. */
export const isTextOrMarkdown = ({ type }: DocumentHead) =>
  type === MEDIA_TYPES.txt || type === MEDIA_TYPES.md;

/** Parses an HTML document without its `noindex` ranges, or converts a text or Markdown document to an HTML tree. */
export async function toHtmlTree(document: FilterDocument): Promise<Document> {
  return (await toConvertedTree(document)).tree;
}

/** `toHtmlTree`, with the text of a file that is returned verbatim. */
export async function toConvertedTree(
  document: FilterDocument,
): Promise<{ tree: Document; plainText?: PlainText }> {
  if (!document.isHtml) {
    const { document: tree, plainText } = await convertDocument(
      document.bytes(),
      getConvertOptions(document),
    );
    return { tree, plainText };
  }
  const tree = document.tree();
  if (document.hasNoindexRanges) removeNoindexRanges(tree);
  return { tree, plainText: document.plainText };
}
