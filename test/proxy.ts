import { once } from 'node:events';
import { createServer, type IncomingMessage, request } from 'node:http';
import * as https from 'node:https';
import { type AddressInfo, connect } from 'node:net';
import { pipeline } from 'node:stream';
import { onTestFinished } from 'vitest';

/**
 * Runs a forward proxy until the current test ends. It forwards every request to loopback, whatever its host.
 */
export async function serveProxy(
  login?: string,
  tls?: https.ServerOptions,
): Promise<{ host: string; targets: string[] }> {
  const targets: string[] = [];
  const recordAndAuthorize = ({ url = '', headers }: IncomingMessage) => {
    targets.push(url);
    return !login || headers['proxy-authorization'] === `Basic ${btoa(login)}`;
  };
  const server = tls ? https.createServer(tls) : createServer();
  server.on('request', (incoming, response) => {
    if (!recordAndAuthorize(incoming)) return void response.writeHead(407).end();
    const { port, pathname, search } = new URL(incoming.url ?? '');
    const { 'proxy-authorization': _, ...headers } = incoming.headers;
    const target = { host: '127.0.0.1', port, path: pathname + search, method: incoming.method, headers };
    const upstreamRequest = request(target, (upstreamResponse) =>
      upstreamResponse.pipe(response.writeHead(upstreamResponse.statusCode ?? 502, upstreamResponse.headers)),
    );
    incoming.pipe(upstreamRequest).on('error', () => response.destroy());
  });
  server.on('connect', (incoming, socket) => {
    if (!recordAndAuthorize(incoming))
      return void socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, connect(Number(incoming.url?.split(':').pop()), '127.0.0.1'), socket, () => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { host: `127.0.0.1:${(server.address() as AddressInfo).port}`, targets };
}
