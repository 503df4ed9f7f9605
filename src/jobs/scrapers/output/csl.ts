import { normalizeWhitespace } from '../../../core/html/walk.js';
import { parseDate } from '../../../core/metadata/dates.js';
import { isWebUrl } from '../../../runtime/net/options.js';
import type { Results, ScrapeRecord } from '../record.js';
import { getTextsByName, omitEmptyValues, readPeople } from './fields.js';
import type { PersonName } from './person-names.js';
import { parsePersonName } from './person-names.js';

/** An item of CSL-JSON, from which BibTeX and RIS are also written. Every string is one line of plain text. */
export interface CslItem {
  /** The citation key. */
  id: string;
  type: 'article-journal' | 'webpage';
  title?: string;
  author?: PersonName[];
  editor?: PersonName[];
  /** The year, and the month and day if they are known. */
  issued?: { 'date-parts': [number[]] };
  'container-title'?: string;
  volume?: string;
  issue?: string;
  page?: string;
  publisher?: string;
  DOI?: string;
  PMID?: string;
  ISSN?: string;
  URL?: string;
  language?: string;
  keyword?: string;
  abstract?: string;
}

const LEADING_STOP_WORD = /^(?:(?:an?|the|on|of|in)\s+)+/i;

/** Converts the results of scholarly scrapers to items with distinct keys, such as `smith2020lions`. */
export function* generateCslItems(records: Iterable<ScrapeRecord>): Generator<CslItem> {
  const keyCounts = new Map<string, number>();
  for (const record of records) {
    const fields = readFields(record);
    const key = createKey(fields);
    const count = (keyCounts.get(key) ?? 0) + 1;
    keyCounts.set(key, count);
    // A key itself has no hyphen, so a numbered key cannot equal another.
    yield { id: count === 1 ? key : `${key}-${count}`, ...fields };
  }
}

function readFields({ url, results }: ScrapeRecord): Omit<CslItem, 'id'> {
  const getTexts = (name: string) => getTextsByName(results, name).map(toLine).filter(Boolean);
  const getText = (name: string): string | undefined => getTexts(name)[0];
  const pages = new Set([getText('firstpage') ?? getText('pages') ?? [], getText('lastpage') ?? []].flat());
  const dateParts = parseDateParts(getText('date_published') ?? '');
  const journal = getText('journal_name');
  const doi = /10\.\d{4,}[./]\S+/.exec(getText('doi') ?? '')?.[0];
  return {
    type: journal || doi ? 'article-journal' : 'webpage',
    ...omitEmptyValues({
      title: getText('title'),
      author: readNames(results, 'author'),
      editor: readNames(results, 'editor'),
      issued: dateParts && { 'date-parts': [dateParts] as [number[]] },
      'container-title': journal,
      volume: getText('volume'),
      issue: getText('issue'),
      page: [...pages].join('-').replace(/\s*[-–]+\s*/g, '-'),
      publisher: getText('publisher'),
      DOI: doi,
      PMID: getText('pmid'),
      ISSN: getText('journal_issn'),
      URL: isWebUrl(url) ? url : undefined,
      language: getText('language'),
      keyword: getTexts('keywords').join(', '),
      abstract: getTexts(results.abstract_text ? 'abstract_text' : 'abstract').join(' '),
    }),
  };
}

const toLine = (text: string) => normalizeWhitespace(text.replace(/[\p{Cc}\u2028\u2029]/gu, ' '));

function parseDateParts(text: string): number[] | undefined {
  const date = /^\d{4}(?:[-/]\d\d?)?$/.test(text) ? text : parseDate(text);
  return date?.split(/\D/, 3).map(Number);
}

function readNames(results: Results, role: string): PersonName[] {
  return readPeople(results, role).flatMap(({ name = '', givenName, familyName }) =>
    familyName
      ? { family: toLine(familyName), ...(givenName && { given: toLine(givenName) }) }
      : name.split(';').map(toLine).filter(Boolean).map(parsePersonName),
  );
}

function createKey({ author: [name] = [], issued, title = '' }: Omit<CslItem, 'id'>): string {
  const family = name && ('family' in name ? name.family : getFirstWord(name.literal));
  const key = [family, issued?.['date-parts'][0][0], getFirstWord(title)].join('');
  return (
    key
      .normalize('NFKD')
      .toLowerCase()
      .replace(/[^a-z\d]/g, '') || 'item'
  );
}

const getFirstWord = (text: string) => text.replace(LEADING_STOP_WORD, '').split(/[\s-]/, 1)[0];

export function* generateCslJson(records: Iterable<ScrapeRecord>): Generator<string> {
  let separator = '\n';
  yield '[';
  for (const item of generateCslItems(records)) {
    yield separator + JSON.stringify(item, null, 2).replace(/^/gm, '  ');
    separator = ',\n';
  }
  yield '\n]\n';
}
