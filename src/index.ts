export type { ErrorCode } from './core/errors.js';
export { UnhuskError } from './core/errors.js';
export type { ExplainedBlock, Explanation } from './core/extract/explain/explanation.js';
export { explanationAsHtml } from './core/extract/explain/report.js';
export { extract } from './core/extract/extract.js';
export type { ExtractOptions } from './core/extract/options.js';
export type { Outlink } from './core/extract/outlinks.js';
export type { ChunkedPage, Method, Page } from './core/extract/page.js';
export type { Status } from './core/extract/status/status.js';
export type { Document, Element } from './core/html/tree.js';
export { compileCss } from './core/query/css.js';
export type { Chunk } from './core/render/chunk.js';
export type { Block, Content, Inline } from './core/render/content.js';
export type { OutlineEntry } from './core/render/outline.js';
export type { Format, Formatter } from './core/render/render.js';
export type { PageType } from './core/structured/page-type.js';
export type {
  EventDetails,
  Item,
  Post,
  Product,
  Rating,
  Recipe,
  StructuredData,
} from './core/structured/types.js';
export type { ConvertedDocument, ConvertOptions } from './formats/documents/convert.js';
export { canConvert, convertDocument } from './formats/documents/convert.js';
export { detectType } from './formats/documents/detect.js';
export type { Preview, PreviewField, PreviewFile, PreviewImage, PreviewMedia } from './jobs/preview/card.js';
export type { PreviewHtmlOptions } from './jobs/preview/card-options.js';
export type { Draft, DraftRequest } from './jobs/preview/draft.js';
export { draftPreview } from './jobs/preview/draft.js';
export type { PreviewOptions } from './jobs/preview/options.js';
export { preview, previewHtml } from './jobs/preview/preview.js';
export type { ExtractUrlOptions } from './pipeline/article.js';
export { extractUrl } from './pipeline/article.js';
export { loadLanguageDetector } from './pipeline/language.js';
export type { Source } from './pipeline/read.js';
export { extractSource } from './pipeline/read.js';
export { countTokens } from './pipeline/tokens.js';
export { NetworkError } from './runtime/net/errors.js';
export type { NetworkOptions } from './runtime/net/options.js';
