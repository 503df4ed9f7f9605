import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CLI_PATH } from './cli.js';
import {
  createPage,
  createPageNames,
  createSlowHook,
  createWarc,
  createWorkspace,
  getRowTitles,
  waitForCheckpoint,
} from './runs.js';
import { createRedirect, serveSite } from './site.js';

test('resumes after SIGKILL and SIGINT, and rejects a concurrent run', async () => {
  const names = createPageNames(1200);
  const { run, start, readRows, resolvePath } = createWorkspace({
    'a.warc.gz': createWarc(names),
    'hook.mjs': createSlowHook(4),
  });
  const commandLine = 'a.warc.gz --hook hook.mjs --full -o out.jsonl.gz';
  for (const signal of ['SIGKILL', 'SIGINT']) {
    const child = start(commandLine);
    await waitForCheckpoint(resolvePath('out.jsonl.gz'));
    child.kill('SIGSTOP');
    if (signal === 'SIGKILL') expect((await run(commandLine)).stderr).toContain('Another run is writing');
    child.kill(signal);
    child.kill('SIGCONT');
    expect(await once(child, 'exit')).toEqual(signal === 'SIGINT' ? [130, null] : [null, signal]);
  }
  expect((await run(commandLine)).stderr).toMatch(/1200 documents .* skipped/);
  expect(getRowTitles(readRows('out.jsonl.gz'))).toEqual(names);
});

test('resumes after a partial write', async () => {
  const names = createPageNames(300);
  // The rows are padded, so that the output reaches the file size limit before the state does.
  const { run, readRows, cwd } = createWorkspace({
    'a.warc.gz': createWarc(names),
    'pad.mjs': 'export default () => "x".repeat(10_000);',
  });
  const shellArguments = [
    '-c',
    'ulimit -f 2048; exec "$@"',
    'sh',
    process.execPath,
    CLI_PATH,
    'run',
    'a.warc.gz',
    '--formatter',
    'pad.mjs',
    '-o',
    'out.jsonl',
  ];
  const { status, stderr } = spawnSync('sh', shellArguments, { cwd, encoding: 'utf8' });
  expect({ status, stderr }).toEqual({
    status: 1,
    stderr: expect.stringMatching(/Cannot write .*out.jsonl/),
  });
  expect((await run('a.warc.gz --formatter pad.mjs -o out.jsonl')).stderr).toContain('skipped');
  expect(getRowTitles(readRows())).toEqual(names);
});

test('a later run reprocesses changed inputs, or all inputs with another chain or --full', async () => {
  const files = {
    'in/a.html': createPage('a'),
    'in/b.html': createPage('b'),
    'in/c.html': createPage('c'),
    'in/d.warc': createWarc(['d']),
  };
  const { run, readRows, writeFile, resolvePath } = createWorkspace(files);
  const runAndGetSummary = async (flags = '') =>
    (await run(`in -o out.jsonl.gz${flags}`)).stderr.replace(/.* s: /, '').trim();
  await runAndGetSummary();
  writeFile('in/a.html', createPage('changed'));
  rmSync(resolvePath('in/b.html'));
  expect(await runAndGetSummary(' --delete')).toBe(
    '1 done, 0 failed, 2 skipped; documents no longer in the inputs, removed: 1',
  );
  expect(await runAndGetSummary()).toBe('0 done, 0 failed, 3 skipped');
  expect(getRowTitles(readRows('out.jsonl.gz'))).toEqual(['c', 'd', 'changed']);
  expect(await runAndGetSummary(' --format text')).toBe('3 done, 0 failed');
  expect(await runAndGetSummary(' --format text --full')).toBe('3 done, 0 failed');
  rmSync(resolvePath('out.jsonl.gz'));
  expect(await runAndGetSummary(' --format text')).toBe('3 done, 0 failed');
  expect(getRowTitles(readRows('out.jsonl.gz'))).toEqual(['changed', 'c', 'd']);
});

test('a later run revalidates URLs, and an outage removes no rows', async () => {
  const site = await serveSite({
    '/tagged': ({ headers }) =>
      headers['if-none-match'] ? { status: 304 } : { headers: { etag: '"1"' }, body: createPage('tagged') },
    '/same': createPage('same'),
    '/edited': createPage('draft'),
    '/gone': createPage('gone'),
    '/down': createPage('down'),
  });
  site.routes['/list'] = ['/tagged', '/same', '/edited', '/gone', '/down', '/late'].map(site.url).join('\n');
  const { run, readRows } = createWorkspace();
  const commandLine = `${site.url('/list')} --rate 1000 --retries 0 -o out.jsonl`;
  await run(commandLine);
  Object.assign(site.routes, {
    '/edited': createPage('edited'),
    '/late': createPage('late'),
    '/gone': { status: 410 },
    '/down': { status: 500 },
  });
  expect((await run(commandLine)).stderr).toContain('2 done, 2 failed, 2 skipped');
  const titles = ['down', 'edited', 'http_status', 'late', 'same', 'tagged'];
  expect(getRowTitles(readRows()).sort()).toEqual(titles);
  await site.close();
  await run(commandLine);
  expect(getRowTitles(readRows()).sort()).toEqual(['connection_failed', ...titles]);
});

test('a later run follows a changed redirect, and stores new validators of an unchanged body', async () => {
  const createRoute =
    (name, etag = '"1"') =>
    ({ headers }) =>
      headers['if-none-match'] === etag ? { status: 304 } : { headers: { etag }, body: createPage(name) };
  const site = await serveSite({
    '/latest': createRedirect('/v1'),
    '/v1': createRoute('old'),
    '/v2': createRoute('new'),
  });
  const { run, readRows } = createWorkspace({ 'urls.txt': site.url('/latest') });
  const runAndGetEtag = async () => {
    await run(`urls.txt --allow ${site.host} --rate 1000 -o out.jsonl`);
    return site.requests.at(-1).headers['if-none-match'];
  };
  await runAndGetEtag();
  site.routes['/latest'] = createRedirect('/v2');
  expect(await runAndGetEtag()).toBeUndefined();
  expect(getRowTitles(readRows())).toEqual(['new']);
  site.routes['/v2'] = createRoute('new', '"2"');
  expect([await runAndGetEtag(), await runAndGetEtag()]).toEqual(['"1"', '"2"']);
});

test('does not overwrite a file that it did not write without --overwrite', async () => {
  const { run, readRows, resolvePath } = createWorkspace({
    'a.html': createPage('a'),
    'b.html': createPage('b'),
    'out.jsonl': 'mine',
    'directory/x': '',
  });
  const matchError = (text) => ({ code: 1, stderr: expect.stringContaining(text) });
  expect(await run('a.html --full -o out.jsonl')).toMatchObject(
    matchError('is not the output of an earlier run'),
  );
  expect(await run('a.html -o directory')).toMatchObject(matchError('is not the output of an earlier run'));
  expect(readFileSync(resolvePath('out.jsonl'), 'utf8')).toBe('mine');
  await run('a.html -o out.jsonl --overwrite');
  expect(await run('b.html -o out.jsonl')).toMatchObject(matchError('other inputs'));
  appendFileSync(resolvePath('out.jsonl'), '{"title":"mine"}\n');
  expect(await run('a.html -o out.jsonl')).toMatchObject(matchError('has been changed'));
  expect(getRowTitles(readRows())).toEqual(['a', 'mine']);
});

test('removes duplicates across runs, and restores one when its original is deleted', async () => {
  const { run, readRows, writeFile, resolvePath } = createWorkspace({
    'in/a.html': createPage('x'),
    'in/b.html': createPage('x'),
  });
  const runAndGetSources = async () => {
    await run('in --chain convert:extract:dedupe -o out.jsonl');
    return readRows().map(({ source }) => source);
  };
  expect(await runAndGetSources()).toEqual(['in/a.html']);
  writeFile('in/c.html', createPage('x'));
  expect(await runAndGetSources()).toEqual(['in/a.html']);
  rmSync(resolvePath('in/a.html'));
  expect(await runAndGetSources()).toEqual(['in/b.html']);
});
