import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import type { AddressInfo, Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export interface RecordedRequest {
  method: string;
  /** Includes the query string. */
  path: string;
  headers: http.IncomingHttpHeaders;
  body: string;
  /** The value of `performance.now()` when the request arrived. */
  time: number;
}

/** A string is sent as HTML. Bytes are sent without a Content-Type. */
type MockBody = string | Uint8Array;
export type MockResponse =
  MockBody | { status?: number; headers?: http.OutgoingHttpHeaders; body?: MockBody };
/**
 * A handler returns a `MockResponse`, or returns undefined and writes to `response` itself (or never
 * responds).
 */
export type MockRoute = MockResponse | ((request: RecordedRequest, response: http.ServerResponse) => unknown);

export interface MockSite {
  origin: string;
  /** `127.0.0.1:PORT`, usable as an `allow` entry. */
  host: string;
  port: number;
  url(path?: string): string;
  /**
   * Looked up by path with query string, then by path, then `*`. Tests may modify them while the site runs.
   */
  routes: Record<string, MockRoute>;
  requests: RecordedRequest[];
  /** The open connections. */
  sockets: Set<Socket>;
  close(): Promise<void>;
}

export function createRedirect(location: string, status = 302): MockResponse {
  return { status, headers: { location } };
}

/** Serves `routes` on loopback until the current test ends. */
export async function serveSite(
  routes: MockSite['routes'] = {},
  tls?: https.ServerOptions,
): Promise<MockSite> {
  const site = await startSite(routes, tls);
  onTestFinished(site.close);
  return site;
}

/** Like `serveSite`, for a site that several tests share. The caller must close it. */
export async function startSite(
  routes: MockSite['routes'] = {},
  tls?: https.ServerOptions,
): Promise<MockSite> {
  const requests: RecordedRequest[] = [];
  const sockets = new Set<Socket>();
  const server = tls ? https.createServer(tls) : http.createServer();
  server.on('connection', (socket: Socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket));
  });
  server.on('request', async (incoming: http.IncomingMessage, response: http.ServerResponse) => {
    const { method = 'GET', url: path = '/', headers } = incoming;
    const request = {
      method,
      path,
      headers,
      time: performance.now(),
      body: await text(incoming).catch(() => ''),
    };
    requests.push(request);
    const route = routes[path] ??
      routes[path.split('?')[0]] ??
      routes['*'] ?? { status: 404, body: 'Not found' };
    const mockResponse = typeof route === 'function' ? await route(request, response) : route;
    if (mockResponse !== undefined && mockResponse !== response && !response.headersSent)
      sendResponse(mockResponse as MockResponse, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const { port } = server.address() as AddressInfo;
  const host = `127.0.0.1:${port}`;
  const origin = `${tls ? 'https' : 'http'}://${host}`;
  const close = async () => {
    for (const socket of sockets) socket.destroy();
    await new Promise((resolve) => server.close(resolve));
  };
  return { origin, host, port, url: (path = '/') => origin + path, routes, requests, sockets, close };
}

function sendResponse(mockResponse: MockResponse, response: http.ServerResponse): void {
  const {
    status = 200,
    headers = {},
    body,
  } = typeof mockResponse === 'string' || mockResponse instanceof Uint8Array
    ? { body: mockResponse }
    : mockResponse;
  response.statusCode = status;
  if (typeof body === 'string') response.setHeader('content-type', 'text/html; charset=utf-8');
  for (const [name, value] of Object.entries(headers))
    if (value !== undefined) response.setHeader(name, value);
  response.end(body);
}
