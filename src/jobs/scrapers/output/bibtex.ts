import type { ScrapeRecord } from '../record.js';
import type { CslItem } from './csl.js';
import { generateCslItems } from './csl.js';
import type { PersonName } from './person-names.js';

const MONTH_MACROS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
/** BibTeX counts `\{` and `\}` as braces, so an unbalanced one would end the field. */
const COMMAND_BY_CHARACTER: Record<string, string> = {
  '\\': 'textbackslash',
  '{': 'textbraceleft',
  '}': 'textbraceright',
  '~': 'textasciitilde',
  '^': 'textasciicircum',
  '<': 'textless',
  '>': 'textgreater',
  '|': 'textbar',
};

export function* generateBibtex(records: Iterable<ScrapeRecord>): Generator<string> {
  for (const item of generateCslItems(records)) yield formatEntry(item);
}

function formatEntry(item: CslItem): string {
  const [year, month] = item.issued?.['date-parts'][0] ?? [];
  const fields = {
    author: item.author?.map(formatName).join(' and '),
    editor: item.editor?.map(formatName).join(' and '),
    title: protectCase(item.title),
    journal: escapeText(item['container-title']),
    year,
    month: MONTH_MACROS[month - 1],
    volume: escapeText(item.volume),
    number: escapeText(item.issue),
    pages: escapeText(item.page).replaceAll('-', '--'),
    publisher: escapeText(item.publisher),
    doi: escapeVerbatim(item.DOI),
    pmid: escapeText(item.PMID),
    issn: escapeText(item.ISSN),
    url: escapeVerbatim(item.URL),
    keywords: escapeText(item.keyword),
    abstract: escapeText(item.abstract),
  };
  const lines = Object.entries(fields).flatMap(([name, value]) =>
    value ? `  ${name} = ${name === 'month' ? value : `{${value}}`},\n` : [],
  );
  return `@${item.type === 'webpage' ? 'misc' : 'article'}{${item.id},\n${lines.join('')}}\n\n`;
}

function escapeText(text = ''): string {
  return text
    .replace(/[\\{}~^<>|#$%&_]/g, (character) =>
      character in COMMAND_BY_CHARACTER ? `{\\${COMMAND_BY_CHARACTER[character]}}` : `\\${character}`,
    )
    .replace(/-(?=-)/g, '-{}');
}

/** Styles typeset `doi` and `url` verbatim, so a TeX escape would become part of the link. */
const escapeVerbatim = (text = '') => text.replace(/[\\{}]/g, encodeURIComponent);

/** Styles lowercase a title after its first letter, except within braces. */
function protectCase(title = ''): string {
  return escapeText(title).replace(/[\p{L}\p{M}\p{N}]+/gu, (word, offset) =>
    /\p{Lu}/u.test(offset === 0 ? word.slice(1) : word) ? `{${word}}` : word,
  );
}

function formatName(name: PersonName): string {
  if ('literal' in name) return `{${escapeText(name.literal)}}`;
  // Outside braces, a comma separates the parts of a name and "and" separates names.
  const formatPart = (part: string) => (/,|\band\b/i.test(part) ? `{${escapeText(part)}}` : escapeText(part));
  if (!name.given) return `{${escapeText(name.family)}}`;
  return [name.family, name.suffix ?? [], name.given].flat().map(formatPart).join(', ');
}
