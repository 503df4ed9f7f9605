import type { Document, Element } from '../../core/html/tree.js';
import { createElement } from '../../core/html/tree.js';
import {
  findElement,
  findElements,
  getNextNode,
  getVisibleText,
  hasClass,
  normalizeWhitespace,
} from '../../core/html/walk.js';
import { parseDate } from '../../core/metadata/dates.js';
import { normalizeLanguageTag } from '../../core/metadata/language.js';
import { readMarkup } from '../../core/metadata/markup.js';
import { cleanAuthor, deduplicateNames } from '../../core/metadata/names.js';
import type { DocumentProperties } from './converter.js';

/** A field that the file does not provide is `null`. */
export interface DocumentMetadata {
  title: string | null;
  authors: string[];
  /** ISO 8601. For most formats, this is the creation date. */
  published: string | null;
  modified: string | null;
  description: string | null;
  language: string | null;
  /** The number of pages, slides or sheets, if the file records it. */
  pageCount: number | null;
}

/** Default values that applications write when the user has set none. */
const DEFAULT_TITLE =
  /^(?:untitled\b.{0,14}|unknown|title|about:blank|(?:powerpoint[ -])?pr[eäé]sentation\s?\d*(?: powerpoint)?|word document|(?:document|slide|book) ?\d*|microsoft \w+ - .*|.*\.(?:docx?|pptx?|xlsx?|odt|pdf|rtf|txt|dvi|tex|indd|qxd))$/i;
const DEFAULT_AUTHOR =
  /^(?:(?:microsoft office |windows )?user|admin(?:istrator)?|owner|unknown|anonymous|author|un-named|python-\w+|openpyxl|apache poi)$/i;
const MAX_TITLE_LENGTH = 300;

/** Normalizes the declared properties. The title falls back to the leading heading. */
export function normalizeDocumentMetadata(properties: DocumentProperties, body: Element): DocumentMetadata {
  const { authors = [], published, modified, description = '', language = '', pageCount } = properties;
  const declaredTitle = normalizeWhitespace(properties.title ?? '');
  const { isExact } = properties;
  const isValidTitle =
    isExact || (declaredTitle.length <= MAX_TITLE_LENGTH && !DEFAULT_TITLE.test(declaredTitle));
  const names = authors.map(normalizeWhitespace).filter(Boolean);
  return {
    title: (isValidTitle && declaredTitle) || findVisibleTitle(body) || null,
    authors: isExact
      ? names
      : deduplicateNames(names.flatMap((name) => (DEFAULT_AUTHOR.test(name) ? [] : cleanAuthor(name)))),
    published: (published && parseDate(published)) || null,
    modified: (modified && parseDate(modified)) || null,
    description: normalizeWhitespace(description) || null,
    language: normalizeLanguageTag(language) ?? null,
    pageCount: pageCount || null,
  };
}

const isTopHeading = ({ tag }: Element) => tag === 'h1';

export const findStyledTitle = (body: Element) =>
  findElement(body, (element) => isTopHeading(element) && hasClass(element, 'title'));

/** The first of several `<h1>` elements is a chapter heading, unless it has the title style. */
function findVisibleTitle(body: Element): string | undefined {
  const leadingHeading = findLeadingHeading(body);
  const heading =
    findStyledTitle(body) ??
    (leadingHeading?.tag === 'h1' && findElements(body, isTopHeading).length === 1
      ? leadingHeading
      : undefined);
  const title = heading && getVisibleText(heading);
  return title && title.length <= MAX_TITLE_LENGTH ? title : undefined;
}

/** Returns the heading that precedes all other text, if any. */
export function findLeadingHeading(body: Element): Element | undefined {
  for (let node = body.firstChild; node; node = getNextNode(node, body)) {
    if (node.type === 'element' && /^h[1-6]$/.test(node.tag)) return node;
    if (node.type === 'text' && !node.isBlank()) break;
  }
  return undefined;
}

/** Writes the metadata to `<head>`, so that it is preserved when the document is serialized as HTML. */
export function writeHeadMetadata({ html, head }: Document, metadata: DocumentMetadata): void {
  const appendMeta = (name: string, content: string | null) => {
    if (content) head.append(createElement('meta', { name, content }));
  };
  if (metadata.language) html.attributes.set('lang', metadata.language);
  head.append(createElement('meta', { charset: 'utf-8' }));
  if (metadata.title) head.append(createElement('title', {}, [metadata.title]));
  for (const author of metadata.authors) appendMeta('author', author);
  appendMeta('description', metadata.description);
  appendMeta('dcterms.issued', metadata.published);
  appendMeta('dcterms.modified', metadata.modified);
}

/** Reads the metadata that `writeHeadMetadata` wrote, including later edits. */
export function readHeadMetadata(document: Document): DocumentMetadata {
  const markup = readMarkup(document);
  return {
    title: normalizeWhitespace(markup.title ?? '') || null,
    authors: markup.getMetaValues('author'),
    published: markup.getMeta('dcterms.issued') ?? null,
    modified: markup.getMeta('dcterms.modified') ?? null,
    description: markup.getMeta('description') ?? null,
    language: markup.language ?? null,
    pageCount: null,
  };
}
