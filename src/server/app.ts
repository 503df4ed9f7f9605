import { OpenAPIHono } from '@hono/zod-openapi';
import type { MiddlewareHandler } from 'hono';
import { cors } from 'hono/cors';
import { createOptionError, UnhuskError } from '../core/errors.js';
import { toHttpError } from './errors.js';
import { limitBodySize, limitConcurrency, rejectCrossSiteRequests } from './guards.js';
import { getSignedText, requireApiKey } from './keys.js';
import { logRequests } from './log.js';
import * as routes from './routes/index.js';
import type { App, AppEnv, RequestContext, Services } from './services.js';
import { formatZodError } from './settings.js';

/** Responses contain text from other sites, so a browser that opens one must not run or load anything. */
const SECURITY_HEADERS = Object.entries({
  'content-security-policy': "default-src 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'x-robots-tag': 'noindex, nofollow',
  'referrer-policy': 'no-referrer',
});
const EXPOSED_HEADERS = ['unhusk-http-status', 'unhusk-partial'];
const RETRY_AFTER_SECONDS = '2';

/** `isOnLoopback` is true if the server listens on a loopback address. */
export function createApp(services: Services, isOnLoopback: boolean): App {
  const { settings } = services;
  const { origins, keys, network } = settings;
  const app = new OpenAPIHono<AppEnv>({
    defaultHook: (result) => {
      if (!result.success) throw createOptionError(formatZodError(result.error));
    },
  });
  const authenticate: MiddlewareHandler<AppEnv> = (c, next) => {
    const { key, hash } = c.req.query();
    requireApiKey(c, settings, { key, hash, url: c.req.path === '/v1/feed' ? getSignedText(c) : undefined });
    return next();
  };

  app.use(logRequests(services), (c, next) => {
    for (const [name, value] of SECURITY_HEADERS) c.header(name, value);
    return next();
  });
  if (isOnLoopback && keys.size === 0) app.use(rejectCrossSiteRequests(settings));
  if (origins.length > 0)
    app.use(cors({ origin: origins.includes('*') ? '*' : origins, exposeHeaders: EXPOSED_HEADERS }));
  app.use('/metrics', authenticate);
  for (const path of ['/v1/*', '/mcp'])
    app.use(path, authenticate, limitConcurrency(services), limitBodySize(network.maxBytes));
  for (const addRoutes of Object.values(routes)) addRoutes(app, services);

  app.notFound((c) =>
    sendError(new UnhuskError('not_found', `No ${c.req.method} route matches this path`), c),
  );
  app.onError(sendError);
  return app;
}

function sendError(error: Error, c: RequestContext): Response {
  const { status, ...body } = toHttpError(error);
  if (status === 401) c.header('www-authenticate', 'Bearer');
  if (status === 503) c.header('retry-after', RETRY_AFTER_SECONDS);
  // The Full-Text RSS endpoints return errors as plain text.
  return c.req.path.endsWith('.php') ? c.text(body.message, status) : c.json({ error: body }, status);
}
