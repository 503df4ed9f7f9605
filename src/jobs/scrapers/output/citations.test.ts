import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { testIfInstalled } from '../../../../test/programs.js';
import { formatScrapes } from './formats.js';
import { parsePersonName } from './person-names.js';

const toResults = (fields) =>
  Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, { value: [value].flat() }]));
const createRecord = (fields, url = 'https://journal.example/a_b%20{c}') => ({
  url,
  results: toResults(fields),
});
const TITLE = 'The mRNA of Panthera: 5% & $3 #1 a_b';
const ARTICLE = createRecord({
  title: TITLE,
  author: ['Jan van der Berg', 'Müller, Zoë', 'Food and Drug Agency'].map((name) => toResults({ name })),
  date_published: '2020-03-07T10:00:00Z',
  journal_name: 'Cats & Dogs',
  firstpage: '3',
  lastpage: '5',
  doi: 'doi:10.1234/a_b',
  abstract: 'One }\r\nER  - \r\n@book{x, \\input{y} ~--',
});

test.each([
  ['Ada Lovelace', 'Lovelace', 'Ada'],
  ['Lovelace, Ada K.', 'Lovelace', 'Ada K.'],
  ['J. R. R. Tolkien', 'Tolkien', 'J. R. R.'],
  ['MC Thompson', 'Thompson', 'MC'],
  ['Smith JA', 'Smith', 'JA'],
  ['van der Berg J.-P.', 'van der Berg', 'J.-P.'],
  ['DUPONT Jean', 'DUPONT', 'Jean'],
  ['JOHN LEE', 'LEE', 'JOHN'],
  ['Ludwig van Beethoven', 'van Beethoven', 'Ludwig'],
  ['Laura Del Coco', 'Del Coco', 'Laura'],
  ['Van Morrison', 'Morrison', 'Van'],
  ['Ann Lee, PhD', 'Lee', 'Ann'],
  ['Martin L. King, Jr.', 'King', 'Martin L.', 'Jr.'],
  ['King, Jr., Martin', 'King', 'Martin', 'Jr.'],
  ['Henry Ford II', 'Ford', 'Henry', 'II'],
])('%s is split', (text, family, given, suffix?) => {
  expect(parsePersonName(text)).toEqual({ family, given, suffix });
});

test.each(['The ENCODE Project Consortium', 'Bank of England', 'Plato', '山田 太郎', 'A, B, C', ','])(
  '%s is not split',
  (literal) => {
    expect(parsePersonName(literal)).toEqual({ literal });
  },
);

test('BibTeX escapes text, protects capitals and leaves links verbatim', () => {
  expect(formatScrapes([ARTICLE], 'bibtex')).toBe(String.raw`@article{vanderberg2020mrna,
  author = {van der Berg, Jan and Müller, Zoë and {Food and Drug Agency}},
  title = {The {mRNA} of {Panthera}: 5\% \& \$3 \#1 a\_b},
  journal = {Cats \& Dogs},
  year = {2020},
  month = mar,
  pages = {3--5},
  doi = {10.1234/a_b},
  url = {https://journal.example/a_b%20%7Bc%7D},
  abstract = {One {\textbraceright} ER - @book{\textbraceleft}x, {\textbackslash}input{\textbraceleft}y{\textbraceright} {\textasciitilde}-{}-},
}

`);
});

test('CSL-JSON has distinct keys, partial dates and no local path', () => {
  const untitled = createRecord({ date_published: '1999', pages: '7 – 9' }, 'file:///home/a.html');
  const items = JSON.parse(formatScrapes([ARTICLE, ARTICLE, untitled, createRecord({})], 'csl-json'));
  expect(items.map(({ id }) => id)).toEqual(['vanderberg2020mrna', 'vanderberg2020mrna-2', '1999', 'item']);
  expect(items[0]).toMatchObject({
    title: TITLE,
    issued: { 'date-parts': [[2020, 3, 7]] },
    DOI: '10.1234/a_b',
  });
  expect(items[2]).toEqual({ id: '1999', type: 'webpage', issued: { 'date-parts': [[1999]] }, page: '7-9' });
  expect(JSON.parse(formatScrapes([], 'csl-json'))).toEqual([]);
  expect(() => formatScrapes([], 'xml')).toThrow('format must be one of');
});

testIfInstalled('bib2xml', '/dev/null').each([
  ['bibtex', 'bib2xml'],
  ['ris', 'ris2xml'],
])('bibutils reads the %s back', (format, program) => {
  const input = formatScrapes([ARTICLE, ARTICLE], format);
  const mods = spawnSync(program, ['-i', 'utf8', '-nt'], { input, encoding: 'utf8' }).stdout;
  expect(mods.match(/<mods /g)).toHaveLength(2);
  for (const expected of [
    TITLE.replace('&', '&amp;'),
    '"family">Müller<',
    '<start>3<',
    '<end>5<',
    '>10.1234/a_b<',
  ])
    expect(mods).toContain(expected);
});
