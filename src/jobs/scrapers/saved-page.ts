import { readFile, stat } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { UnhuskError } from '../../core/errors.js';
import { assertMaxBytes, decodePageSource } from '../../core/extract/input.js';
import { parseHtml } from '../../core/html/parse.js';
import { getBaseUrl } from '../../core/html/urls.js';
import { MEDIA_TYPES } from '../../core/media-types.js';
import { readCanonical } from '../../core/metadata/canonical.js';
import { readMarkup } from '../../core/metadata/markup.js';
import { readSavedPage } from '../../formats/documents/convert.js';
import { detectType } from '../../formats/documents/detect.js';
import { toPageUrl } from '../../pipeline/urls.js';
import { redactCredentials } from '../../runtime/net/errors.js';
import { toFileError } from '../../runtime/storage/files.js';
import { assertPageType } from './job.js';
import type { PageSource } from './sources.js';

/** Written by Chrome, Edge and Internet Explorer, and by the SingleFile extension. */
const SAVED_FROM_COMMENT =
  /<!--\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: )(\S+?)(?:\s|-->)/i;
const MAX_COMMENT_OFFSET = 16_384;
const ARTICLE_URL_TAGS = ['citation_public_url', 'citation_fulltext_html_url', 'citation_abstract_html_url'];

/** Reads an HTML, XML or MHTML file. Its `url` is the one that it declares, or else its `file:` URL. */
export async function readPageFile(path: string, maxBytes?: number): Promise<PageSource> {
  let bytes: Uint8Array;
  try {
    assertMaxBytes((await stat(path)).size, maxBytes);
    bytes = await readFile(path);
  } catch (error) {
    throw toFileError('read', path, error);
  }
  if (bytes.length === 0) throw new UnhuskError('empty_input', `${path} is empty`);
  const type = detectType(bytes, { name: path });
  // A server may give this type to a page, but here it was detected from the bytes.
  if (type === MEDIA_TYPES.bin)
    throw new UnhuskError(
      'not_a_page',
      `Cannot scrape ${path}: it is compressed or binary data, not a web page`,
    );
  const archive = type === MEDIA_TYPES.mhtml ? await readSavedPage(bytes, path) : undefined;
  if (archive?.partial) throw new UnhuskError('damaged_document', archive.partial);
  if (!archive) assertPageType(path, type);
  const url = archive?.url ?? findDeclaredUrl(archive?.html ?? decodePageSource(bytes, { maxBytes }));
  return {
    url: url ? redactCredentials(url) : pathToFileURL(path).href,
    content: archive?.html ?? bytes,
    maxBytes,
  };
}

function findDeclaredUrl(html: string): string | undefined {
  const savedFromUrl = toPageUrl(SAVED_FROM_COMMENT.exec(html.slice(0, MAX_COMMENT_OFFSET))?.[1]);
  if (savedFromUrl) return savedFromUrl;
  const document = parseHtml(html);
  const markup = readMarkup(document);
  const articleUrl = toPageUrl(markup.getMeta(...ARTICLE_URL_TAGS));
  return readCanonical(markup, articleUrl, getBaseUrl(document, articleUrl))?.value;
}
