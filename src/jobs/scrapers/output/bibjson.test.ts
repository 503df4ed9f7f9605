import { expect, test } from 'vitest';
import { toBibJson } from './bibjson.js';

const createRecord = (values) =>
  toBibJson(
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }])),
    new Date(0),
  );

test('required keys are present even when empty', () => {
  expect(createRecord({ title: [''] })).toEqual({
    type: 'article',
    link: [],
    journal: {},
    sections: {},
    date: {},
    identifier: [],
    log: [{ date: '1970-01-01T00:00:00.000Z', event: expect.stringMatching(/Unhusk \d/) }],
  });
});

test('trims values, unwraps groups, reads aliases, and pairs institutions only when the counts match', () => {
  const record = createRecord({
    title: [' T\n', 'other'],
    authors: ['A', 'B'],
    author_institution: [['X']],
    editor_name: ['E'],
    editor_institution: [['Y']],
    date_published: [['June 3, 2014']],
    journal: ['J'],
    abstract: ['short'],
    abstract_text: ['long'],
    references_html: ['<i>1</i>', '2'],
    supplementary_material: ['https://example.org/s1'],
    license: ['CC BY'],
  });
  expect(record).toEqual({
    ...createRecord({}),
    title: 'T',
    year: '2014',
    author: [{ name: 'A' }, { name: 'B' }],
    editor: [{ name: 'E', institution: 'Y' }],
    date: { published: '2014-06-03' },
    journal: { name: 'J' },
    sections: { abstract: { text: 'long' }, references: [{ html: '<i>1</i>' }, { html: '2' }] },
    link: [{ type: 'supplementary_file', url: 'https://example.org/s1' }],
    license: [{ raw: 'CC BY' }],
  });
});
