import { expect, test } from 'vitest';
import { rankPassages } from './passages.js';

const chunks = [
  {
    headings: ['Files', 'os.getcwd()'],
    anchor: 'os.getcwd',
    content: 'Return the current working directory.',
  },
  { headings: [], anchor: null, content: 'The directory is listed, and the directory is sorted.' },
  { headings: ['東京'], anchor: null, content: 'これはPythonの図書館です。' },
];

test.each([
  ['getcwd', ['[Passage in Files > os.getcwd() (#os.getcwd)]']],
  ['sort directory', ['[Passage]', '[Passage in Files > os.getcwd() (#os.getcwd)]']],
  ['図書館', ['[Passage in 東京]']],
  ['PYTHON', ['[Passage in 東京]']],
  ['?!', []],
])('ranks the passages for %s', async (query, expected) => {
  expect((await rankPassages({ chunks, query })).map((passage) => passage.split('\n')[0])).toEqual(expected);
});
