import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { vi } from 'vitest';
import { createTempDirectory, runUnhusk, startUnhusk } from './cli.js';
import { createWarcResponse, gzipRecords } from './warc.js';

export const createPage = (name) =>
  `<!doctype html><title>${name}</title><article><h1>${name}</h1><p>The story of ${name} is told here in whole sentences, as a reader would expect of it.</p></article>`;

/** Responses that give no good row. */
export const UNUSABLE_PAGES = {
  challenge:
    '<title>Just a moment...</title><h1>Checking your browser before accessing the site</h1><p>Verify you are human.',
  error: '<title>502 Bad Gateway</title><h1>502 Bad Gateway</h1>',
  login:
    '<title>Sign in</title><h1>Sign in to continue</h1><form><input name="user"><input type="password"></form>',
  down: { status: 500 },
};

export const createSitemap = (urls) =>
  `<urlset>${urls.map((url) => `<url><loc>${url}</loc></url>`).join('')}</urlset>`;

export const createPageNames = (count) => Array.from({ length: count }, (_, index) => `page-${index}`);

export const createWarc = (names) =>
  gzipRecords(names.map((name) => createWarcResponse(`https://site.test/${name}`, createPage(name))));

export const parseRows = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

export const getRowTitles = (rows) => rows.map((row) => row.title ?? row.error.code);

/** Creates a temporary directory containing `files`, with helpers that start `unhusk COMMAND` in it. */
export function createWorkspace(files = {}, command = 'run') {
  const cwd = createTempDirectory();
  const resolvePath = (name) => join(cwd, name);
  const writeFile = (name, content) => {
    mkdirSync(dirname(resolvePath(name)), { recursive: true });
    writeFileSync(resolvePath(name), content);
  };
  for (const [name, content] of Object.entries(files)) writeFile(name, content);
  const toArguments = (commandLine) => [command, '--workers', '2', ...commandLine.split(' ')];
  return {
    cwd,
    resolvePath,
    writeFile,
    run: (commandLine, input?) => runUnhusk(toArguments(commandLine), { cwd, input }),
    start: (commandLine) => startUnhusk(toArguments(commandLine), { cwd }),
    readRows(name = 'out.jsonl') {
      const path = resolvePath(name);
      const paths = statSync(path).isDirectory()
        ? readdirSync(path).flatMap((file) => (file.endsWith('.json') ? join(path, file) : []))
        : [path];
      const bytes = Buffer.concat(paths.map((file) => readFileSync(file)));
      return parseRows(String(name.endsWith('.gz') ? gunzipSync(bytes) : bytes));
    },
  };
}

/** Waits until the run that writes `path` has added rows, and then committed its state. */
export async function waitForCheckpoint(path) {
  const waitForGrowth = (file, initialSize = getFileSize(file)) =>
    vi.waitUntil(() => getFileSize(file) > initialSize, { timeout: 30_000, interval: 5 });
  await waitForGrowth(path);
  await waitForGrowth(`${path}.state/state.db-wal`);
  // The log also grows in the middle of a commit, which has ended once the next row is written.
  await waitForGrowth(path);
}

const getFileSize = (path) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

/** Returns the source of a hook that delays each page by `delayMs`, so that a test can interrupt the run. */
export const createSlowHook = (delayMs) =>
  `export default () => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ${delayMs});`;
