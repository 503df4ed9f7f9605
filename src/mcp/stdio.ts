import { finished } from 'node:stream/promises';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { PatternsOption } from '../core/patterns/patterns.js';
import { createPageTasks } from '../pipeline/tasks.js';
import { HttpClient } from '../runtime/net/client.js';
import type { NetworkOptions } from '../runtime/net/options.js';
import { resolveRoots } from './files.js';
import { rankPassages } from './passages.js';
import { createMcpServerFactory } from './server.js';

export interface StdioOptions {
  network: NetworkOptions;
  patterns: PatternsOption;
  /** The directories that `patterns` was loaded from, for a crawl's thread. */
  patternDirectories?: string[] | false;
  /** The directories whose files may be read. */
  roots: readonly string[];
  allowsRender?: boolean;
}

/** Serves one client until it closes standard input. Pages are extracted on this thread, for a fast start. */
export async function serveMcpOverStdio({
  network,
  patterns,
  patternDirectories,
  roots,
  allowsRender,
}: StdioOptions): Promise<void> {
  const client = new HttpClient(network);
  const browser = allowsRender
    ? new (await import('../runtime/net/browser.js')).Browser(client, network)
    : undefined;
  const { readPage } = createPageTasks(patterns);
  const createServer = createMcpServerFactory({
    client,
    browser,
    patterns,
    roots: resolveRoots(roots),
    maxBytes: network.maxBytes,
    crawlOptions: { ...network, patterns: patternDirectories },
    readPage,
    rankPassages,
    log: console.error,
  });
  const server = serveStdio(createServer, { onerror: ({ message }) => console.error(`unhusk: ${message}`) });
  await finished(process.stdin, { writable: false }).catch(() => {});
  await server.close();
  client.close();
  await browser?.close();
}
