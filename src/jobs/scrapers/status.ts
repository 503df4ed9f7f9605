import { UnhuskError } from '../../core/errors.js';
import type { StatusResult } from '../../core/extract/status/result.js';
import { isSubstituteStatus, STATUS_DESCRIPTIONS } from '../../core/extract/status/result.js';
import { MEDIA_TYPES } from '../../core/media-types.js';
import { detectType } from '../../formats/documents/detect.js';
import type { ResponseHead } from '../../runtime/net/response.js';
import type { SourcePageOptions } from './page.js';
import { createExtraction } from './page.js';
import type { Results } from './record.js';
import { flattenResults } from './record.js';
import type { Problem } from './results.js';

/** Any page matches a selector for its title or language, so fewer matches than this prove nothing. */
const MIN_MATCHED_ELEMENTS = 3;
const NON_HTML_FILE_NAME =
  /\.(?:pdf|epub|docx?|xlsx?|pptx?|od[tsp]|zip|gz|tgz|tar|csv|tsv|json|ris|bib|png|jpe?g|gif|tiff?|webp|svg|mp[34]|mov|avi)$/i;

/** Returns undefined if `content` is not HTML. */
export function classifyPage(
  content: string | Uint8Array,
  options: SourcePageOptions,
  getExtraction = () => createExtraction(content, options),
): StatusResult | undefined {
  if (typeof content !== 'string' && detectType(content, { charset: options.charset }) !== MEDIA_TYPES.html)
    return undefined;
  return getExtraction().classifyStatus();
}

export function describeStatus(url: string, { status, reason }: StatusResult): string {
  return `${url} is ${STATUS_DESCRIPTIONS[status]}${status === 'ok' ? '' : `: ${reason}`}`;
}

/**
 * Throws if `results` come from a wall or an error page instead of the requested page. A page on which the
 * scraper finds what it expects is the right one, such as an abstract above a login form, and gets a warning.
 */
export function checkScrapedPage(url: string, result: StatusResult | undefined, results: Results): Problem[] {
  if (!result || result.status === 'ok' || result.status === 'empty') return [];
  const elements = flattenResults(results);
  const matchedCount = elements.filter(([, values]) => values.length > 0).length;
  const isSubstitute = isSubstituteStatus(result.status);
  const minMatchedCount = isSubstitute ? Math.max(MIN_MATCHED_ELEMENTS, elements.length / 2) : 1;
  if (result.status === 'challenge' || matchedCount < minMatchedCount)
    throw new UnhuskError('unusable_page', describeStatus(url, result));
  return isSubstitute ? [{ level: 'warning', message: describeStatus(url, result) }] : [];
}

/** Throws if the file that starts with `head` is a web page that was served instead of the file `name`. */
export function checkDownload(
  head: Uint8Array,
  name: string,
  { url, mimeType, charset }: ResponseHead,
): void {
  const result = classifyPage(head, { charset });
  if (!result) return;
  // XHTML is also XML.
  const isWrongType =
    NON_HTML_FILE_NAME.test(name) || (/\.xml$/i.test(name) && mimeType === MEDIA_TYPES.html);
  if (isWrongType || isSubstituteStatus(result.status) || result.status === 'paywall')
    throw new UnhuskError('unusable_page', `${name} was not saved, because ${describeStatus(url, result)}`);
}
