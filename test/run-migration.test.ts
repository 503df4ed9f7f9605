// The fixture holds the output and state that Unhusk 0.3.0 wrote for `page.html -`, with `input.jsonl` on
// standard input. Its four URLs are on loopback, which these runs do not allow, so each fetch fails.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { extract } from 'tar';
import { expect, test } from 'vitest';
import { createWorkspace, getRowTitles } from './runs.js';

const LOCAL_TITLES = ['bad_line', 'file', 'line-1', 'line-2', 'line-3', 'line-4'];
const URL_TITLES = {
  finished: ['edited', 'same', 'slow'],
  interrupted: ['address_refused', 'edited', 'same'],
  'interrupted-update': ['edited-again', 'same', 'slow'],
};

async function openFixture() {
  const workspace = createWorkspace();
  await extract({ file: 'src/jobs/batch/store/fixtures/state-v1.tar.gz', cwd: workspace.cwd });
  const input = readFileSync(workspace.resolvePath('input.jsonl'));
  return { ...workspace, input };
}

test.for(
  Object.keys(URL_TITLES).flatMap((state) =>
    ['out.jsonl', 'out.jsonl.gz', 'out'].map((name) => [state, name]),
  ),
)('migrates the journal of a run that is %s, with output %s', async ([state, name]) => {
  const { run, readRows, resolvePath, input } = await openFixture();
  const output = `${state}/${name}`;
  const { stderr } = await run(`page.html - --format html -o ${output}`, input);
  expect(stderr).toMatch(/10 documents .*: 5 done, 5 failed\n$/);
  const rows = readRows(output);
  expect(getRowTitles(rows).sort()).toEqual(
    [...LOCAL_TITLES, ...URL_TITLES[state], 'address_refused'].sort(),
  );
  const redoneRows = rows.filter(({ content }) => content?.startsWith('<p>'));
  expect(getRowTitles(redoneRows).sort()).toEqual(LOCAL_TITLES.slice(1));
  expect(existsSync(resolvePath(`${output}${name === 'out' ? '/' : ''}.state/journal`))).toBe(false);
});

test('completes the renames of an interrupted journal, and keeps documents that have left the inputs', async () => {
  const { run, readRows, resolvePath, input } = await openFixture();
  const output = resolvePath('finished/out.jsonl');
  renameSync(output, `${output}.state/output.draft`);
  renameSync(`${output}.state/journal`, `${output}.state/journal.next`);
  writeFileSync(output, 'outdated rows\n');
  expect((await run('- -o finished/out.jsonl', input)).stderr).toContain('kept (--delete removes them): 1');
  expect(getRowTitles(readRows('finished/out.jsonl'))).toEqual(expect.arrayContaining(LOCAL_TITLES));
});

test('leaves the journal of a modified or locked output as it is', async () => {
  const { run, resolvePath, writeFile, input } = await openFixture();
  writeFile('finished/out.jsonl', '{"title":"mine"}\n');
  expect((await run('- -o finished/out.jsonl', input)).stderr).toContain('has been changed');
  expect(existsSync(resolvePath('finished/out.jsonl.state/journal'))).toBe(true);
  writeFile('finished/out/.state/lock', String(process.pid));
  expect((await run('- -o finished/out', input)).stderr).toContain(`Process ${process.pid} is writing`);
});
