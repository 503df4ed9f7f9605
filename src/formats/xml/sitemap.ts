import { UnhuskError } from '../../core/errors.js';
import type { ByteReader } from '../streams/byte-reader.js';
import { withoutBom } from '../streams/text.js';
import { getLocalName, XmlReader } from './reader.js';

export interface SitemapLocation {
  url: string;
  /** True for an entry of a sitemap index, which references another sitemap. */
  isSitemap: boolean;
}

const hasName = (name: string | undefined, expected: string) =>
  name !== undefined && getLocalName(name).toLowerCase() === expected;
const isRoot = (name: string) => hasName(name, 'urlset') || hasName(name, 'sitemapindex');

/** Yields the locations in a sitemap or sitemap index, excluding image and video locations. */
export async function* readSitemap(reader: ByteReader, source: string): AsyncIterable<SitemapLocation> {
  const locations: SitemapLocation[] = [];
  let text = '';
  let hasOpenedRoot = false;
  let hasClosedRoot = false;
  const parser: XmlReader = new XmlReader({
    onElementStart(name) {
      hasOpenedRoot ||= isRoot(name);
      text = '';
    },
    onText(part) {
      if (hasName(parser.path.at(-1), 'loc')) text += part;
    },
    onElementEnd(name) {
      const { path } = parser;
      const url = text.trim();
      if (hasName(name, 'loc') && path.length === 2 && url)
        locations.push({ url, isSitemap: hasName(path[1], 'sitemap') });
      hasClosedRoot ||= isRoot(name);
    },
  });
  // The sitemap protocol requires UTF-8. `parser.end()` is never called, because it would close the open tags
  // of a truncated file.
  const decoder = new TextDecoder();
  for await (const chunk of (await withoutBom(reader)).readRemaining()) {
    parser.write(decoder.decode(chunk, { stream: true }));
    yield* locations.splice(0);
  }
  if (!hasOpenedRoot) throw new UnhuskError('unsupported_type', `${source} is not an XML sitemap`);
  if (!hasClosedRoot) throw new UnhuskError('cut_off', `${source} is cut off: the sitemap does not end`);
}
