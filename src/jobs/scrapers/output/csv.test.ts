import { parse } from 'csv-parse/sync';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { formatScrapeCsv, toTable } from './csv.js';

const url = 'https://shop.example/';
const toElement = (...value) => ({ value });
const readCsv = (records) => parse(formatScrapeCsv(records), { bom: true, columns: true });
const roundTrip = (text) => readCsv([{ url, results: { cell: toElement(text) } }])[0];

test('each nested record is a row that repeats the levels above it', () => {
  const kettle = {
    name: toElement(' Kettle\n'),
    offer: toElement({ price: toElement(['24.50']) }, { price: toElement(['30', null]) }),
  };
  const results = {
    heading: toElement('Tea', 'Coffee'),
    product: toElement(kettle, { name: toElement('Cup'), offer: toElement() }),
    review: toElement({ text: toElement('Good') }),
    seller: { url: toElement('/about') },
  };
  expect(toTable([{ url, results }])).toEqual({
    columns: ['url', 'heading', 'seller.url', 'product.name', 'product.offer.price', 'review.text'],
    rows: [
      [url, 'Tea; Coffee', '/about', 'Kettle', '24.50', ''],
      [url, 'Tea; Coffee', '/about', 'Kettle', '30', ''],
      [url, 'Tea; Coffee', '/about', 'Cup', '', ''],
      [url, 'Tea; Coffee', '/about', '', '', 'Good'],
    ],
  });
});

test('an article is one row, in which the entries of its authors correspond', () => {
  const createAuthor = (name, ...institutions) => ({
    name: toElement(name),
    institution: toElement(...institutions),
    email: toElement(),
  });
  const author = toElement(createAuthor('A', 'Oslo', 'Lima'), createAuthor('B'), createAuthor('C', 'Pune'));
  expect(readCsv([{ url, results: { title: toElement('Lions'), author } }])).toEqual([
    {
      url,
      title: 'Lions',
      'author.name': 'A; B; C',
      'author.institution': 'Oslo | Lima; ; Pune',
      'author.email': '',
    },
  ]);
  expect(toTable([{ url, results: { author } }]).rows).toHaveLength(3);
});

test('pages with different elements share one header, and an element named url is kept', () => {
  const records = [
    { url, results: { a: toElement('1'), empty: toElement() } },
    { url, results: { url: toElement('x'), '=b': toElement('say "hi",\nnow') } },
  ];
  expect(formatScrapeCsv(records)).toBe(
    `\ufeffurl,a,empty,url (element),'=b\r\n${url},1,,,\r\n${url},,,x,"say ""hi"",\nnow"\r\n`,
  );
  expect(formatScrapeCsv([])).toBe('\ufeffurl\r\n');
});

test.each([
  ...['=1+1', '+44 20', '-2+3', '@SUM(A1)', '＝1', '007', '1234567890123456', '1e5', '(5)', '-007'],
  ...['3-5', '9-2014', '1/2', '1.2.3', '2049-0002', 'SEPT2', 'MARCH1'],
])('%s gets an apostrophe', (text) => {
  expect(roundTrip(text).cell).toBe(`'${text}`);
});

test.each([
  '10.1371/journal.pone.0000001',
  '1932-6203',
  '583-589',
  '2020-03-27',
  '24.50',
  '-3.5',
  '0',
  '0.5',
])('%s is unchanged', (text) => {
  expect(roundTrip(text).cell).toBe(text);
});

test('a cell too long for Excel continues in further columns', () => {
  const parts = ['a'.repeat(32_765), `😀${'b'.repeat(32_764)}`, '=c'];
  expect(roundTrip(parts.join(''))).toEqual({ url, cell: parts[0], 'cell (2)': parts[1], 'cell (3)': "'=c" });
});

test('a continuation column follows its first part', () => {
  const createRecord = (text) => ({ url, results: { a: toElement(text), b: toElement('') } });
  const [row] = readCsv([createRecord('short'), createRecord('long'.repeat(10_000))]);
  expect(Object.keys(row)).toEqual(['url', 'a', 'a (2)', 'b']);
});

test('the module bundles for a browser in under 5 KB', async () => {
  const entryPoints = [`${import.meta.dirname}/csv.ts`];
  const { outputFiles } = await build({ entryPoints, bundle: true, minify: true, write: false });
  expect(outputFiles[0].contents.length).toBeLessThan(5000);
});
