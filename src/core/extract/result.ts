import { UnhuskError } from '../errors.js';
import { deepCopy } from '../json.js';
import type { Metadata } from '../metadata/metadata.js';
import { createEmptyMetadata } from '../metadata/metadata.js';
import { splitIntoChunks } from '../render/chunk.js';
import type { Content } from '../render/content.js';
import { writeFrontMatter } from '../render/front-matter.js';
import { buildOutline } from '../render/outline.js';
import { FORMAT_NAMES, renderContent } from '../render/render.js';
import { selectSection } from '../render/select-section.js';
import { SourceMap } from '../render/source-map.js';
import { renderPosts } from '../structured/post-content.js';
import type { StructuredData } from '../structured/types.js';
import type { ExtractOptions } from './options.js';
import type { Page } from './page.js';

/**
 * An extracted page before formatting. It is plain data, so the pages of a paginated article can be merged.
 */
export interface ExtractionResult
  extends Omit<Page, keyof Metadata | 'content' | 'comments' | 'chunks' | 'outline' | 'structured'> {
  content: Content;
  /** With `allFormats`, for a text file: some formats reproduce its text, and others need its structure. */
  contentByFormat?: Record<string, Content>;
  metadata: Metadata;
  comments?: Content;
  structured?: StructuredData<Content>;
}

/** Returns the content of `result`, or the part of it that `section` names. */
export function selectContent(
  { content, metadata, status }: ExtractionResult,
  { section }: ExtractOptions,
): Content {
  if (section === undefined) return content;
  try {
    return selectSection(content, section, metadata.title);
  } catch (error) {
    if (error instanceof UnhuskError && status !== 'ok') error.message += ` The page's status is ${status}.`;
    throw error;
  }
}

/** Renders an extraction result in `options.format`. */
export function formatPage(result: ExtractionResult, options: ExtractOptions): Page {
  const { content: _, contentByFormat, metadata: fields, comments, structured, ...rest } = result;
  const metadata = options.metadata === false ? { ...createEmptyMetadata(), url: fields.url } : fields;
  const content = selectContent(result, options);
  const { format = 'markdown' } = options;
  const header = options.frontMatter ? writeFrontMatter({ ...metadata }) : '';
  const sourceMap = options.outline || options.chunks ? new SourceMap(content, format, header) : undefined;
  const page: Page = {
    content: sourceMap?.output ?? header + renderContent(content, format),
    ...metadata,
    ...rest,
  };
  if (sourceMap && options.outline) page.outline = buildOutline(content, sourceMap);
  if (options.chunks) page.chunks = splitIntoChunks(content, { ...options.chunks, format }, sourceMap);
  if (options.allFormats) {
    const entries = FORMAT_NAMES.map((name) => {
      const source = contentByFormat
        ? selectContent({ ...result, content: contentByFormat[name] }, options)
        : content;
      return [name, renderContent(source, name)];
    });
    page.formats = Object.fromEntries(entries);
  }
  if (comments) page.comments = renderContent(comments, format);
  if (structured) page.structured = renderPosts(structured, format);
  return deepCopy(page);
}
