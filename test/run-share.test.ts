import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createZip } from './documents.js';
import { createPage, createWorkspace, parseRows } from './runs.js';

const FILES = {
  'share/A.MD': '# Alpha',
  'share/~$locked.docx': 'owner',
  'share/drafts/b.md': '# Beta',
  'share/team/drafts/c.html': createPage('Gamma'),
  'share/team/notes.txt': 'No title here.',
};

test.each([
  ['share', ['Alpha', 'Beta', 'Gamma', 'notes.txt']],
  ['share --include *.md', ['Alpha', 'Beta']],
  ['share --exclude drafts', ['Alpha', 'notes.txt']],
  ['share --include team/ --include *.md --exclude /drafts/* --exclude *.txt', ['Alpha', 'Gamma']],
])('unhusk run %s reads %j', async (commandLine, expected) => {
  const { stdout, code } = await createWorkspace(FILES).run(commandLine);
  expect([code, parseRows(stdout).map(({ title }) => title)]).toEqual([0, expected]);
});

test("a row has its file's name, size and date, and the name stands in for a missing title", async () => {
  const { run, resolvePath } = createWorkspace({
    'notes.txt': 'No title.',
    'old.zip': createZip({ 'a/memo.txt': 'None.' }),
  });
  const modified = '2024-03-05T09:30:00.000Z';
  utimesSync(resolvePath('notes.txt'), new Date(modified), new Date(modified));
  expect(parseRows((await run('notes.txt old.zip')).stdout)).toMatchObject([
    { title: 'notes.txt', file: { name: 'notes.txt', size: 9, modified } },
    { title: 'memo.txt', source: 'old.zip', file: { name: 'a/memo.txt', size: 5 } },
  ]);
});
