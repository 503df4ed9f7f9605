import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { expect, test } from 'vitest';
import { createPage, createSitemap, createWorkspace, getRowTitles, UNUSABLE_PAGES } from './runs.js';
import { serveSite } from './site.js';

const FLAGS = '--rate 1000 --retries 0 -o out.jsonl';
const posixTest = test.skipIf(process.platform === 'win32');

test('a sitemap that returns a maintenance page loses no rows, and is read again afterwards', async () => {
  const site = await serveSite({
    '/map': createPage('Back soon'),
    '*': ({ path }) => createPage(path.slice(1)),
  });
  const { run, readRows } = createWorkspace();
  const runWithSitemap = async (response, flags = '') => {
    site.routes['/map'] = response;
    const result = await run(`${site.url('/map')} ${FLAGS}${flags}`);
    return { ...result, titles: getRowTitles(readRows()).sort() };
  };
  await runWithSitemap(createPage('Back soon'));
  expect((await runWithSitemap(createSitemap(['/a', '/b'].map(site.url)))).titles).toEqual(['a', 'b']);
  expect(await runWithSitemap(createPage('Back soon'), ' --delete')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('could not be read, so no rows were removed'),
    titles: ['a', 'b', 'unsupported_type'],
  });
  expect((await runWithSitemap(createSitemap(['/b', '/c'].map(site.url)), ' --delete')).titles).toEqual([
    'b',
    'c',
  ]);
});

test('an item that leaves a feed keeps its row', async () => {
  const site = await serveSite({ '*': ({ path }) => createPage(path.slice(1)) });
  const { run, readRows } = createWorkspace();
  const runWithItem = (path) => {
    site.routes['/feed'] = `<rss><channel><item><link>${site.url(path)}</link></item></channel></rss>`;
    return run(`${site.url('/feed')} ${FLAGS}`);
  };
  await runWithItem('/old');
  expect(await runWithItem('/new')).toMatchObject({ code: 0, stderr: expect.stringMatching(/kept .*: 1\n/) });
  expect(getRowTitles(readRows())).toEqual(['old', 'new']);
});

test.for(['in/a in/b', 'in'])('--delete refuses while a directory of "%s" is empty', async (inputs) => {
  const { run, readRows, resolvePath } = createWorkspace({
    'in/a/1.html': createPage('a'),
    'in/b/1.html': createPage('b'),
  });
  await run(`${inputs} ${FLAGS}`);
  // Unmounting a disk reveals another directory, which is empty.
  renameSync(resolvePath('in/b'), resolvePath('disk'));
  mkdirSync(resolvePath('in/b'));
  expect(await run(`${inputs} ${FLAGS}`)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('b has no entries'),
  });
  expect((await run(`${inputs} ${FLAGS} --delete`)).code).toBe(1);
  expect(getRowTitles(readRows())).toEqual(['a', 'b']);
  rmSync(resolvePath('in/b'), { recursive: true });
  await run(`${inputs.split(' ')[0]} ${FLAGS} --delete`);
  expect(getRowTitles(readRows())).toEqual(['a']);
});

test('--delete removes the rows of a subdirectory whose files were deleted, but not those of an input', async () => {
  const { run, readRows, resolvePath } = createWorkspace({
    'in/a.html': createPage('a'),
    'in/b/c/1.html': createPage('c'),
    'other/1.html': createPage('other'),
  });
  await run(`in other ${FLAGS}`);
  rmSync(resolvePath('in/b/c/1.html'));
  expect((await run(`in other ${FLAGS} --delete`)).code).toBe(0);
  rmSync(resolvePath('other/1.html'));
  expect((await run(`in other ${FLAGS} --delete`)).stderr).toContain('other has no entries');
  expect(getRowTitles(readRows())).toEqual(['a', 'other']);
});

test('a run without documents fails, and keeps the existing rows', async () => {
  const { run, readRows, resolvePath } = createWorkspace({ 'in/a.html': createPage('a') });
  await run(`in ${FLAGS}`);
  rmSync(resolvePath('in/a.html'));
  expect((await run(`in ${FLAGS}`)).code).toBe(1);
  expect(getRowTitles(readRows())).toEqual(['a']);
});

test('no wall or error replaces a good row, even with new options, and the row is redone later', async () => {
  const names = Object.keys(UNUSABLE_PAGES);
  const site = await serveSite({ '*': createPage('good') });
  const { run, readRows } = createWorkspace({ list: names.map((name) => site.url(`/${name}`)).join('\n') });
  const commandLine = `list --allow ${site.host} ${FLAGS}`;
  await run(commandLine);
  const goodRows = readRows();
  for (const name of names) site.routes[`/${name}`] = UNUSABLE_PAGES[name];
  const { code, stderr } = await run(`${commandLine} --format html --delete`);
  expect([code, stderr.match(/previous rows are kept/g).length]).toEqual([1, names.length]);
  expect(readRows()).toEqual(goodRows);
  for (const name of names) delete site.routes[`/${name}`];
  await run(`${commandLine} --format html`);
  expect(readRows().map(({ content }) => content.slice(0, 3))).toEqual(names.map(() => '<p>'));
});

test.for(['out.jsonl', 'out'])('records are matched across edits of their file, in %s', async (output) => {
  const toLines = (lines) => lines.map(([id, html]) => JSON.stringify({ id, html })).join('\n');
  const toRecords = (names) => names.map((name) => [name[0], createPage(name)]);
  const { run, readRows, writeFile } = createWorkspace({
    'in.jsonl': toLines(toRecords(['a', 'b', 'c', 'd', 'd'])),
  });
  await run(`in.jsonl -o ${output}`);
  writeFile('in.jsonl', toLines([...toRecords(['e', 'd', 'b2', 'd']), ['c', UNUSABLE_PAGES.challenge]]));
  await run(`in.jsonl -o ${output}`);
  expect(getRowTitles(readRows(output)).sort()).toEqual(['a', 'b2', 'c', 'd', 'd', 'e']);
  await run(`in.jsonl -o ${output} --delete`);
  expect(getRowTitles(readRows(output)).sort()).toEqual(['b2', 'c', 'd', 'd', 'e']);
});

test.for(['document', 'jsonl', 'warc'])('a wrong --as %s does not affect the next run', async (kind) => {
  const site = await serveSite({ '/a': createPage('a') });
  site.routes['/list'] = { headers: { etag: '"1"', 'content-type': 'text/plain' }, body: site.url('/a') };
  const { run, readRows } = createWorkspace({ list: site.url('/a') });
  await run(`list ${site.url('/list')} --as ${kind} ${FLAGS}`);
  await run(`list ${site.url('/list')} ${FLAGS}`);
  expect(getRowTitles(readRows())).toEqual(['a']);
});

test('a page on the command line is revalidated, and a 404 replaces its row', async () => {
  const site = await serveSite({
    '/a': ({ headers }) =>
      headers['if-none-match'] ? { status: 304 } : { headers: { etag: '"1"' }, body: createPage('a') },
  });
  const { run, readRows } = createWorkspace();
  const runAgain = () => run(`${site.url('/a')} --no-robots ${FLAGS}`);
  await runAgain();
  expect((await runAgain()).stderr).toContain('0 done, 0 failed, 1 skipped');
  expect(site.requests).toHaveLength(2);
  site.routes['/a'] = { status: 404 };
  await runAgain();
  expect(getRowTitles(readRows())).toEqual(['http_status']);
});

posixTest('an update keeps the mode of the output, and a symbolic link to it', async () => {
  const { run, readRows, resolvePath, writeFile } = createWorkspace({
    'a.html': createPage('a'),
    'data/real.jsonl': '',
  });
  symlinkSync('data/real.jsonl', resolvePath('out.jsonl'));
  const runBoth = () => Promise.all(['out.jsonl', 'rows'].map((output) => run(`a.html -o ${output}`)));
  await runBoth();
  const rowFile = readdirSync(resolvePath('rows')).find((name) => name.endsWith('.json'));
  const paths = ['data/real.jsonl', `rows/${rowFile}`].map(resolvePath);
  for (const path of paths) chmodSync(path, 0o600);
  writeFile('a.html', createPage('edited'));
  await runBoth();
  expect(lstatSync(resolvePath('out.jsonl')).isSymbolicLink()).toBe(true);
  expect(paths.map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o600]);
  expect(getRowTitles([...readRows('data/real.jsonl'), ...readRows('rows')])).toEqual(['edited', 'edited']);
});

posixTest('directories that link to each other are read once, under their own names', async () => {
  const names = ['a', 'b', 'c'];
  const files = Object.fromEntries(names.map((name) => [`in/${name}/page.html`, createPage(name)]));
  const { run, readRows, resolvePath } = createWorkspace({
    ...files,
    'other/page.html': createPage('other'),
  });
  for (const name of names)
    for (const [index, target] of [...names, '../other'].entries())
      symlinkSync(`../${target}`, resolvePath(`in/${name}/link-${index}`));
  await run(`in ${FLAGS}`);
  expect(readRows().map(({ source }) => source)).toEqual(['in/a/link-3/page.html', ...Object.keys(files)]);
});

test.runIf(process.platform === 'linux')('reads files whose names are not UTF-8', async () => {
  const { run, readRows, resolvePath } = createWorkspace();
  const toLatin1Path = (name) => Buffer.from(resolvePath(name), 'latin1');
  mkdirSync(toLatin1Path('in/ü'), { recursive: true });
  for (const name of ['é', 'è']) writeFileSync(toLatin1Path(`in/ü/${name}.html`), createPage(name));
  await run(`in ${FLAGS}`);
  expect(readRows()).toMatchObject([
    { source: 'in/\\xFC/\\xE8.html', title: 'è' },
    { source: 'in/\\xFC/\\xE9.html', title: 'é' },
  ]);
});

test('says that unhusk.config.json is not read without --config', async () => {
  const { run } = createWorkspace({ 'a.html': createPage('a'), 'unhusk.config.json': '{"filters":{}}' });
  expect((await run('a.html')).stderr).toContain('pass it with --config');
  expect((await run('a.html --config unhusk.config.json')).stderr).not.toContain('--config');
});
