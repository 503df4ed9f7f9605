import { decodeXML } from 'entities/decode';
import { UnhuskError } from '../../core/errors.js';
import { escapeXml } from '../xml/escape.js';
import { getLocalName, XmlReader } from '../xml/reader.js';
import { decodeDocument, findRootElement } from './read/document.js';

const ATTRIBUTE = /(?<=[\s"'])([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))/g;
const DECLARED_ENCODING = /^(<\?xml[^>]{0,100}?encoding\s*=\s*["'])[^"']*/;

export function isOpml(input: string | Uint8Array): boolean {
  return findRootElement(decodeDocument(input))?.name === 'opml';
}

/**
 * Replaces the `xmlUrl` of each outline with the result of `mapUrl`. The source is edited in place, so that
 * folders, comments and each reader's own attributes are preserved. The result declares UTF-8.
 */
export function mapOpmlUrls(input: string | Uint8Array, mapUrl: (url: string) => string): string {
  const xml = decodeDocument(input).trimStart().replace(DECLARED_ENCODING, '$1UTF-8');
  if (!isOpml(xml)) throw new UnhuskError('bad_input', 'The input is not an OPML file');
  const mapAttribute = (attribute: string, name: string, ...values: (string | undefined)[]) => {
    if (name.toLowerCase() !== 'xmlurl') return attribute;
    const url = decodeXML(values[0] ?? values[1] ?? values[2] ?? '').trim();
    const mappedUrl = mapUrl(url);
    return mappedUrl === url ? attribute : `${name}="${escapeXml(mappedUrl)}"`;
  };
  let output = '';
  let copiedOffset = 0;
  let nameEndOffset = 0;
  let isComplete = false;
  const reader: XmlReader = new XmlReader({
    onElementStart() {
      nameEndOffset = reader.endOffset;
    },
    onStartTagEnd(name) {
      if (getLocalName(name).toLowerCase() !== 'outline') return;
      const attributes = xml.slice(nameEndOffset, reader.endOffset);
      output += xml.slice(copiedOffset, nameEndOffset) + attributes.replace(ATTRIBUTE, mapAttribute);
      copiedOffset = reader.endOffset;
    },
    onText() {},
    onElementEnd(name, isImplied) {
      isComplete ||= !isImplied && getLocalName(name).toLowerCase() === 'opml';
    },
  });
  reader.end(xml);
  if (!isComplete)
    throw new UnhuskError('cut_off', 'The OPML file has no closing </opml> tag, so feeds may be missing');
  return output + xml.slice(copiedOffset);
}
