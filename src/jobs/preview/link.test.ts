import { describe, expect, test } from 'vitest';
import { makeCertificate } from '../../../test/certificate.js';
import { createIntranetPage, createPng, readImageFixture } from '../../../test/preview.js';
import { createRedirect, serveSite } from '../../../test/site.js';
import { draftPreview } from './draft.js';
import { preview } from './preview.js';

const PHOTO = readImageFixture('photo.jpg');
const OG = '<meta property="og:title" content="Declared"><meta property="og:image" content="/og">';
const FORM =
  '<title>Sign in</title><h1>Sign in</h1><form><input name="user"><input type="password"><button>Go</button></form>';
const HTML = { 'content-type': 'text/html' };
/** Sends `prefix` and never ends the response. */
const createStalledRoute = (prefix) => (_, response) => void response.writeHead(200, HTML).write(prefix);

async function fetchPreview(routes, options = {}, path = '/') {
  const site = await serveSite(routes);
  const card = await preview(site.url(path), { allow: [site.host], ...options });
  return { card, site, paths: site.requests.map((request) => request.path) };
}

test('follows redirects and immediate meta refreshes', async () => {
  const createRefreshPage = (delaySeconds, target) =>
    createIntranetPage({ head: `<meta http-equiv="Refresh" content="${delaySeconds}; URL='${target}'">` });
  const { card, site } = await fetchPreview({
    '/': createRedirect('/a'),
    '/a': createRefreshPage(0, '/b'),
    '/b': createRefreshPage(60, '/c'),
  });
  expect(card).toMatchObject({ finalUrl: site.url('/b'), title: 'Pier reopens', status: 'ok' });
  await expect(
    fetchPreview({ '/': createRefreshPage(1, '/a'), '/a': createRefreshPage(0, '/') }),
  ).rejects.toMatchObject({
    code: 'too_many_redirects',
  });
});

test("uses the response's charset and language", async () => {
  const headers = { 'content-type': 'text/html; charset=windows-1251', 'content-language': 'ru' };
  const { card } = await fetchPreview({
    '/': { headers, body: Buffer.from('<title>\xcc\xe8\xf0</title>', 'latin1') },
  });
  expect(card).toMatchObject({ title: 'Мир', lang: 'ru' });
});

test('rejects on a missing page and on abort', async () => {
  await expect(fetchPreview({})).rejects.toMatchObject({ code: 'http_status', status: 404 });
  const controller = new AbortController();
  const routes = { '/': createIntranetPage({ head: OG }), '/og': () => controller.abort() };
  await expect(fetchPreview(routes, { signal: controller.signal })).rejects.toMatchObject({
    code: 'aborted',
  });
});

test('the draft step can be replaced, and exchanges only cloneable data', async () => {
  const draft = async (request) =>
    structuredClone({
      ...(await draftPreview(structuredClone(request))),
      icons: [{ url: request.url, source: 'worker' }],
    });
  const { card } = await fetchPreview(
    { '/': createIntranetPage({ lead: '<img src="/a">' }) },
    { draft, probe: false },
  );
  expect(card).toMatchObject({ title: 'Pier reopens', sources: { image: 'search', icon: 'worker' } });
});

test('trusts a private CA for the page and its image', async () => {
  const { ca, ...tls } = makeCertificate();
  const site = await serveSite({ '/': createIntranetPage({ lead: '<img src="/a">' }), '/a': PHOTO }, tls);
  await expect(preview(site.url(), { allow: [site.host] })).rejects.toMatchObject({ code: 'tls_failed' });
  expect((await preview(site.url(), { allow: [site.host], ca })).image.width).toBe(480);
});

describe('the login status', () => {
  test.each([
    ['401', { status: 401, body: createIntranetPage() }],
    ['403 with a form', { status: 403, body: FORM }],
    [
      'a single sign-on form',
      '<form method="post" action="/idp"><input type="hidden" name="SAMLRequest" value="x"></form>',
    ],
    ['a redirect to an identity provider', createRedirect('/authorize?client_id=wiki&response_type=code')],
    ['a redirect to a form', createRedirect('/sso')],
    ['a redirect to a form in any language', createRedirect('/kirjaudu')],
    ['a form in place of the page', FORM],
  ])('is reported for %s', async (_, reply) => {
    const routes = {
      '/Salaries': reply,
      '/sso': `<head>${OG}</head>${FORM}`,
      '/authorize': `<head>${OG}</head><div id="root"></div><script src="/app.js"></script>`,
      '/kirjaudu': '<p>Tunnus <input> <input type=PASSWORD>',
    };
    for (const fields of [undefined, ['title', 'url']]) {
      const { card, site } = await fetchPreview(routes, { fields }, '/Salaries');
      expect(card).toMatchObject({
        status: 'login',
        title: 'Salaries',
        url: site.url('/Salaries'),
        description: null,
        image: null,
      });
    }
  });

  test('is not reported for a page with Open Graph metadata', async () => {
    const head = '<meta property="og:url" content="/"><meta property="og:description" content="Coffee">';
    expect((await fetchPreview({ '/': head + FORM })).card).toMatchObject({
      status: 'ok',
      description: 'Coffee',
    });
  });

  test('is not reported for a page with a form beside its content', async () => {
    const { card } = await fetchPreview({
      '/': createRedirect('/a'),
      '/a': createIntranetPage({ after: '<form><input type="password"></form>' }),
    });
    expect(card).toMatchObject({ status: 'ok', title: 'Pier reopens' });
  });
});

const CHALLENGE =
  '<title>Just a moment...</title><body><div id="challenge-stage">Checking your browser</div>';
test.each([
  ['a bot check', CHALLENGE, 'challenge'],
  ['a bot check with status 403', { status: 403, body: CHALLENGE }, 'challenge'],
  ['a plain 403', { status: 403, body: '<title>403 Forbidden</title><h1>Forbidden</h1>' }, 'error'],
  ['a 403 with any other body', { status: 403, body: createIntranetPage() }, 'error'],
  ['a 403 without a body', { status: 403 }, 'error'],
  [
    'a soft 404',
    `<title>Page not found</title><meta property="og:title" content="Page not found"><meta property="og:url" content="/">
      <meta property="og:description" content="Our site"><body><h1>Page not found</h1>`,
    'error',
  ],
])('%s gives a card from the URL alone', async (_, reply, status) => {
  for (const fields of [undefined, ['title']]) {
    const { card } = await fetchPreview({ '/Salaries': reply }, { fields }, '/Salaries');
    expect(card).toMatchObject({ status, title: 'Salaries', description: null });
  }
});

describe('limits', () => {
  test('maxBytes yields a card from the bytes read', async () => {
    const { card } = await fetchPreview(
      { '/': createIntranetPage({ after: '<p>More</p>'.repeat(9000) }) },
      { maxBytes: 2000 },
    );
    expect(card).toMatchObject({ title: 'Pier reopens', cutShort: 'too_large' });
  });

  test.each([
    ['the body', { '/': createStalledRoute(`<head>${OG}`) }],
    ['an image', { '/': createIntranetPage({ head: OG }), '/og': () => {} }],
  ])('a timeout in %s yields a partial card', async (_, routes) => {
    const { card, site } = await fetchPreview(routes, { timeout: 1000 });
    expect(card).toMatchObject({ title: 'Declared', image: { url: site.url('/og') }, cutShort: 'timeout' });
  });

  test('a timeout before any response yields a card from the URL', async () => {
    const { card } = await fetchPreview({ '/Leave': () => {} }, { timeout: 50 }, '/Leave');
    expect(card).toMatchObject({ title: 'Leave', cutShort: 'timeout' });
  });
});

describe('requested fields', () => {
  test('stop the download after the head, if it provides them from their top-ranked source', async () => {
    const { card, paths } = await fetchPreview(
      { '/': createStalledRoute(`<head>${OG}</head>`), '/og': PHOTO },
      { fields: ['title', 'image'] },
    );
    expect(card).toMatchObject({ title: 'Declared', image: { width: 480 }, siteName: null, cutShort: null });
    expect(paths).toEqual(['/', '/og']);
  });

  test('are not taken from a lower-ranked source in the head', async () => {
    const { card } = await fetchPreview(
      { '/': createIntranetPage({ head: '<meta name="twitter:title" content="Lesser">', after: OG }) },
      { fields: ['title'] },
    );
    expect(card.title).toBe('Declared');
  });
});

describe('the icon', () => {
  const head = '<link rel="icon" href="/icon"><link rel="manifest" href="/app/manifest">';
  const manifest = JSON.stringify({
    icons: [null, { src: 'small', sizes: '48x48' }, { src: 'large', sizes: '512x512' }],
  });

  test.each([
    ['/icon', { '/icon': '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"/>' }],
    ['/app/large', { '/app/manifest': manifest, '/app/large': createPng(64, 64) }],
    ['/favicon.ico', { '/app/manifest': '{oops', '/favicon.ico': createPng(16, 16) }],
    [null, { '*': '<p>No such page' }],
  ])('is %s when that is the first one available', async (path, routes) => {
    const { card, site } = await fetchPreview({ '/': createIntranetPage({ head }), ...routes });
    expect(card.icon).toBe(path && site.url(path));
  });
});

describe('oEmbed', () => {
  const createOembedLink = (type) => `<link rel="alternate" type="${type}+oembed" href="/oembed?id=1">`;
  const html =
    '<script>alert(1)</script><iframe onload="alert(2)" src="https://player.example/1" width="640" height="100%"></iframe>';
  const reply = {
    type: 'video',
    title: 'Film & sound',
    author_name: 'Ann Roe',
    provider_name: 'Tube',
    thumbnail_url: '/thumb',
    height: 360,
    html,
  };
  const xml = Object.entries(reply).map(
    ([name, value]) => `<${name}>${String(value).replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</${name}>`,
  );

  test.each([
    ['application/json', JSON.stringify(reply)],
    ['text/xml', `<?xml version="1.0"?><oembed>${xml.join('')}</oembed>`],
  ])('in %s fills the card, without its markup', async (type, body) => {
    const routes = {
      '/': createIntranetPage({ head: createOembedLink(type), lead: '<img src="/a">' }),
      '/oembed': body,
      '*': PHOTO,
    };
    const { card, site, paths } = await fetchPreview(routes, { maxWidth: 640 });
    expect(card).toMatchObject({
      title: 'Film & sound',
      author: 'Ann Roe',
      siteName: 'Tube',
      type: 'video',
      image: { url: site.url('/thumb') },
    });
    expect(card.embed).toEqual({
      url: 'https://player.example/1',
      width: 640,
      height: 360,
      type: 'text/html',
    });
    expect(JSON.stringify(card)).not.toMatch(/alert|</);
    expect(paths).toContain('/oembed?id=1&maxwidth=640&maxheight=600');
  });

  test('is discovered in the Link header', async () => {
    const link = `</style>; rel=preload; title="a, <b>", </xml>; rel=alternate; type="text/xml+oembed", </oembed?a=1,2>; rel="alternate"; type="application/json+oembed"`;
    const { card, paths } = await fetchPreview({
      '/': { headers: { link }, body: createIntranetPage() },
      '/oembed': JSON.stringify(reply),
    });
    expect(card).toMatchObject({ title: 'Film & sound', sources: { title: 'oEmbed' } });
    expect(paths).not.toContain('/xml');
  });

  test.each(['javascript:alert(1)', 'http://player.example/1'])(
    'ranks below Open Graph, and does not embed %s',
    async (src) => {
      const body = JSON.stringify({ ...reply, html: `<iframe src="${src}"></iframe>` });
      const { card } = await fetchPreview({
        '/': createIntranetPage({ head: OG + createOembedLink('application/json') }),
        '/oembed': body,
        '*': PHOTO,
      });
      expect(card).toMatchObject({
        title: 'Declared',
        embed: null,
        sources: { image: 'og:image', author: 'oEmbed' },
      });
    },
  );

  test.each([{ oembed: false }, { fields: ['title'] }])('is not requested with %j', async (options) => {
    const { paths } = await fetchPreview(
      { '/': createIntranetPage({ head: OG + createOembedLink('application/json') }) },
      options,
    );
    expect(paths.join()).not.toContain('oembed');
  });
});

describe('the address guard', () => {
  test('covers the page, its redirects and its refreshes', async () => {
    const disallowedSite = await serveSite({ '/': createIntranetPage() });
    const expectedError = { code: 'address_refused' };
    await expect(preview(disallowedSite.url())).rejects.toMatchObject(expectedError);
    await expect(fetchPreview({ '/': createRedirect(disallowedSite.url()) })).rejects.toMatchObject(
      expectedError,
    );
    await expect(
      fetchPreview({ '/': `<meta http-equiv="refresh" content="0;url=${disallowedSite.url()}">` }),
    ).rejects.toMatchObject(expectedError);
    expect(disallowedSite.requests).toEqual([]);
  });

  const createPageReferencing = (url) =>
    createIntranetPage({
      head: `<meta property="og:image" content="${url}og"><link rel="icon" href="${url}icon"><link rel="manifest" href="${url}manifest">
      <link rel="alternate" type="application/json+oembed" href="${url}oembed">`,
      lead: `<img src="${url}a"><img src="/hop">`,
    });

  test('covers every URL that the page references', async () => {
    const disallowedSite = await serveSite({ '*': PHOTO });
    const { card } = await fetchPreview({
      '/': createPageReferencing(disallowedSite.url()),
      '*': createRedirect(disallowedSite.url()),
    });
    expect(card).toMatchObject({ title: 'Pier reopens', image: null, icon: null });
    expect(disallowedSite.requests).toEqual([]);
  });

  test('credentials are sent only to their own origin, and do not persist after the call', async () => {
    const other = await serveSite();
    const withAuthentication =
      (reply) =>
      ({ headers }) =>
        headers.authorization && headers.cookie === 'id=7' ? reply : { status: 401 };
    const site = await serveSite({
      '/': withAuthentication(createPageReferencing(other.url())),
      '/hop': withAuthentication(PHOTO),
    });
    const allow = [site.host, other.host];
    const card = await preview(`http://ann:secret@${site.host}/`, { allow, cookies: 'id=7' });
    expect(card.image.url).toBe(site.url('/hop'));
    expect(JSON.stringify(card)).not.toContain('secret');
    expect(other.requests.map(({ headers }) => headers.authorization ?? headers.cookie)).toEqual(
      Array(5).fill(undefined),
    );
    expect((await preview(site.url(), { allow })).status).toBe('login');
  });
});
