import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { runUnhusk, startUnhusk } from './cli.js';
import { createTempProject } from './filters.js';
import { startTestServer } from './server.js';

const EXAMPLE_DIRECTORY = 'examples/knowledge-base';
const CONFIG_PATH = `${EXAMPLE_DIRECTORY}/unhusk.config.json`;
const descalingPage = readFileSync(`${EXAMPLE_DIRECTORY}/pages/descaling.html`);

describe('unhusk filters', () => {
  it('lists the filters with their options', async () => {
    const { stdout } = await runUnhusk(['filters', '--config', CONFIG_PATH]);
    expect(stdout).toMatch(/chunk: .*\n +size .*\(integer, default: 2000\)/);
    expect(stdout).toMatch(/reading-time: Adds the minutes.*\n +wordsPerMinute.*DOM filters:.*mask-emails/s);
    const [{ options }] = JSON.parse((await runUnhusk(['filters', 'set-type', '--json'])).stdout);
    expect(options.required).toEqual(['type']);
    expect((await runUnhusk(['filters', 'nothing'])).code).toBe(2);
  });

  it('the docs list every built-in filter and option', async () => {
    const lines = readFileSync('docs/filters.md', 'utf8').split('\n');
    for (const { name, options } of JSON.parse((await runUnhusk(['filters', '--json'])).stdout)) {
      const line = lines.find((line) => line.startsWith(`| \`${name}\` `));
      for (const word of [name, ...Object.keys(options.properties)])
        expect(line, name).toContain(`\`${word}\``);
    }
  });

  it("passes the example's fixtures", async () => {
    const { stdout, code } = await runUnhusk(['filters', 'test', '--config', CONFIG_PATH]);
    expect([code, stdout]).toEqual([0, expect.stringContaining('2 passed, 0 failed')]);
  });

  it('fails a fixture whose result differs or is missing', async () => {
    const cwd = createTempProject({
      'own/words.ts':
        'export default { run: (d) => d.split(d.text().match(/\\w+/g) ?? [], (content) => ({ content })) };',
      'own/words-split.test': 'a b',
      'own/words-split.expected': 'a\r\n---8<---\r\nb\r\n',
      'own/words-dropped.test': '?',
      'own/words-dropped.expected': '',
      'own/words-wrong.test': 'a',
      'own/words-wrong.expected': 'b',
      'own/words-fields.test': 'a',
      'own/words-fields.expected.json': { metadata: { parent: ['x'] } },
      'own/words-alone.test': 'a',
      'own/other-case.test': 'a',
    });
    const { stdout, code } = await runUnhusk(['filters', 'test', 'own'], { cwd });
    const failed = Array.from(stdout.matchAll(/FAIL own.(.*)\.test/g), ([, name]) => name);
    expect([code, failed]).toEqual([1, ['other-case', 'words-alone', 'words-fields', 'words-wrong']]);
    expect(existsSync(join(cwd, 'own/words-alone.expected'))).toBe(false);
  });
});

describe('POST /v1/filter', () => {
  const postDocument = async (server, query, body, headers = {}) => {
    const response = await server.request('/v1/filter', query, { method: 'POST', body, headers });
    return { status: response.status, ...(await response.json()) };
  };

  it("runs the example's chain", async () => {
    const server = await startTestServer({ filterConfig: CONFIG_PATH });
    const { documents } = await postDocument(server, { url: 'https://example.com/help' }, descalingPage);
    expect(documents.at(-1)).toMatchObject({
      url: 'https://example.com/help',
      part: String(documents.length),
      title: 'Descaling your kettle',
      headings: ['If the crust stays'],
      content: expect.stringContaining('write to our support team'),
      minutes: expect.any(Number),
      metadata: { topic: ['Kettles', 'Cleaning'] },
    });
    expect(await postDocument(server, {}, '<html></html>')).toEqual({ status: 200, documents: [] });
  });

  it('lets a client choose only among the configured filters', async () => {
    const config = { filters: { options: { 'split-json': {}, dedupe: {} } } };
    const server = await startTestServer({
      filterConfig: join(createTempProject({ 'c.json': config }), 'c.json'),
    });
    const jsonHeaders = { 'content-type': 'application/json' };
    const { documents } = await postDocument(
      server,
      { chain: 'split-json:dedupe', explain: 'true' },
      '[1, 2, 1]',
      jsonHeaders,
    );
    expect(documents).toMatchObject([{ content: '1', trace: [{ parts: 3 }, {}] }, { content: '2' }]);
    expect(await postDocument(server, { chain: 'chunk' }, 'Text')).toMatchObject({
      status: 400,
      error: { code: 'bad_option' },
    });
    expect((await postDocument(server, {}, '')).status).toBe(400);
  });

  it('fails at startup with an unknown filter', async () => {
    const filterConfig = join(createTempProject({ 'c.json': { filters: { chain: 'nothing' } } }), 'c.json');
    await expect(startTestServer({ filterConfig })).rejects.toThrow('There is no filter "nothing"');
  });

  it.each([
    [[], 'Text'],
    [['--config', 'unhusk.config.json'], 'changed'],
  ])("with the flags %j, the working directory's filters produce %s", async (flags, content) => {
    const cwd = createTempProject({
      'unhusk.config.json': { server: { filterConfig: 'unhusk.config.json' }, filters: { chain: 'own' } },
      'filters/own.mjs': "export default { run: (document) => document.with({ content: 'changed' }) };",
    });
    const child = startUnhusk(['serve', '--port', '0', '--threads', '1', ...flags], { cwd });
    const [url] = /http\S+/.exec(String(await once(child.stdout, 'data')));
    const response = await fetch(`${url}/v1/filter`, { method: 'POST', body: 'Text' });
    expect(await response.json()).toMatchObject({ documents: [{ content }] });
  });
});
