import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { createTempDirectory, runUnhusk, startUnhusk } from '../../test/cli.js';
import { createArticlePage } from '../../test/feeds.js';
import { serveSite } from '../../test/site.js';

async function startServeCommand(args, options?) {
  const child = startUnhusk(['serve', '--port', '0', '--threads', '1', ...args], options);
  const [line] = await once(child.stdout, 'data');
  return { child, url: /http\S+/.exec(line)[0] };
}

function createDirectory(files) {
  const directory = createTempDirectory();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(directory, name), text);
  return directory;
}

test('SIGTERM lets an in-flight request finish', async () => {
  let sendResponse: (page: string) => void;
  const site = await serveSite({ '/': () => new Promise((resolve) => (sendResponse = resolve)) });
  const { child, url } = await startServeCommand(['--allow', site.host]);
  const inFlight = fetch(`${url}/v1/extract?url=${site.url()}`);
  await vi.waitUntil(() => sendResponse, 30_000);
  child.kill('SIGTERM');
  const exited = once(child, 'exit');
  await vi.waitUntil(
    () =>
      fetch(`${url}/health`).then(
        () => false,
        () => true,
      ),
    30_000,
  );
  sendResponse(createArticlePage('a'));
  expect(await (await inFlight).json()).toMatchObject({ title: 'All about a' });
  expect(await exited).toEqual([0, null]);
});

test.runIf(process.platform === 'linux')(
  "restarts with glibc settings, under which the user's own are kept",
  async () => {
    const { child } = await startServeCommand([], { env: { MALLOC_ARENA_MAX: '3' } });
    expect(readFileSync(`/proc/${child.pid}/environ`, 'utf8').split('\0')).toEqual(
      expect.arrayContaining(['MALLOC_ARENA_MAX=3', 'MALLOC_MMAP_THRESHOLD_=131072']),
    );
  },
);

test('flags override the environment, which overrides the config file; a config script is not loaded by default', async () => {
  const site = await serveSite({ '/': createArticlePage('a') });
  const server = { keys: ['file'], network: { allow: [site.host], userAgent: 'file' } };
  const cwd = createDirectory({
    'unhusk.config.json': `\ufeff${JSON.stringify({ server })}`,
    'unhusk.config.js': 'process.exit(9)',
  });
  const { url } = await startServeCommand(['--user-agent', 'flag'], {
    cwd,
    env: { UNHUSK_KEY: 'env', UNHUSK_USER_AGENT: 'env' },
  });
  const getStatusForKey = async (key) =>
    (await fetch(`${url}/v1/extract?key=${key}&url=${site.url()}`)).status;
  expect([await getStatusForKey('file'), await getStatusForKey('env')]).toEqual([401, 200]);
  expect(site.requests[0].headers['user-agent']).toBe('flag');
});

test('loads a config script named by --config', async () => {
  const cwd = createDirectory({
    'custom.ts': "const keys: string[] = ['a']; export default { server: { keys } };",
  });
  const { url } = await startServeCommand(['--config', 'custom.ts'], { cwd });
  expect(await (await fetch(`${url}/health`)).json()).toMatchObject({ keyRequired: true });
});

test.each([
  ['{"server": {"feeds": {"max": "ten"}}}', 'feeds.max'],
  ['{"server": {"network": "none"}}', 'network'],
  ['{"port": 80}', 'has no section "port"'],
  ['{"server": ', 'unhusk.config.json is not valid JSON'],
])('rejects the config file %s', async (text, message) => {
  const result = await runUnhusk(['serve', '--port', '0'], {
    cwd: createDirectory({ 'unhusk.config.json': text }),
  });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
