import { request as createRequest, type RequestOptions } from 'node:http';
import { Agent, type AgentOptions } from 'node:https';
import type { Duplex } from 'node:stream';
import { createOptionError } from '../../core/errors.js';
import { NetworkError, redactCredentials, toNetworkError } from './errors.js';
import type { AddressGuard } from './guard.js';
import { formatBasicAuthorization, getPort, getUrlCredentials, isWebUrl } from './options.js';
import type { ConnectionPool } from './sockets.js';
import { dispatchRequest, type Transport } from './transport.js';

export function createProxyTransport(
  connections: ConnectionPool,
  guard: AddressGuard,
  proxyUrl: string,
): Transport {
  const proxy = parseProxyUrl(proxyUrl);
  const authorization = formatBasicAuthorization(getUrlCredentials(proxy));
  const authorizationHeaders = authorization ? { 'proxy-authorization': authorization } : undefined;
  const proxyRoute = connections.getRoute(proxy);
  const tunnelAgent = connections.addAgent(
    (options) => new TunnelAgent(options, { ...proxyRoute, headers: authorizationHeaders }),
  );

  const tunnelRequest: Transport = (url, request) => {
    const tunnel = { authority: `${url.hostname}:${getPort(url)}`, signal: request.signal };
    const route: TunnelRoute = { ...connections.getRoute(url), agent: tunnelAgent, tunnel };
    return dispatchRequest(url, request, route);
  };

  // Many proxies tunnel only to port 443.
  const forwardRequest: Transport = async (url, request) => {
    const headers = { ...request.headers, ...authorizationHeaders };
    const response = await dispatchRequest(url, { ...request, headers }, { ...proxyRoute, path: url.href });
    if (response.status !== 407) return response;
    response.discard();
    throw new Error('407 Proxy Authentication Required');
  };

  return async (url, request) => {
    await guard.assertAllAddressesAllowed(url);
    return (url.protocol === 'http:' ? forwardRequest : tunnelRequest)(url, request).catch((cause) => {
      const networkError = toNetworkError(cause, url);
      if (networkError.code === 'tls_failed' || networkError.code === 'bad_response') throw networkError;
      const reason = `the connection through the proxy ${proxy.host} failed (${cause.message || cause.code})`;
      throw new NetworkError('proxy_failed', url, reason, { cause });
    });
  };
}

interface TunnelRoute extends RequestOptions {
  /** Node does not pass a request's own `signal` to its agent. */
  tunnel: { authority: string; signal: AbortSignal };
}

/** Connects through a `CONNECT` tunnel. Node's `proxyEnv` would not apply `ca` to an HTTPS proxy. */
class TunnelAgent extends Agent {
  readonly #proxyRoute: RequestOptions;

  constructor(options: AgentOptions, proxyRoute: RequestOptions) {
    super(options);
    this.#proxyRoute = proxyRoute;
  }

  override createConnection(
    { tunnel: { authority, signal }, ...options }: TunnelRoute,
    callback: (error: Error | null, socket: Duplex) => void,
  ): undefined {
    const headers = { ...this.#proxyRoute.headers, host: authority };
    createRequest({ ...this.#proxyRoute, method: 'CONNECT', path: authority, headers, signal })
      .on('connect', ({ statusCode, statusMessage }, socket) => {
        if (statusCode !== 200)
          return callback(new Error(`${statusCode} ${statusMessage}`), socket.destroy());
        callback(null, super.createConnection({ ...options, socket } as RequestOptions) as Duplex);
      })
      .on('error', callback)
      .end();
  }
}

function parseProxyUrl(proxy: string): URL {
  const url = proxy.includes('://') ? proxy : `http://${proxy}`;
  if (isWebUrl(url)) return new URL(url);
  throw createOptionError(`Cannot use the proxy "${redactCredentials(url)}": write it as http://HOST:PORT`);
}
