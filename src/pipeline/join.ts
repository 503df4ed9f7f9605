import { deduplicateOutlinks } from '../core/extract/outlinks.js';
import type { ExtractionResult } from '../core/extract/result.js';
import { containsTitle } from '../core/extract/title-overlap.js';
import { toComparisonKey } from '../core/metadata/text.js';
import type { Block, Content } from '../core/render/content.js';
import { renderContent } from '../core/render/render.js';
import { appendStructuredData } from '../core/structured/join.js';

export const renderText = (blocks: Block[]) => renderContent({ blocks, footnotes: [] }, 'text');

/** Appends `page`, from `pageUrl`, to `article`. Returns false, and appends nothing, if `page` has no new block. */
export function appendPage(article: ExtractionResult, page: ExtractionResult, pageUrl: string): boolean {
  page.content.blocks = withPageUrl(page.content.blocks, pageUrl);
  if (!appendContent(article.content, page.content, article.metadata.title)) return false;
  if (article.comments && page.comments) appendContent(article.comments, page.comments, null);
  if (article.structured && page.structured) appendStructuredData(article.structured, page.structured);
  if (article.outlinks && page.outlinks)
    article.outlinks = deduplicateOutlinks(article.outlinks.concat(page.outlinks));
  article.confidence = Math.min(article.confidence, page.confidence);
  // The byline is often at the end of the last page.
  if (article.metadata.authors.length === 0) article.metadata.authors = page.metadata.authors;
  article.metadata.published ??= page.metadata.published;
  if (article.explanation && page.explanation)
    article.explanation.blocks = article.explanation.blocks.concat(page.explanation.blocks);
  return true;
}

/** Omits repeated blocks at the start and end, which are the site's header and footer. Those between stay. */
function appendContent(content: Content, addition: Content, title: string | null): boolean {
  const getBlockKey = (block: Block) => toComparisonKey(renderText([block])) || JSON.stringify(block);
  const knownKeys = new Set(content.blocks.map(getBlockKey)).add(toComparisonKey(title ?? ''));
  const isNew = addition.blocks.map((block) => !knownKeys.has(getBlockKey(block)));
  if (!isNew.includes(true)) return false;
  const blocks = addition.blocks.slice(isNew.indexOf(true), isNew.lastIndexOf(true) + 1);
  const added = renumberFootnotes({ blocks, footnotes: addition.footnotes }, content.footnotes.length);
  content.blocks = content.blocks.concat(added.blocks);
  content.footnotes = content.footnotes.concat(added.footnotes);
  return true;
}

/** An anchor is valid only on its own page, so each heading and term is given that page's URL. */
function withPageUrl(blocks: Block[], pageUrl: string): Block[] {
  return JSON.parse(JSON.stringify(blocks), (_, value) =>
    value?.type === 'heading' || value?.term ? { ...value, pageUrl } : value,
  );
}

/** Only footnotes and the references to them have a `number`. */
function renumberFootnotes(content: Content, offset: number): Content {
  if (offset === 0 || content.footnotes.length === 0) return content;
  return JSON.parse(JSON.stringify(content), (key, value) => (key === 'number' ? value + offset : value));
}

const MIN_TITLE_WORD_OVERLAP = 0.5;

/** Whether two pages may belong to one article. A later page's title may add "Page 2" or name its section. */
export function mayBeSameArticle(first: ExtractionResult, page: ExtractionResult): boolean {
  const [a, b] = [first.metadata, page.metadata];
  if (a.published && b.published && a.published.slice(0, 10) !== b.published.slice(0, 10)) return false;
  if (!a.title || !b.title || (a.url !== null && a.url === b.url)) return true;
  return containsTitle(b.title, a.title, MIN_TITLE_WORD_OVERLAP);
}
