import type { Element } from '../../core/html/tree.js';
import { findElements, getVisibleText } from '../../core/html/walk.js';
import type { DocumentMetadata } from '../../formats/documents/properties.js';
import type { Preview } from './card.js';
import { createEmptyCard, setCardField } from './card.js';
import { formatByline } from './sources.js';
import { joinExcerpt, MAX_LINE_LENGTH, truncateText } from './text.js';

/** Shorter paragraphs at the top of a document are its letterhead, authors and date. */
const MIN_PARAGRAPH_LENGTH = 80;

export interface DocumentPreview {
  card: Preview;
  pages?: number;
}

export function createDocumentCard(
  metadata: DocumentMetadata,
  body: Element,
  descriptionLength: number,
): DocumentPreview {
  const card = createEmptyCard(undefined);
  const paragraphs = findElements(body, ({ tag }) => tag === 'p' || tag === 'li').map(getVisibleText);
  const firstIndex = Math.max(
    0,
    paragraphs.findIndex((text) => text.length >= MIN_PARAGRAPH_LENGTH),
  );
  const excerpt = joinExcerpt(paragraphs.slice(firstIndex), (text) => text);
  setCardField(card, 'title', truncateText(metadata.title ?? '', MAX_LINE_LENGTH), 'file');
  setCardField(card, 'description', truncateText(metadata.description ?? excerpt, descriptionLength), 'file');
  setCardField(card, 'author', formatByline(metadata.authors), 'file');
  setCardField(card, 'published', metadata.published, 'file');
  setCardField(card, 'modified', metadata.modified, 'file');
  setCardField(card, 'lang', metadata.language, 'file');
  return { card, pages: metadata.pageCount ?? undefined };
}
