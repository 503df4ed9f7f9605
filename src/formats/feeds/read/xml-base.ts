import { escapeXml } from '../../xml/escape.js';
import { XmlReader } from '../../xml/reader.js';
import { toAbsoluteUrl } from './values.js';

const URL_ATTRIBUTES = ['href', 'url'];
const RSS_HTML_ELEMENTS = ['description', 'content:encoded'];

/**
 * feedsmith reports `xml:base` on the root, an item and Atom's text, and drops it elsewhere. This rewrites each
 * link that has its own `xml:base` as an absolute URL, and starts such HTML in RSS with a `<base>`. It also
 * returns the base URL of an RSS `<channel>`.
 */
export function applyElementBases(
  xml: string,
  url: string | undefined,
): { xml: string; channelBase?: string } {
  if (!xml.includes('xml:base')) return { xml };
  let channelBase: string | undefined;
  const bases = [url];
  let output = '';
  let copiedOffset = 0;
  const replaceRange = (start: number, end: number, replacement: string) => {
    output += xml.slice(copiedOffset, start) + replacement;
    copiedOffset = end;
  };
  let textLink: { start: number; href: string } | undefined;
  const reader: XmlReader = new XmlReader({
    onStartTagEnd(name, { 'xml:base': ownBase, ...attributes }) {
      const base = toAbsoluteUrl(ownBase, bases.at(-1)) ?? bases.at(-1);
      bases.push(base);
      textLink = undefined;
      if (!ownBase || !base) return;
      const end = reader.endOffset + 1;
      const isEmptyTag = xml[end - 2] === '/';
      if (name === 'channel') channelBase = base;
      else if (URL_ATTRIBUTES.some((attribute) => attribute in attributes)) {
        const startTag = `<${name}${serializeAttributes(attributes, base)}${isEmptyTag ? '/' : ''}>`;
        replaceRange(xml.lastIndexOf(`<${name}`, end - 1), end, startTag);
      } else if (name === 'link' && !isEmptyTag) textLink = { start: end, href: '' };
      else if (RSS_HTML_ELEMENTS.includes(name) && reader.path.at(-2) === 'item' && !isEmptyTag)
        replaceRange(end, end, escapeXml(`<base href="${escapeXml(base)}">`));
    },
    onText(text) {
      if (textLink) textLink.href += text;
    },
    onElementEnd(_, isImplied) {
      const base = bases.pop();
      const href = isImplied ? undefined : toAbsoluteUrl(textLink?.href.trim(), base);
      if (textLink && href)
        replaceRange(textLink.start, xml.lastIndexOf('</', reader.endOffset), escapeXml(href));
      textLink = undefined;
    },
  });
  reader.end(xml);
  return { xml: output + xml.slice(copiedOffset), channelBase };
}

function serializeAttributes(attributes: Record<string, string>, base: string): string {
  return Object.entries(attributes)
    .map(([name, value]) => {
      const resolvedValue = URL_ATTRIBUTES.includes(name) ? (toAbsoluteUrl(value, base) ?? '') : value;
      return ` ${name}="${escapeXml(resolvedValue)}"`;
    })
    .join('');
}
