import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { createFilterInput, createTempProject, runTestChain } from '../../../test/filters.js';
import { Duplicates, defineFilter, filterAll, loadPipeline } from '../../filters.js';
import { extractSource } from '../../pipeline/read.js';

const articleHtml = readFileSync('test/cases/footnotes.html');
const url = 'https://example.com/story';

describe('the default chain', () => {
  const files = ['test/cases', 'src/formats/documents/fixtures'].flatMap((directory) =>
    readdirSync(directory).flatMap((name) => (name.endsWith('.json') ? [] : join(directory, name))),
  );

  it.each(files)('returns the same result as extractSource for %s', async (source) => {
    const bytes = readFileSync(source);
    const expected = await extractSource({ bytes, name: source }).catch(({ code, message }) => ({
      error: { code, message },
    }));
    const rows = await (await loadPipeline()).run({ bytes, source, metadata: { etag: '"1"' } });
    expect(rows).toStrictEqual([{ source, ...expected }]);
  });

  it('returns an error row for an unsupported or oversized file', async () => {
    const pipeline = await loadPipeline({ maxBytes: 100 });
    const [image] = await pipeline.run({ bytes: Buffer.from('GIF89a\0\0\0\0'), source: 'a.html' });
    expect(image).toEqual({
      source: 'a.html',
      error: { code: 'unsupported_type', message: expect.stringContaining('a.html') },
    });
    expect(await pipeline.run(createFilterInput(articleHtml))).toMatchObject([
      { error: { code: 'too_large' } },
    ]);
  });

  it('loads a formatter and a hook from user modules', async () => {
    const directory = createTempProject({
      'count.ts': 'export default (content: { blocks: unknown[] }) => content.blocks.length + " blocks";',
      'hook.mjs': 'export default (document) => document.body.lastChild.remove();',
    });
    const pipeline = await loadPipeline({
      formatter: join(directory, 'count.ts'),
      hook: join(directory, 'hook.mjs'),
      selector: 'body',
    });
    expect(await pipeline.run(createFilterInput('<p>One<p>Two<p>Three'))).toMatchObject([
      { content: '2 blocks' },
    ]);
  });
});

describe('rows', () => {
  it('contain the unmodified content when the chain does not extract', async () => {
    expect(await runTestChain('', {}, 'Hello')).toEqual([
      { source: 'page', url: 'https://example.com/page', type: 'text/plain', content: 'Hello' },
    ]);
    expect(await runTestChain('', {}, Uint8Array.of(0, 1, 2))).toMatchObject([
      { content: 'AAEC', encoding: 'base64' },
    ]);
  });

  it('contain the headers only with keepHeaders', async () => {
    const [row] = await runTestChain('', { keepHeaders: true }, 'Hello', {
      metadata: { etag: '1', 'set-cookie': 'a' },
    });
    expect(row.metadata).toEqual({ etag: ['1'] });
  });

  it("prefer a rewritten URL to the page's canonical URL", async () => {
    const options = { 'rewrite-url': { rules: [{ from: 'example\\.(com)', to: 'mirror.$1' }] } };
    const page = '<link rel=canonical href="https://example.com/real"><p>Text';
    expect(await runTestChain('extract', {}, page)).toMatchObject([{ url: 'https://example.com/real' }]);
    expect(await runTestChain('rewrite-url:extract', { options }, page)).toMatchObject([
      { url: 'https://mirror.com/page' },
    ]);
  });

  it('contain a trace with explain, including for a dropped document', async () => {
    const options = { drop: { when: { url: 'page' } } };
    const pipeline = await loadPipeline({ chain: 'extract,convert:drop', explain: true }, { options });
    const [{ droppedBy, trace }] = await pipeline.run(createFilterInput('<p>Text'));
    expect([droppedBy, ...trace.map(({ filter, outcome }) => `${filter} ${outcome}`)]).toEqual([
      'drop',
      'convert skipped',
      'extract changed',
      'drop dropped',
    ]);
    expect(await pipeline.run(createFilterInput('<p>Text'), { explain: false })).toEqual([]);
  });

  it('contain only JSON values, whatever a custom filter sets', async () => {
    const createConfig = (value) => ({
      custom: { annotate: defineFilter({ run: (document) => document.with({ fields: { value } }) }) },
    });
    expect(await runTestChain('annotate', createConfig(new Date(0)), 'a')).toMatchObject([
      { value: '1970-01-01T00:00:00.000Z' },
    ]);
    expect(await runTestChain('annotate', createConfig(1n), 'a')).toMatchObject([
      { error: { code: 'filter_failed' } },
    ]);
  });
});

describe('setup', () => {
  it.each([
    ['extrct', {}, 'There is no filter "extrct"'],
    ['constructor', {}, 'There is no filter "constructor"'],
    ['', { options: { chnk: {} } }, 'There is no filter "chnk"'],
    ['chunk', { options: { chunk: { sise: 5 } } }, /"sise".*allowed: size/],
    ['chunk', { options: { chunk: { size: '5' } } }, /options of chunk.*size:/],
    ['set-type', {}, 'type: it is required'],
    ['drop', { options: { drop: { when: { url: '(' } } } }, 'when.url: Invalid regular expression'],
    ['drop', {}, 'Cannot set up drop: "when" or "unless" is required'],
    ['extract', { options: { extract: { selector: 'a[' } } }, 'Invalid CSS selector'],
    ['dom', {}, 'takes its filters from the config'],
    ['dom', { dom: 'fix-title, chunk' }, '"chunk", which is not a DOM filter'],
    ['fix-title,reading-grade', {}, 'only one would run'],
    ['', { chian: 'a' }, '"chian"'],
    ['odd', { custom: { odd: {} } }, 'odd in the config is not a filter'],
  ])('rejects the chain "%s" with %j', async (chain, config, message) => {
    const error = await loadPipeline({ chain }, config).catch((error) => error);
    expect(error.code).toBe('bad_option');
    expect(error.message).toMatch(message);
  });

  it('warns about DOM filters when the chain has no dom step', async () => {
    expect((await loadPipeline({}, { dom: 'fix-title' })).warnings).toEqual([
      expect.stringContaining('no dom step'),
    ]);
    expect((await loadPipeline({ chain: 'dom' }, { dom: 'fix-title' })).warnings).toEqual([]);
  });

  it('runs once, and run is not called for a document that accepts rejects', async () => {
    const filter = { setup: vi.fn(), accepts: ({ isJson }) => isJson, run: vi.fn(() => 'skip') };
    const pipeline = await loadPipeline({ chain: 'a:a' }, { custom: { a: filter } });
    for (const content of ['{"a":1}', 'Text']) await pipeline.run(createFilterInput(content));
    expect([filter.setup.mock.calls.length, filter.run.mock.calls.length]).toEqual([1, 2]);
  });

  it('resolves a name in custom, then in each directory, then among the built-in filters', async () => {
    const createFilterSource = (content) => `import { defineFilter } from 'unhusk/filters';
      export default defineFilter({ run: (document) => document.with({ content: document.text() + ' ${content}' }) });`;
    const directory = createTempProject({
      'config.json': {
        filters: { chain: 'a:b:chunk:again', folders: ['own', 'shared'], options: { again: { use: 'b' } } },
      },
      'own/a.ts': createFilterSource('own'),
      'own/b.ts': createFilterSource('own'),
      'shared/b.mjs': createFilterSource('shared'),
      'shared/chunk.js': createFilterSource('shared'),
    });
    const a = defineFilter({ run: (document) => document.with({ content: 'code' }) });
    const pipeline = await loadPipeline({ config: join(directory, 'config.json') }, { custom: { a } });
    expect(await pipeline.run(createFilterInput('x'))).toMatchObject([{ content: 'code own shared own' }]);
  });
});

describe('the fingerprint', () => {
  const files = {
    'config.json': {
      filters: {
        chain: 'own:flag-words:extract',
        options: { 'flag-words': { lists: { bad: 'words.txt' } } },
      },
    },
    'filters/own.ts': "import { result } from './_result.js'; export default { run: () => result };",
    'filters/_result.ts': "export const result = 'skip';",
    'words.txt': 'synergy',
    'patterns/example.com.txt': 'body: //main',
  };
  const getFingerprint = async (directory, overrides = {}) =>
    (
      await loadPipeline({
        config: join(directory, 'config.json'),
        patterns: [join(directory, 'patterns')],
        ...overrides,
      })
    ).fingerprint;

  it('is independent of the directory and depends on the settings', async () => {
    const directory = createTempProject(files);
    const first = await getFingerprint(directory);
    expect(await getFingerprint(createTempProject(files), { selector: undefined, timeLimitMs: 5000 })).toBe(
      first,
    );
    for (const overrides of [
      { chain: 'own:extract' },
      { format: 'text' },
      { explain: true },
      { patterns: false },
    ])
      expect(await getFingerprint(directory, overrides)).not.toBe(first);
  });

  it.each(Object.keys(files))('changes with %s', async (name) => {
    const directory = createTempProject(files);
    const first = await getFingerprint(directory);
    writeFileSync(join(directory, name), '\n', { flag: 'a' });
    expect(await getFingerprint(directory)).not.toBe(first);
  });
});

describe('duplicates', () => {
  async function collectRows(chain, options, inputs) {
    const rows = [];
    for await (const row of filterAll(inputs, await loadPipeline({ chain, frontMatter: true }, { options })))
      rows.push(row);
    return rows;
  }
  const createMarkdownInput = (source, text, urlSlug = source) =>
    createFilterInput(text, { source, url: `${url}/${urlSlug}.md` });

  it('are dropped by their extracted content, but empty pages are not', async () => {
    const inputs = [
      createMarkdownInput('a', 'Same text'),
      createMarkdownInput('b', 'Same\ntext\n'),
      createMarkdownInput('c', 'Other'),
      createMarkdownInput('d', ''),
      createMarkdownInput('e', ''),
    ];
    expect((await collectRows('extract:dedupe', {}, inputs)).map(({ source }) => source)).toEqual([
      'a',
      'c',
      'd',
      'e',
    ]);
  });

  it('are dropped with all their parts, while the first document keeps its parts', async () => {
    const inputs = [
      createMarkdownInput('a', '## A\n\n1\n\n## B\n\n2', 'x'),
      createMarkdownInput('b', '## C\n\n3\n\n## D\n\n4\n\n## E\n\n5', 'x'),
      createMarkdownInput('c', 'Short', 'x'),
    ];
    const rows = await collectRows('dedupe:extract:chunk', { dedupe: { by: 'url' } }, inputs);
    expect(rows.map(({ source, chunk }) => source + chunk)).toEqual(['a1', 'a2']);
    const resumed = new Duplicates();
    expect([...rows, ...rows].map((row) => resumed.isRepeat(row))).toEqual([false, false, true, true]);
  });

  it('are dropped by each of two filters', async () => {
    const inputs = [
      createMarkdownInput('a', 'One', 'x'),
      createMarkdownInput('b', 'Two', 'x'),
      createMarkdownInput('c', 'One', 'y'),
      createMarkdownInput('d', 'Two', 'z'),
    ];
    const rows = await collectRows('by-url:dedupe', { 'by-url': { use: 'dedupe', by: 'url' } }, inputs);
    expect(rows.map(({ source }) => source)).toEqual(['a', 'd']);
  });
});
