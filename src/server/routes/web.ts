import { readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, extname, join } from 'node:path';
import { etag } from 'hono/etag';
import type { RouteRegistrar } from '../services.js';

/** Only images may load from other origins, because the reading view displays a page's images. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "connect-src 'self'",
  'img-src http: https: data:',
  "frame-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

/**
 * The document in which the picker displays a fetched page. It may run no script and make no request. It has
 * its own URL so that it can have inline styles, which the web page's policy forbids.
 */
const FRAME_HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    "style-src 'unsafe-inline'",
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'self'",
    'sandbox allow-same-origin',
  ].join('; '),
  'x-dns-prefetch-control': 'off',
};

const TYPE_BY_EXTENSION: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml; charset=utf-8',
  '.woff2': 'font/woff2',
};

/** Serves the files that are built from `src/server/web/`. */
export const addWebRoutes: RouteRegistrar = (app) => {
  const directory = dirname(createRequire(import.meta.url).resolve('#web/index.html'));
  for (const name of readdirSync(directory)) {
    app.get(name === 'index.html' ? '/' : `/${name}`, etag(), async (c) =>
      c.body(await readFile(join(directory, name)), 200, {
        'content-type': TYPE_BY_EXTENSION[extname(name)],
        'content-security-policy': CONTENT_SECURITY_POLICY,
        'cache-control': 'no-cache',
        ...(name === 'frame.html' && FRAME_HEADERS),
      }),
    );
  }
};
