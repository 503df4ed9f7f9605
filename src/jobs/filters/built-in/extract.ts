import { validateExtractOptions } from '../../../core/extract/options.js';
import type { ExtractionResult } from '../../../core/extract/result.js';
import { formatPage, selectContent } from '../../../core/extract/result.js';
import { MEDIA_TYPES } from '../../../core/media-types.js';
import type { Format } from '../../../core/render/render.js';
import { readHeadMetadata } from '../../../formats/documents/properties.js';
import { extractConverted } from '../../../pipeline/document.js';
import { createContentSchemas } from '../../../pipeline/option-schema.js';
import type { ReadOptions } from '../../../pipeline/options.js';
import { toCoreOptions } from '../../../pipeline/options.js';
import type { PendingRead, ReadRequest } from '../../../pipeline/read.js';
import { isComplete, readHtml } from '../../../pipeline/read.js';
import type { FilterDocument } from '../document.js';
import { defineFilter } from '../filter.js';
import { Suspension } from '../suspension.js';
import { isTextOrMarkdown, toConvertedTree, toHtmlTree } from './convert.js';

export const extractFilter = defineFilter({
  description: "Replaces HTML, Markdown or text with its main content, and adds the page's fields",
  options: (z) => createContentSchemas(z),
  setup(filterOptions, { extraction }): ReadOptions {
    const overrides = Object.entries(extraction).filter(([, value]) => value !== undefined);
    const options = { ...filterOptions, ...Object.fromEntries(overrides) };
    validateExtractOptions(options);
    return options;
  },
  // A document with a `method` field has already been extracted.
  accepts: (document) =>
    (document.isHtml || isTextOrMarkdown(document)) && document.fields.method === undefined,
  async run(document, chainOptions, context) {
    const options = { ...chainOptions, ...context.options, url: document.address };
    // Each source of options is valid alone, but `frontMatter` may still conflict with `format` or `metadata`.
    if (options.frontMatter) validateExtractOptions(toCoreOptions(options));
    if (context.result) return withResult(document, context.result, options);
    // The links of a page do not apply to the parts that it was split into.
    const request = (document.part === undefined && context.request) || {};
    const read = await readDocument(document, request, options);
    return 'result' in read && isComplete(read, request)
      ? withResult(document, read.result, options)
      : new Suspension(read);
  },
});

async function readDocument(
  document: FilterDocument,
  request: ReadRequest,
  options: ReadOptions,
): Promise<PendingRead> {
  if (document.isHtml && !document.isAllContent)
    return readHtml(
      document.isParsed || document.hasNoindexRanges ? await toHtmlTree(document) : document.text(),
      request,
      options,
    );
  // The metadata is read from the head now, as DOM filters may have changed it since conversion.
  const { tree, plainText } = await toConvertedTree(document);
  return {
    result: await extractConverted(
      { ...readHeadMetadata(tree), document: tree, plainText, type: MEDIA_TYPES.html },
      options,
    ),
  };
}

function withResult(
  document: FilterDocument,
  result: ExtractionResult,
  options: ReadOptions,
): FilterDocument {
  const { content, url, ...fields } = formatPage(result, toCoreOptions(options));
  const { format = 'markdown' } = options;
  return document.with({
    type: toMediaType(format),
    content,
    rendering: { content: selectContent(result, toCoreOptions(options)), format },
    fields,
    canonicalUrl: url ?? undefined,
    isAllContent: true,
  });
}

const toMediaType = (format: Format) =>
  format === 'markdown' ? MEDIA_TYPES.md : format === 'html' ? MEDIA_TYPES.html : MEDIA_TYPES.txt;
