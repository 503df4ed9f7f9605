import manifest from '../../../../package.json' with { type: 'json' };
import { parseDate } from '../../../core/metadata/dates.js';
import type { Results } from '../record.js';
import { getTextsByName, omitEmptyValues, readPeople } from './fields.js';

export type BibJson = Record<string, unknown>;

const LINK_TYPES = ['fulltext_html', 'fulltext_pdf', 'fulltext_xml', 'supplementary_file'];
const JOURNAL_FIELDS = ['volume', 'issue', 'firstpage', 'lastpage', 'pages'];
const SECTIONS = [
  ...['abstract', 'description', 'introduction', 'methods', 'results', 'discussion', 'conclusion'],
  ...['case_report', 'acknowledgement', 'author_contrib', 'competing_interest'],
];
const LIST_SECTIONS = ['references', 'tables', 'figures'];

/** Converts the results of a scholarly scraper to a bibJSON record. `time` is the date of its `log` entry. */
export function toBibJson(results: Results, time = new Date()): BibJson {
  const getAllTexts = (name: string) => getTextsByName(results, name).filter(Boolean);
  const getFirstText = (name: string): string | undefined => getAllTexts(name)[0];
  const buildRecord = (names: string[], getValue: (name: string) => unknown) =>
    omitEmptyValues(Object.fromEntries(names.map((name) => [name, getValue(name)])));
  const getDate = (kind: string) => parseDate(getFirstText(`date_${kind}`) ?? '');
  const requiredFields = {
    link: LINK_TYPES.flatMap((type) => getAllTexts(type).map((url) => ({ type, url }))),
    journal: omitEmptyValues({
      ...buildRecord(JOURNAL_FIELDS, getFirstText),
      name: getFirstText('journal_name'),
      issn: getFirstText('journal_issn'),
    }),
    sections: {
      ...buildRecord(SECTIONS, (name) =>
        omitEmptyValues({
          text: getFirstText(`${name}_text`) ?? getFirstText(name),
          html: getFirstText(`${name}_html`),
        }),
      ),
      ...buildRecord(LIST_SECTIONS, (name) => getAllTexts(`${name}_html`).map((html) => ({ html }))),
    },
    date: buildRecord(['published', 'submitted', 'accepted'], getDate),
    identifier: ['doi', 'pmid'].flatMap((type) =>
      getAllTexts(type)
        .slice(0, 1)
        .map((id) => ({ type, id })),
    ),
    log: [{ date: time.toISOString(), event: `scraped by Unhusk ${manifest.version}` }],
  };
  const optionalFields = {
    type: 'article',
    title: getFirstText('title'),
    year: getDate('published')?.slice(0, 4),
    ...buildRecord(['author', 'editor', 'reviewer'], (role) => readPeople(results, role)),
    publisher: omitEmptyValues({ name: getFirstText('publisher') }),
    license: getAllTexts('license').map((raw) => ({ raw })),
    copyright: getAllTexts('copyright'),
  };
  return { ...omitEmptyValues(optionalFields), ...requiredFields };
}
