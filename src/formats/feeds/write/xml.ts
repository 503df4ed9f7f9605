import { escapeXml, INVALID_XML_CHARACTERS } from '../../xml/escape.js';

/**
 * Repairs feedsmith's output. It passes control characters through, and pads CDATA sections with whitespace,
 * which would alter an ID or a link that contains an ampersand.
 */
export function repairXml(xml: string): string {
  const cdataSections = /(?<=>)\s*<!\[CDATA\[(.*?)\]\]>\s*/gs;
  return xml.replace(cdataSections, (_, text: string) => escapeXml(text)).replace(INVALID_XML_CHARACTERS, '');
}
