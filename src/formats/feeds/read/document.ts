import { normalizeEncoding } from '@exodus/bytes/encoding.js';
import { decodeTextBytes } from '../../../core/html/decode.js';

/** Decodes a feed or an OPML file by its BOM, then a known `charset`, then its XML declaration. */
export function decodeDocument(input: string | Uint8Array, charset = ''): string {
  if (typeof input === 'string') return input;
  return decodeTextBytes(input, normalizeEncoding(charset) ?? readDeclaredEncoding(input));
}

const DECLARATION_BYTES = 1024;

function readDeclaredEncoding(bytes: Uint8Array): string | undefined {
  const head = String.fromCharCode(...bytes.subarray(0, DECLARATION_BYTES));
  const label = /<\?xml[^>]*?encoding\s*=\s*["']([\w.:-]+)/i.exec(head)?.[1];
  // A declaration that is readable as ASCII cannot be UTF-16, whatever it declares.
  return label && !/^utf-?16/i.test(label) ? label : undefined;
}

/**
 * Anything before the root element, such as a DOCTYPE or a server warning, is skipped. An HTML page matches
 * with no capture, and so does a comment, which may mention any tag.
 */
const ROOT_TAG_OR_COMMENT =
  /<!--.*?(?:-->|$)|<(?:\w{1,20}:)?(rss|rdf|feed|opml)[\s>]|<(?:!doctype )?(?:html|body)[\s>]/gis;

/** Returns the lower-case name and the offset of the root element of an XML feed or an OPML file. */
export function findRootElement(text: string): { name: string; offset: number } | undefined {
  const match = text.matchAll(ROOT_TAG_OR_COMMENT).find(([markup]) => !markup.startsWith('<!--'));
  return match?.[1] ? { name: match[1].toLowerCase(), offset: match.index } : undefined;
}
