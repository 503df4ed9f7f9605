import { createOptionError } from '../../../core/errors.js';
import type { ScrapeFormat } from '../defaults.js';
import type { ScrapeRecord } from '../record.js';
import { generateBibtex } from './bibtex.js';
import { generateCslJson } from './csl.js';
import { generateCsvLines } from './csv.js';
import { generateRis } from './ris.js';

export type ListFormat = Exclude<ScrapeFormat, 'bibjson'>;

interface ListWriter {
  fileName: string;
  mediaType: string;
  /** May iterate over `records` more than once. */
  generate(records: Iterable<ScrapeRecord>): Iterable<string>;
}

export const LIST_WRITERS: Record<ListFormat, ListWriter> = {
  csv: { fileName: 'results.csv', mediaType: 'text/csv', generate: generateCsvLines },
  bibtex: { fileName: 'citations.bib', mediaType: 'application/x-bibtex', generate: generateBibtex },
  ris: { fileName: 'citations.ris', mediaType: 'application/x-research-info-systems', generate: generateRis },
  'csl-json': {
    fileName: 'citations.json',
    mediaType: 'application/vnd.citationstyles.csl+json',
    generate: generateCslJson,
  },
};
export const LIST_FORMATS = Object.keys(LIST_WRITERS) as ListFormat[];

/** Formats the results of any number of pages as the text of one file. */
export function formatScrapes(records: Iterable<ScrapeRecord>, format: ListFormat): string {
  if (!LIST_FORMATS.includes(format))
    throw createOptionError(`format must be one of ${LIST_FORMATS.join(', ')}, not ${format}`);
  return [...LIST_WRITERS[format].generate([...records])].join('');
}
