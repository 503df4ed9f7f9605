import { onTestFinished } from 'vitest';
import type { ServerSettings } from '../src/server.js';
import { startServer } from '../src/server.js';

/**
 * Starts a server that may connect to 127.0.0.1. Its workers and web page come from `dist/`. The caller must
 * close it.
 */
export async function startUnmanagedServer(settings: ServerSettings = {}) {
  const log: string[] = [];
  const network = { allow: ['127.0.0.1'], ...settings.network };
  const server = await startServer({ port: 0, threads: 1, cache: false, ...settings, network }, (line) =>
    log.push(line),
  );
  const request = (path: string, query: Record<string, string> = {}, init?: RequestInit) =>
    fetch(
      `${server.url}${path}${Object.keys(query).length > 0 ? `?${new URLSearchParams(query)}` : ''}`,
      init,
    );
  return { ...server, log, request };
}

/** Like `startUnmanagedServer`, but closes the server when the current test ends. */
export async function startTestServer(settings?: ServerSettings) {
  const server = await startUnmanagedServer(settings);
  onTestFinished(server.close);
  return server;
}
