import type { ScrapeRecord } from '../record.js';
import type { CslItem } from './csl.js';
import { generateCslItems } from './csl.js';
import type { PersonName } from './person-names.js';

export function* generateRis(records: Iterable<ScrapeRecord>): Generator<string> {
  for (const item of generateCslItems(records)) yield formatReference(item);
}

function formatReference(item: CslItem): string {
  const dateParts = item.issued?.['date-parts'][0].map((part) => String(part).padStart(2, '0'));
  const [firstPage, ...lastPage] = item.page?.split('-') ?? [];
  const valuesByTag = {
    TY: item.type === 'webpage' ? 'ELEC' : 'JOUR',
    ID: item.id,
    AU: item.author?.map(formatName),
    A2: item.editor?.map(formatName),
    TI: item.title,
    T2: item['container-title'],
    PY: dateParts?.[0],
    DA: dateParts && [0, 1, 2, 3].map((index) => dateParts[index]).join('/'),
    VL: item.volume,
    IS: item.issue,
    SP: firstPage,
    EP: lastPage.join('-'),
    PB: item.publisher,
    DO: item.DOI,
    AN: item.PMID,
    SN: item.ISSN,
    UR: item.URL,
    LA: item.language,
    KW: item.keyword?.split(', '),
    AB: item.abstract,
  };
  const lines = Object.entries(valuesByTag).flatMap(([tag, values]) =>
    [values || []].flat().map((value) => `${tag}  - ${value}\r\n`),
  );
  return `${lines.join('')}ER  - \r\n\r\n`;
}

/** By EndNote's convention, a trailing comma marks a name that must not be split. */
function formatName(name: PersonName): string {
  if ('literal' in name) return /\s/.test(name.literal) ? `${name.literal},` : name.literal;
  return [name.family, name.given, name.suffix].filter(Boolean).join(', ');
}
