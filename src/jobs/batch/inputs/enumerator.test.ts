import { PassThrough } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readDocumentFixture } from '../../../../test/documents.js';
import { createWorkspace } from '../../../../test/runs.js';
import { RowStore } from '../store/store.js';
import { InputEnumerator } from './enumerator.js';
import { InputHistory } from './history.js';

const [A, B] = ['https://a.test/x,1', 'https://b.test/é?a=1;b=2'];

/** Returns the URLs in a file, or the kinds or error codes of its other tasks. */
async function enumerateFile(content, { name = 'input', ...options } = {}) {
  const store = RowStore.fromStream(new PassThrough());
  const enumerator = new InputEnumerator({
    inputs: [createWorkspace({ [name]: content }).resolvePath(name)],
    maxBytes: 1000,
    excluded: [],
    isFinished: () => false,
    store,
    history: new InputHistory(store),
    ...options,
  });
  const results = [];
  for await (const { fetchTask, tasks } of enumerator.enumerateUnits()) {
    results.push(...(fetchTask ? [fetchTask.url] : tasks.map((task) => task.failure?.code ?? task.kind)));
  }
  return results;
}

test.each([
  ['one URL per line', `${A}\n${B}`],
  ['comments, blanks and quotes', `# Mine\r\n\r\n "${A}" \r\n<${B}> # the other\r\n`],
  ['CR line endings', `${A}\r${B}\r`],
  ['a title and a header', `Pages to read\n\nURL\n${A}\n${B}\n`],
  ['UTF-16', Buffer.from(`\ufeff${A}\r\n${B}\r\n`, 'utf16le')],
  ['Windows-1252', Buffer.from(`${A}\r\n${B}\r\n`, 'latin1')],
  ['gzip', gzipSync(`\ufeff${A}\n${B}\n`)],
  ['a table', `Title,Image,URL\n"One,\ntwo",https://i.test/1,"${A}"\n,,\nThree,https://i.test/2,${B}\n`],
  ['a table with semicolons', `sep=;\nExport;\n;\nName;Link\nOne;${A}\nTwo;"${B}"\n`],
  ['tabs and no header', `${A}\t1\n${B}\t2\n`],
  [
    'a sitemap',
    `<?xml version="1.0"?><!-- <x> --><s:urlset><s:url><s:loc> ${A} </s:loc><i:image><i:loc>https://i.test/</i:loc></i:image></s:url><url><loc><![CDATA[${B}]]></loc></url></s:urlset>`,
  ],
  ['JSON Lines', `{"url":"${A}"}\n{"URL":"${B}"}\n`],
])('finds the URLs in %s', async (_, content) => {
  expect(await enumerateFile(content)).toEqual([A, B]);
});

test('an invalid URL is passed through, so that its error names it', async () => {
  expect(await enumerateFile(`a.test/first\n${A}\nb.test/page\n${B}`)).toEqual([
    'a.test/first',
    A,
    'b.test/page',
    B,
  ]);
});

test('text is a document, as is a table with hasChain, unless as overrides the kind', async () => {
  expect(await enumerateFile(`Notes\n\nSee this page:\n${A}\nIt is good.\nSo I say.\n`)).toEqual(['file']);
  const table = 'name,url\nOne,https://a.test/\n';
  expect(await enumerateFile(table, { hasChain: true })).toEqual(['file']);
  expect(await enumerateFile(table, { hasChain: true, as: 'urls' })).toEqual(['https://a.test/']);
  expect(await enumerateFile(A, { as: 'document' })).toEqual(['file']);
});

test.each(['url', 'Title,URL\r\n', 'title\tlink\n\n', 'sep=;\nExport;\nName;Link\n'])(
  'a header with no rows is an empty list: %j',
  async (content) => {
    expect(await enumerateFile(content)).toEqual([]);
    expect(await enumerateFile(content, { as: 'urls' })).toEqual([]);
  },
);

test.each(['name,price\n', 'name,address\nInes,1 High Street\n', 'Contents\nLinks\n', 'a,b\nc,link\n'])(
  'other text with no URL is a document: %j',
  async (content) => expect(await enumerateFile(content)).toEqual(['file']),
);

test('a truncated sitemap yields its complete URLs and an error', async () => {
  expect(await enumerateFile(`<urlset><url><loc>${A}</loc></url><url><loc>https://b`)).toEqual([
    A,
    'cut_off',
  ]);
});

test('a file that does not match the as option yields one error', async () => {
  expect(await enumerateFile(readDocumentFixture('dues.xlsx'), { as: 'urls' })).toEqual(['unsupported_type']);
  expect(await enumerateFile(readDocumentFixture('report.pdf'), { as: 'urls' })).toEqual([
    'unsupported_type',
  ]);
  expect(await enumerateFile('<html><p>Not found', { as: 'sitemap' })).toEqual(['unsupported_type']);
});

test('an empty file is an error', async () => {
  expect(await enumerateFile('')).toEqual(['empty_input']);
});

test('an oversized line fails without affecting other lines', async () => {
  const lines = ['a', 'x'.repeat(2500), 'b'].map((html) => JSON.stringify({ html }));
  expect(await enumerateFile(lines.join('\n'), { name: 'a.jsonl' })).toEqual(['line', 'too_large', 'line']);
});
