import type { MiddlewareHandler } from 'hono';
import { matchedRoutes } from 'hono/route';
import { toHttpError } from './errors.js';
import type { AppEnv, RequestContext, Services } from './services.js';

/**
 * Logs one JSON line per request and records it in the metrics. The paths and queries of both the request and
 * the target URL may contain secrets, so only the route pattern and the target's host are logged.
 */
export function logRequests({ metrics, log }: Services): MiddlewareHandler<AppEnv> {
  return async (c, next) => {
    const startTimeMs = performance.now();
    await next();
    const elapsedMs = performance.now() - startTimeMs;
    const route = getRoutePattern(c);
    const { status } = c.res;
    metrics.recordRequest(route, status, elapsedMs / 1000);
    const url = c.req.query('url');
    const entry = {
      time: new Date().toISOString(),
      method: c.req.method,
      route,
      status,
      ms: Math.round(elapsedMs),
      target: URL.parse(url ?? '')?.host,
      error: c.error && toHttpError(c.error).code,
      stack: status === 500 ? c.error?.stack : undefined,
    };
    log(JSON.stringify(entry));
  };
}

/** Returns the matched route's pattern, without the `:prefix` parameter if it has one. */
function getRoutePattern(c: RequestContext): string {
  const route = matchedRoutes(c).findLast(({ method }) => method !== 'ALL');
  return route?.path.replace(/^\/:prefix\{.*\}/, '') ?? 'none';
}
