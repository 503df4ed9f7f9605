import { Stopwatch } from '../core/extract/explain/explanation.js';
import { Extraction } from '../core/extract/extraction.js';
import { getBuiltInModels } from '../core/extract/models.js';
import { includesImages } from '../core/extract/options.js';
import { resolveOutlinks } from '../core/extract/outlinks.js';
import type { ExtractionResult } from '../core/extract/result.js';
import type { Element } from '../core/html/tree.js';
import { findClosest, getNextNode, getVisibleText } from '../core/html/walk.js';
import { detectTextLanguage, needsDetector } from '../core/metadata/language.js';
import { toComparisonKey } from '../core/metadata/text.js';
import { readContent } from '../core/render/read.js';
import { FORMAT_NAMES } from '../core/render/render.js';
import type { PlainText } from '../core/render/verbatim.js';
import { readVerbatim } from '../core/render/verbatim.js';
import { classifyDocument } from '../core/structured/document-type.js';
import type { ConvertedDocument, ConvertOptions } from '../formats/documents/convert.js';
import { convertDocument } from '../formats/documents/convert.js';
import { findLeadingHeading, findStyledTitle } from '../formats/documents/properties.js';
import type { AsyncDetectLanguage } from './language.js';
import { detectLanguageLazily } from './language.js';
import type { ReadOptions } from './options.js';
import { toCoreOptions } from './options.js';

export { readSavedPage } from '../formats/documents/convert.js';

const LANGUAGE_SAMPLE_LENGTH = 2000;

export async function extractDocument(
  bytes: Uint8Array,
  options: ReadOptions & ConvertOptions,
): Promise<ExtractionResult> {
  const stopwatch = options.explain ? new Stopwatch() : undefined;
  const converted = await convertDocument(bytes, options);
  stopwatch?.recordLap('convert');
  return extractConverted(converted, options, stopwatch);
}

/** Takes all of a converted file as content, unless `selector` chooses a part. The tree is modified in place. */
export async function extractConverted(
  { document, type, pageCount, partial, plainText, ...declared }: ConvertedDocument,
  options: ReadOptions,
  stopwatch = options.explain ? new Stopwatch() : undefined,
): Promise<ExtractionResult> {
  const { url, links, detectLanguage = detectLanguageLazily } = options;
  // Site patterns describe a site's pages, not its files.
  const extraction = new Extraction(document, { ...toCoreOptions(options), patterns: false }, { stopwatch });
  const language =
    declared.language ??
    (options.metadata === false ? null : await detectBodyLanguage(document.body, detectLanguage));
  const metadata = { ...declared, language, siteName: null, image: null, url: url ?? null };
  const pageType = classifyDocument(getBuiltInModels().pageType, document.body, metadata.title, url);
  if (options.selector !== undefined)
    return { ...extraction.toResult(), metadata, pageType, ...(partial && { partial }) };

  const titleHeading = [findLeadingHeading(document.body), findStyledTitle(document.body)].find(
    (heading) =>
      heading &&
      metadata.title &&
      toComparisonKey(getVisibleText(heading)) === toComparisonKey(metadata.title),
  );
  titleHeading?.remove();
  const readBody = (format = options.format) =>
    plainText && keepsTextVerbatim(plainText, { ...options, format })
      ? readVerbatim(plainText)
      : readContent(document.body, { baseUrl: url, links, images: includesImages(options) });
  const content = readBody();
  stopwatch?.recordLap('render');
  const status = titleHeading || content.blocks.length > 0 ? 'ok' : 'empty';
  const result: ExtractionResult = { content, metadata, pageType, method: 'document', status, confidence: 1 };
  if (partial) result.partial = partial;
  if (plainText && options.allFormats)
    result.contentByFormat = Object.fromEntries(FORMAT_NAMES.map((name) => [name, readBody(name)]));
  const { linkIndex } = extraction.parsed;
  if (linkIndex) result.outlinks = resolveOutlinks(linkIndex, url, document.body);
  if (options.comments) result.comments = { blocks: [], footnotes: [] };
  if (options.structured) result.structured = { schemaOrg: [] };
  if (stopwatch)
    result.explanation = {
      sources: { content: `all of the ${type}`, pageType: 'model' },
      timings: stopwatch.timings,
      blocks: [],
    };
  return result;
}

/** Other formats, and options that remove a part of the file, need its parsed structure. */
function keepsTextVerbatim(
  { isMarkdown }: PlainText,
  { format = 'markdown', strip, edit, links, images }: ReadOptions,
): boolean {
  if (edit || [strip ?? []].flat().length > 0 || (isMarkdown && (links === false || images === false)))
    return false;
  return format === 'markdown' || format === 'text';
}

async function detectBodyLanguage(body: Element, detect: AsyncDetectLanguage): Promise<string | null> {
  let text = '';
  for (
    let node = body.firstChild;
    node && text.length < LANGUAGE_SAMPLE_LENGTH;
    node = getNextNode(node, body)
  ) {
    if (node.type === 'text' && !findClosest(node, ({ tag }) => tag === 'pre'))
      text += `${node.text.slice(0, LANGUAGE_SAMPLE_LENGTH)} `;
  }
  const sample = text.trim();
  const detected = needsDetector(sample) ? await detect(sample) : undefined;
  return detectTextLanguage(sample, () => detected)?.value ?? null;
}
