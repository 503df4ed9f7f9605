import type { Element } from '../../html/tree.js';
import { resolveUrl } from '../../html/urls.js';
import type { ContentReader } from '../reader.js';
import { readShortText } from '../traversal.js';

/** Symbols that label heading permalinks and footnote backlinks. */
const LINK_SYMBOL = /^(?:[#¶§🔗⚓∞↩↵↑⤴^\u200b\ue000-\uf8ff]|\ufe0e|\ufe0f)+ ?\d?$/u;
const PERMALINK_WORDS =
  /^\[? ?(?:edit|permalink|anchor|link|copy link|(?:direct |permanent )?link to .*) ?\]?$/i;
const MAX_LABEL_LENGTH = 80;

export function readLink(element: Element, reader: ContentReader): void {
  const href = element.attribute('href');
  if (href === undefined) {
    reader.readChildren(element);
    return;
  }
  const hasFragment = href.includes('#');
  if (hasFragment && reader.footnotes.addLinkReference(element)) return;
  if ((hasFragment || reader.heading) && isBoilerplateLink(element, reader)) return;

  // A heading's link to itself has no useful destination, and neither has a script-handled link to `#`.
  const hasDestination =
    reader.includesLinks && href !== '' && href !== '#' && !(reader.heading && href[0] === '#');
  const url = hasDestination && resolveUrl(href, reader.baseUrl);
  reader.flow.startLink(href);
  if (url) reader.readWithMark(element, { type: 'link', url, spanCount: 0 });
  else reader.readChildren(element);
  reader.flow.endLink(href);
}

function isBoilerplateLink(link: Element, reader: ContentReader): boolean {
  const label = readShortText(link, MAX_LABEL_LENGTH);
  if (!label) return false;
  if (LINK_SYMBOL.test(label) && !/^[#§] ?\d/.test(label)) return true;
  if (reader.footnotes.isBacklink(link, label)) return true;
  const { heading } = reader;
  return (
    heading !== undefined && PERMALINK_WORDS.test(label) && readShortText(heading, label.length) === undefined
  );
}

/** Whether a `span` in a heading is a bracketed edit link or a permalink symbol. */
export function isHeadingControl(span: Element): boolean {
  const label = readShortText(span, MAX_LABEL_LENGTH) ?? '';
  return (
    /^\[ ?edit\b.*\]$/i.test(label) || (LINK_SYMBOL.test(label) && /anchor|link|hash/.test(span.className))
  );
}
