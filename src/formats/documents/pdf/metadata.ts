import { parseHtml } from '../../../core/html/parse.js';
import { findElements, getTextContent } from '../../../core/html/walk.js';
import type { DocumentProperties } from '../converter.js';
import type { OpenPdf } from './read-page.js';

const MAX_XMP_BYTES = 1_000_000;

/** Reads the information dictionary and, for the fields that it lacks, the XMP metadata. */
export function readMetadata({ pdfium, document }: OpenPdf, data: Buffer): DocumentProperties {
  const { api } = pdfium;
  const readInfo = (name: string) =>
    pdfium.withString(name, (key) =>
      pdfium.readString((address, byteCount) => api.FPDF_GetMetaText(document, key, address, byteCount)),
    );
  const xmp = readXmp(data, readInfo('Producer'));
  const readField = (name: string, xmpName: string) => readInfo(name) || (xmp(xmpName)[0] ?? '');
  return {
    title: readField('Title', 'dc:title'),
    authors: (readInfo('Author') || xmp('dc:creator').join(';')).split(';'),
    published: toIsoDate(readField('CreationDate', 'xmp:createdate')),
    modified: toIsoDate(readField('ModDate', 'xmp:modifydate')),
    description: readField('Subject', 'dc:description'),
    language:
      pdfium.readString((address, byteCount) => api.EPDFCatalog_GetLanguage(document, address, byteCount)) ||
      xmp('dc:language')[0],
  };
}

/**
 * Returns a function that reads the values of an XMP property. PDFium does not expose XMP, but it is normally
 * stored uncompressed. Embedded figures have XMP too, so the last packet that names `producer` is used.
 */
function readXmp(data: Buffer, producer: string): (name: string) => string[] {
  for (let end = data.lastIndexOf('</rdf:RDF>'); end > 0;) {
    const start = data.lastIndexOf('<rdf:RDF', end);
    if (start < 0) break;
    const xml = data.toString('utf8', start, Math.min(end, start + MAX_XMP_BYTES));
    if (xml.includes(producer) && /ns\.adobe\.com\/pdf\/|application\/pdf/.test(xml)) {
      const elements = findElements(parseHtml(xml), () => true);
      return (name) =>
        elements.flatMap((element) => {
          if (element.tag !== name) return element.attribute(name) ?? [];
          const items = findElements(element, ({ tag }) => tag === 'rdf:li');
          return (items.length > 0 ? items : [element]).map((item) => getTextContent(item).trim());
        });
    }
    end = data.lastIndexOf('</rdf:RDF>', start);
  }
  return () => [];
}

const PDF_DATE = /^(?:D:)?(\d{4})(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d)?(?:(Z)|([+-]\d\d)'?(\d\d)?)?)?/;

/** Converts a PDF date such as `D:20240103093826+01'00'` to ISO 8601. */
function toIsoDate(date: string): string {
  const [match, year, month, day, hour, minute, second = '00', utc = '', zone, zoneMinute = '00'] =
    PDF_DATE.exec(date) ?? [];
  if (!match) return date;
  const time = hour ? `T${hour}:${minute}:${second}${zone ? `${zone}:${zoneMinute}` : utc}` : '';
  return `${year}-${month}-${day}${time}`;
}
