import { expect, test } from 'vitest';
import { createWorkspace } from '../../../test/runs.js';
import { readUrlList } from './url-list.js';

const URLS = ['https://a.test/x,1', 'https://b.test/'];
const readContent = (content) => readUrlList(createWorkspace({ list: content }).resolvePath('list'));

test.each([
  ['mixed line terminators', `# Comment\r${URLS[0]}\r\n${URLS[1]}\r${URLS[0]}\n`],
  ['a table', `Title,URL\n"One,\ntwo","${URLS[0]}"\nThree,${URLS[1]}\nFour,${URLS[1]}`],
])('returns each URL once from %s', async (_, content) => {
  expect(await readContent(content)).toEqual(URLS);
});

test('rejects a table with an unclosed quote', async () => {
  await expect(readContent(`Title,URL\nOne,${URLS[1]}\n"Two,${URLS[1]}\n`)).rejects.toMatchObject({
    name: 'UnhuskError',
    code: 'damaged',
  });
});
