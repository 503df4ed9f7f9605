import querystring from 'node:querystring';
import { etag } from 'hono/etag';
import { createOptionError } from '../../core/errors.js';
import type { FetchedArticle } from '../../jobs/feeds/articles.js';
import { SOCIAL_TAGS } from '../../jobs/feeds/page-options.js';
import { redactCredentials } from '../../runtime/net/errors.js';
import { hasUrlCredentials } from '../../runtime/net/options.js';
import { fetchChannelContent, fetchRequestedArticle } from '../full-text-rss/entries.js';
import type { RequestParameters } from '../full-text-rss/parameters.js';
import { parseJsonpCallback, readUnencodedUrl, toQueryString } from '../full-text-rss/parameters.js';
import type { ValidatedRequest } from '../full-text-rss/request.js';
import { validateRequest } from '../full-text-rss/request.js';
import { limitBodySize, limitConcurrency } from '../guards.js';
import { createSubscriptionUrl, getSubscriptionId } from '../keys.js';
import type { RequestContext, RouteRegistrar, Services } from '../services.js';
import { createHtmlSource } from '../upload.js';
import { assertNotBlocked } from '../url-rules.js';

const MAX_AGE_SECONDS = 600;

/** Full-Text RSS may be installed in any directory, and existing subscription URLs include its path. */
const withAnyPrefix = (script: string) => [`/${script}`, `/:prefix{.+}/${script}`];

export const addFullTextRssRoutes: RouteRegistrar = (app, services) => {
  const limitMiddleware = [
    limitConcurrency(services),
    limitBodySize(services.settings.network.maxBytes),
  ] as const;
  app.on(['GET', 'POST'], withAnyPrefix('makefulltextfeed.php'), ...limitMiddleware, etag(), (c) =>
    handleFeedRequest(c, services),
  );
  app.on(['GET', 'POST'], withAnyPrefix('extract.php'), ...limitMiddleware, (c) =>
    handleExtractRequest(c, services),
  );
};

async function handleFeedRequest(c: RequestContext, services: Services): Promise<Response> {
  const { settings, pool } = services;
  const clientParameters = { ...c.req.query(), ...(await readForm(c)) };
  const request = validateRequest(c, clientParameters, settings);
  const { parameters, url, key, itemFormat } = request;
  const callback = parseJsonpCallback(parameters);
  const search = c.req.method === 'POST' ? toQueryString(clientParameters) : undefined;
  const self = createSubscriptionUrl(c, settings, key, url, search);
  if (key && parameters.key === key.secret && !parameters.hash && parameters.key_redirect !== '0') {
    self.searchParams.set('url', url.replace(/^http:\/\//, ''));
    // A relative Location works behind any reverse proxy.
    return c.redirect(`makefulltextfeed.php${self.search}`);
  }
  if (parameters.debug !== undefined) return handleDebugRequest(c, request, services);

  const format = parameters.format === 'json' ? 'json' : 'rss';
  const channel = {
    ...(await fetchChannelContent(request, services, getSubscriptionId(c, self))),
    self: hasUrlCredentials(url) ? undefined : self.href,
    itemFormat,
    messages: settings.fullTextRss,
  };
  const body = await pool.run('writeChannel', { ...channel, format }, request.signal);
  if (callback) return createResponse(c, `${callback}(${body});`, 'application/javascript', request);
  return createResponse(c, body, format === 'json' ? 'application/json' : 'text/xml', request);
}

async function handleExtractRequest(c: RequestContext, services: Services): Promise<Response> {
  const query = { ...c.req.query(), url: readUnencodedUrl(c) ?? c.req.query('url') };
  const request = validateRequest(c, { ...query, ...(await readForm(c)), lang: '2' }, services.settings);
  const { parameters, itemFormat } = request;
  if (parameters.debug !== undefined) return handleDebugRequest(c, request, services);
  const url = redactCredentials(request.url);
  const article = parameters.inputhtml
    ? await extractPostedArticle(parameters.inputhtml, url, request, services)
    : await fetchRequestedArticle(request, services);
  return createResponse(
    c,
    await services.pool.run('writeRecord', { url, article, itemFormat }, request.signal),
    'application/json',
    request,
  );
}

async function readForm(c: RequestContext): Promise<RequestParameters> {
  if (c.req.method !== 'POST') return {};
  if (!c.req.header('content-type')?.startsWith('multipart/')) {
    // Unlike `parseBody`, `querystring.parse` stops after 1,000 fields.
    const parameters = Object.entries(querystring.parse(await c.req.text()));
    return Object.fromEntries(parameters.map(([name, value]) => [name, [value].flat().at(-1)]));
  }
  const form = await c.req.parseBody().catch(() => {
    throw createOptionError('Cannot parse the multipart form');
  });
  const entries = Object.entries(form).map(async ([name, value]) => [
    name,
    value instanceof File ? await value.text() : value,
  ]);
  return Object.fromEntries(await Promise.all(entries));
}

async function extractPostedArticle(
  html: string,
  url: string,
  { options, signal }: ValidatedRequest,
  { pool }: Services,
): Promise<FetchedArticle> {
  const read = await pool.run(
    'readPage',
    {
      source: { ...createHtmlSource(html), url },
      request: { metaTagNames: options.social ? SOCIAL_TAGS : undefined },
      options: { ...options, format: 'html' },
    },
    signal,
  );
  return {
    url,
    validators: {},
    page: (read as { output: FetchedArticle['page'] }).output,
    social: read.metaTags,
  };
}

async function handleDebugRequest(
  c: RequestContext,
  { url, parameters, options, signal }: ValidatedRequest,
  { client, pool, settings }: Services,
): Promise<Response> {
  const { bytes, charset, mimeType, status, headers, ...response } = await client.fetch(url, {
    anyStatus: true,
    signal,
  });
  assertNotBlocked(response.url, settings);
  const source = { bytes, charset, mimeType, url: response.url };
  const headerLines = Object.entries(headers).flatMap(([name, value]) =>
    name === 'set-cookie' ? [] : `${name}: ${value}`,
  );
  const view = await pool.run('describePage', { source, view: parameters.debug ?? '', options }, signal);
  return c.text([`${status} ${response.url}`, ...headerLines, '', view].join('\n'));
}

function createResponse(
  c: RequestContext,
  body: string,
  mediaType: string,
  { url, key, parameters }: ValidatedRequest,
): Response {
  // A response authorized by a key in a header must not be served from a shared cache to a client without
  // one.
  const cacheScope = (key && !parameters.key) || hasUrlCredentials(url) ? 'private' : 'public';
  return c.body(body, 200, {
    'content-type': `${mediaType}; charset=UTF-8`,
    'cache-control': `${cacheScope}, max-age=${MAX_AGE_SECONDS}`,
    expires: new Date(Date.now() + MAX_AGE_SECONDS * 1000).toUTCString(),
  });
}
