import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempDisposableSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { CLI_PATH } from '../bulk/setup.js';

/** Lifts the rate limit. */
const CRAWL_FLAGS = ['--rate', '1000000', '--limit', '1000000'];

export interface SiteFile {
  body: string | Uint8Array;
  etag: string;
}

export interface BenchSite extends AsyncDisposable {
  origin: string;
  /** A temporary directory for the crawlers' output. */
  directory: string;
  onResponse?: (path: string, status: number) => void;
}

/** Serves a site on loopback, with conditional requests. */
export async function startSite(readFile: (path: string) => SiteFile | undefined): Promise<BenchSite> {
  const server = createServer((request, response) => {
    const path = decodeURIComponent(new URL(request.url ?? '/', 'http://site').pathname);
    const file = readFile(path);
    const status = file ? (request.headers['if-none-match'] === file.etag ? 304 : 200) : 404;
    const type = /(?:\/|\.html)$/.test(path) ? 'text/html' : 'application/octet-stream';
    response.writeHead(status, file && { etag: file.etag, 'content-type': type });
    response.end(status === 200 ? file?.body : undefined);
    site.onResponse?.(path, status);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const directory = mkdtempDisposableSync(join(tmpdir(), 'unhusk-crawl-'));
  const site: BenchSite = {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    directory: directory.path,
    async [Symbol.asyncDispose]() {
      directory.remove();
      await server[Symbol.asyncDispose]();
    },
  };
  return site;
}

export function readSiteFile(root: string, path: string): SiteFile | undefined {
  const filePath = join(root, path.endsWith('/') ? `${path}index.html` : path);
  const stats = statSync(filePath, { throwIfNoEntry: false });
  return stats?.isFile()
    ? { body: readFileSync(filePath), etag: `"${stats.size}-${stats.mtimeMs}"` }
    : undefined;
}

/** `exited` resolves with the standard error. */
export function startProcess({ directory }: BenchSite, command: string, args: readonly string[]) {
  const child = spawn(command, args, { cwd: directory, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = Promise.all([text(child.stderr), once(child, 'close')]).then(([stderr]) => stderr);
  return { child, exited };
}

export function startCrawl(site: BenchSite, output: string) {
  const args = [CLI_PATH, 'crawl', `${site.origin}/index.html`, ...CRAWL_FLAGS, '--output', output];
  return startProcess(site, process.execPath, args);
}
