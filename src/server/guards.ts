import { finished } from 'node:stream';
import type { MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { createOptionError, UnhuskError } from '../core/errors.js';
import { hasCredentials } from '../runtime/net/header-policy.js';
import type { AppEnv, Services } from './services.js';
import type { ResolvedSettings } from './settings.js';

const LOOPBACK_HOST = /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|\[?::1\]?|::ffff:127(?:\.\d+){3})$/i;

export function isLoopback(host: string): boolean {
  return LOOPBACK_HOST.test(host);
}

/** Returns an error if callers without an API key could fetch pages with the operator's credentials. */
export function checkCredentialExposure(
  settings: ResolvedSettings,
  isOnLoopback: boolean,
): UnhuskError | undefined {
  const { network, keys, fullTextRss, publicUrl, origins } = settings;
  const isProxied = publicUrl !== undefined && !isLoopback(new URL(publicUrl).hostname);
  const isPublic = !isOnLoopback || isProxied || origins.includes('*');
  if (!isPublic || !hasCredentials(network) || (keys.size > 0 && fullTextRss.keyRequired)) return undefined;
  const remedy = keys.size === 0 ? 'Set --key' : 'Set fullTextRss.keyRequired to true';
  return createOptionError(
    `Anyone who can reach this server could use its cookies, login or secret headers. ${remedy}, or remove the credentials`,
  );
}

/**
 * Any site can make a visitor's browser send requests to loopback, directly or by DNS rebinding. Without an
 * API key, they are rejected by their Host, Origin and Sec-Fetch-Site headers.
 */
export function rejectCrossSiteRequests({ publicUrl, origins }: ResolvedSettings): MiddlewareHandler<AppEnv> {
  const parsedPublicUrl = publicUrl ? new URL(publicUrl) : undefined;
  return (c, next) => {
    const { hostname, origin: serverOrigin } = new URL(c.req.url);
    if (!isLoopback(hostname) && hostname !== parsedPublicUrl?.hostname) {
      const hint = 'behind a proxy, start it with --public-url or --key';
      throw new UnhuskError(
        'forbidden',
        `This server does not accept requests for the host ${hostname}: ${hint}`,
      );
    }
    const origin = c.req.header('origin');
    // A script element sends no Origin header, but could read a JSONP response.
    const isCrossSite = origin
      ? ![serverOrigin, parsedPublicUrl?.origin, ...origins].includes(origin)
      : /^(?:cross|same)-site$/.test(c.req.header('sec-fetch-site') ?? '') && c.req.path !== '/';
    if (isCrossSite && !origins.includes('*')) {
      throw new UnhuskError(
        'forbidden',
        'Cross-site requests are rejected unless --origin lists their origin',
      );
    }
    return next();
  };
}

export function assertEnabled({ enable }: ResolvedSettings, name: ResolvedSettings['enable'][number]): void {
  if (!enable.includes(name))
    throw new UnhuskError('forbidden', `${name} is disabled; start the server with --enable ${name}`);
}

/** The work for such a response continues after its handler returns. */
const STREAM_TYPE = /^(?:text\/event-stream|application\/x-ndjson)/;
/** A client that stops reading a stream would otherwise count toward `maxRequests` forever. */
const STREAM_IDLE_TIMEOUT_MS = 600_000;

/** Rejects requests beyond `maxRequests` immediately, instead of slowing down every request. */
export function limitConcurrency({ settings, metrics }: Services): MiddlewareHandler<AppEnv> {
  return async (c, next) => {
    if (metrics.inFlight >= settings.maxRequests) {
      throw new UnhuskError('overloaded', 'The server is busy; try again shortly');
    }
    metrics.inFlight++;
    try {
      await next();
    } finally {
      const release = () => metrics.inFlight--;
      if (!STREAM_TYPE.test(c.res.headers.get('content-type') ?? '')) release();
      else finished(c.env.outgoing.setTimeout(STREAM_IDLE_TIMEOUT_MS), release);
    }
  };
}

export function limitBodySize(maxBytes: number): MiddlewareHandler<AppEnv> {
  const throwTooLarge = () => {
    throw new UnhuskError('body_too_large', `The request body exceeds ${maxBytes} bytes`);
  };
  const limitStreamedBody = bodyLimit({ maxSize: maxBytes, onError: throwTooLarge });
  // Counting bytes converts the body to a web stream, which is slow, so only a body of unknown length is
  // counted.
  return (c, next) => {
    if (Number(c.req.header('content-length')) > maxBytes) throwTooLarge();
    if (!c.req.header('transfer-encoding')) return next();
    // `bodyLimit` copies the request, which fails with the Node adapter's lightweight Request object.
    const { url, method, headers, body, signal } = c.req.raw;
    c.req.raw = new Request(url, { method, headers, body, signal, duplex: 'half' });
    return limitStreamedBody(c, next);
  };
}
