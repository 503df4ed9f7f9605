import { formatExplanationText } from '../../core/extract/explain/report.js';
import { decodeHtmlBytes } from '../../core/html/decode.js';
import { parseHtml } from '../../core/html/parse.js';
import { getOuterHtml } from '../../core/html/serialize.js';
import type { ItemPageOptions } from '../../jobs/feeds/page-options.js';
import type { Source } from '../../pipeline/read.js';
import { extractPage } from './pages.js';

export { writeChannel } from '../full-text-rss/channel.js';
export { writeRecord } from '../full-text-rss/record.js';

/** Returns the view of a page that the `debug` parameter selects. */
export async function describePage(input: {
  source: Source;
  view: string;
  options: ItemPageOptions;
}): Promise<string> {
  const { source, view, options } = input;
  if (view === 'rawhtml') return decodeHtmlBytes(source.bytes, source.charset);
  if (view === 'parsedhtml') return getOuterHtml(parseHtml(decodeHtmlBytes(source.bytes, source.charset)));
  const { explanation } = await extractPage({ source, options: { ...options, explain: true } });
  return explanation ? formatExplanationText(explanation) : '';
}
