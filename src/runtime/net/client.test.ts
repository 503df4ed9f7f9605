import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync, zstdCompressSync } from 'node:zlib';
import { describe, expect, it, vi } from 'vitest';
import { createTestClient, getResponseText } from '../../../test/client.js';
import { createRedirect, serveSite } from '../../../test/site.js';
import { HttpClient, withClient } from './client.js';
import { getValidators } from './validators.js';

const neverRespond = () => {};
const stallAfterFirstChunk = (_, response) => void response.write('first part');
const resetConnection = (_, response) => void response.socket.resetAndDestroy();
const respondInSequence =
  (...routes) =>
  (request, response) => {
    const route = routes.shift();
    return typeof route === 'function' ? route(request, response) : route;
  };
const waitForSocketsToClose = (site) => vi.waitFor(() => expect(site.sockets.size).toBe(0), 20_000);

describe('a response', () => {
  it('has its final URL, type and charset', async () => {
    const site = await serveSite({
      '/': createRedirect('/page?a=1#part'),
      '/page': { headers: { 'content-type': 'Text/HTML; charset="Shift_JIS"' }, body: 'Hello' },
    });
    const response = await createTestClient().fetch(site.url());
    expect(response).toMatchObject({
      url: site.url('/page?a=1'),
      status: 200,
      mimeType: 'text/html',
      charset: 'Shift_JIS',
    });
    expect(getResponseText(response)).toBe('Hello');
  });

  it('is an error outside 2xx, unless anyStatus is set', async () => {
    const site = await serveSite();
    await expect(createTestClient().fetch(`http://ann:secret@${site.host}/gone`)).rejects.toMatchObject({
      code: 'http_status',
      status: 404,
      message: `Cannot fetch ${site.url('/gone')}: the server responded with 404 Not Found`,
    });
    expect(getResponseText(await createTestClient().fetch(site.url(), { anyStatus: true }))).toBe(
      'Not found',
    );
  });

  it('is 304 when the cached response is still valid', async () => {
    const site = await serveSite({
      '/': ({ headers }) =>
        headers['if-none-match'] === '"1"' ? { status: 304 } : { headers: { etag: '"1"' } },
    });
    const client = createTestClient();
    const ifChanged = getValidators(await client.fetch(site.url()));
    expect((await client.fetch(site.url(), { ifChanged })).status).toBe(304);
  });

  it('is conditional only at the URL that issued the validators', async () => {
    const headers = { etag: '"1"', 'last-modified': 'Mon, 01 Jan 2024 00:00:00 GMT' };
    const site = await serveSite({
      '/latest': createRedirect('/v1'),
      '/broken': { status: 304 },
      '*': ({ path, headers: sent }) =>
        sent['if-none-match'] || sent['if-modified-since'] ? { status: 304 } : { headers, body: path },
    });
    const client = createTestClient();
    const ifChanged = getValidators(await client.fetch(site.url('/latest')));
    expect((await client.fetch(site.url('/latest'), { ifChanged })).status).toBe(304);
    site.routes['/latest'] = createRedirect('/v2');
    expect(getResponseText(await client.fetch(site.url('/latest'), { ifChanged }))).toBe('/v2');
    // Version 0.3.0 stored validators without their URL.
    expect(getResponseText(await client.fetch(site.url('/v1'), { ifChanged: headers }))).toBe('/v1');
    await expect(client.fetch(site.url('/broken'), { ifChanged })).rejects.toMatchObject({ status: 304 });
  });

  it('keeps the Range header across a redirect, and requests no compression', async () => {
    const store = await serveSite({ '/': { status: 206, body: 'abc' } });
    const site = await serveSite({ '/': createRedirect(store.url()) });
    expect((await createTestClient().fetch(site.url(), { headers: { Range: 'bytes=0-2' } })).status).toBe(
      206,
    );
    expect(store.requests[0].headers).toMatchObject({ range: 'bytes=0-2', 'accept-encoding': 'identity' });
  });

  it('can come from an injected fetch', async () => {
    const fetch = (url) => (url.endsWith('/new') ? new Response('Moved') : Response.redirect(`${url}new`));
    const response = await new HttpClient({ fetch }).fetch('https://site.invalid/');
    expect([response.url, getResponseText(response)]).toEqual(['https://site.invalid/new', 'Moved']);
  });

  it.each([
    ['http://ann:sec/ret@host/', 'http://host/'],
    ['ftp://ann:secret@host/', 'ftp://host/'],
    ['ann:secret@host/page', 'host/page'],
    ['file:///page.html', 'file:///page.html'],
  ])('is rejected for %s, with the password removed from the error', async (url, expectedUrl) => {
    await expect(createTestClient().fetch(url)).rejects.toMatchObject({ code: 'bad_url', url: expectedUrl });
  });
});

describe('redirects', () => {
  it('fail on a loop, and on a non-HTTP scheme', async () => {
    const site = await serveSite({ '/': createRedirect('/'), '/file': createRedirect('file:///page.html') });
    await expect(createTestClient().fetch(site.url())).rejects.toMatchObject({ code: 'too_many_redirects' });
    expect(site.requests).toHaveLength(11);
    await expect(createTestClient().fetch(site.url('/file'))).rejects.toMatchObject({ code: 'bad_url' });
  });

  it('read a Location in raw UTF-8', async () => {
    const site = await serveSite({
      '/': (_, response) => void response.socket.end('HTTP/1.1 302 Found\r\nLocation: /café\r\n\r\n'),
      '/caf%C3%A9': 'Open',
    });
    expect(getResponseText(await createTestClient().fetch(site.url()))).toBe('Open');
  });

  it.each([
    [302, 'GET', ''],
    [303, 'GET', ''],
    [307, 'POST', 'a=1'],
  ])('after a POST with status %i continue with %s', async (status, method, body) => {
    const site = await serveSite({ '/': createRedirect('/next', status), '/next': 'Done' });
    await createTestClient().fetch(site.url(), {
      method: 'POST',
      body: 'a=1',
      headers: { 'Content-Length': '3' },
    });
    expect(site.requests[1]).toMatchObject({ method, body });
  });

  it('are returned unfollowed in manual mode', async () => {
    const site = await serveSite({
      '/': { status: 302, headers: { location: '/next', 'set-cookie': ['a=1', 'b=2'] } },
    });
    expect(await createTestClient().fetch(site.url(), { redirect: 'manual' })).toMatchObject({
      status: 302,
      headers: { location: '/next' },
      setCookies: ['a=1', 'b=2'],
    });
  });
});

describe('compression', () => {
  const serveEncoded = (encoding, body) =>
    serveSite({ '/': { headers: { 'content-encoding': encoding }, body } });

  it.each([
    ['gzip', gzipSync('Hello')],
    ['X-GZIP', gzipSync('Hello').subarray(0, -8)],
    ['deflate', deflateSync('Hello')],
    ['deflate', deflateRawSync('Hello')],
    ['br', brotliCompressSync('Hello')],
    ['zstd', Buffer.concat([zstdCompressSync('Hel'), zstdCompressSync('lo')])],
    ['gzip, br', brotliCompressSync(gzipSync('Hello'))],
    ['utf-8', 'Hello'],
  ])('decodes %s', async (encoding, body) => {
    expect(getResponseText(await createTestClient().fetch((await serveEncoded(encoding, body)).url()))).toBe(
      'Hello',
    );
  });

  it.each(['gzip', 'br', 'zstd', 'gzip,gzip,gzip,gzip'])(
    'reports a body that is not valid %s',
    async (encoding) => {
      const site = await serveEncoded(encoding, 'These words were never compressed.');
      await expect(createTestClient().fetch(site.url())).rejects.toMatchObject({ code: 'bad_response' });
    },
  );

  it('rejects a Zstandard window larger than 8 MiB', async () => {
    // RFC 8878: the magic number, a frame header with this window, and one raw block.
    const createZstdFrame = (windowLog) =>
      Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, (windowLog - 10) << 3, 9, 0, 0, 0x41]);
    const fetchZstdFrame = async (windowLog) =>
      createTestClient().fetch((await serveEncoded('zstd', createZstdFrame(windowLog))).url());
    expect(getResponseText(await fetchZstdFrame(23))).toBe('A');
    await expect(fetchZstdFrame(24)).rejects.toMatchObject({ code: 'bad_response' });
  });

  it.each([
    ['gzip', gzipSync],
    ['zstd', zstdCompressSync],
  ])('stops a %s bomb at maxBytes', async (name, compress) => {
    const megabyte = compress(Buffer.alloc(1_000_000));
    const site = await serveEncoded(
      `${name}, ${name}`,
      compress(Buffer.concat(Array(10_000).fill(megabyte))),
    );
    const { bytes, cutShort } = await createTestClient().fetch(site.url(), {
      maxBytes: 300_000,
      partial: true,
    });
    expect([bytes.length, cutShort.code]).toEqual([300_000, 'too_large']);
  });
});

describe('limits', () => {
  it('allow a body of exactly maxBytes, and no more', async () => {
    const site = await serveSite({ '/': '12345' });
    expect(getResponseText(await createTestClient({ maxBytes: 5 }).fetch(site.url()))).toBe('12345');
    await expect(createTestClient({ maxBytes: 4 }).fetch(site.url())).rejects.toMatchObject({
      code: 'too_large',
    });
  });

  it('time out while waiting for headers, and for an injected fetch', async () => {
    const site = await serveSite({ '/': neverRespond });
    for (const client of [createTestClient(), createTestClient({ fetch: () => new Promise(neverRespond) })]) {
      await expect(client.fetch(site.url(), { timeout: 50 })).rejects.toMatchObject({
        code: 'timeout',
        message: `Cannot fetch ${site.url()}: timed out after 0.05 s`,
      });
    }
  });

  it('keep the partial body received before the deadline', async () => {
    const site = await serveSite({ '/': stallAfterFirstChunk });
    const response = await createTestClient().fetch(site.url(), { timeout: 1500, partial: true });
    expect([getResponseText(response), response.cutShort.code]).toEqual(['first part', 'timeout']);
  });

  it("include the caller's signal", async () => {
    const controller = new AbortController();
    const site = await serveSite({ '/': () => controller.abort(), '/hang': neverRespond });
    const fetchPath = (path, signal) => createTestClient().fetch(site.url(path), { signal });
    await expect(fetchPath('/', controller.signal)).rejects.toMatchObject({ code: 'aborted' });
    await expect(fetchPath('/', controller.signal)).rejects.toMatchObject({ code: 'aborted' });
    expect(site.requests).toHaveLength(1);
    await expect(fetchPath('/hang', AbortSignal.timeout(20))).rejects.toMatchObject({ code: 'timeout' });
  });

  it('are validated', () => {
    expect(() => new HttpClient({ timeout: Number.NaN })).toThrow('timeout must be a number');
  });
});

describe('retries', () => {
  it('follow a connection reset and a 503 response', async () => {
    const site = await serveSite({ '/': respondInSequence(resetConnection, { status: 503 }, 'At last') });
    expect(getResponseText(await createTestClient().fetch(site.url()))).toBe('At last');
  });

  it.each([
    { 'retry-after': '1' },
    { 'retry-after': 'Mon, 01 Jan 2001 00:00:01 GMT', date: 'Mon, 01 Jan 2001 00:00:00 GMT' },
  ])('wait for %o', async (headers) => {
    const site = await serveSite({ '/': respondInSequence({ status: 429, headers }, 'Now') });
    await createTestClient().fetch(site.url());
    expect(site.requests[1].time - site.requests[0].time).toBeGreaterThan(950);
  });

  it('are not made past the deadline, or for a POST', async () => {
    const site = await serveSite({
      '/': { status: 429, headers: { 'retry-after': '3600' } },
      '/post': resetConnection,
    });
    await expect(createTestClient().fetch(site.url())).rejects.toMatchObject({
      status: 429,
      retryAfter: 3_600_000,
    });
    await expect(createTestClient().fetch(site.url('/post'), { method: 'POST' })).rejects.toMatchObject({
      code: 'connection_failed',
    });
    expect(site.requests).toHaveLength(2);
  });
});

describe('connections', () => {
  it.each([
    ['SSH-2.0\r\n\r\n', 'bad_response'],
    ['HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\nHalf', 'connection_failed'],
    [
      'HTTP/1.1 200 OK\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nHalf\r\n',
      'connection_failed',
    ],
  ])('that send %j fail', async (bytes, code) => {
    const site = await serveSite({ '/': (_, response) => void response.socket.end(bytes) });
    await expect(createTestClient().fetch(site.url())).rejects.toMatchObject({ code });
  });

  it.each([65_536, 300_000])(
    'that close after %i bytes deliver the complete body to a slow reader',
    async (size) => {
      const body = randomBytes(size);
      const site = await serveSite({ '/': { headers: { connection: 'close' }, body } });
      const chunks = [];
      const response = await createTestClient().stream(site.url());
      await sleep(50);
      for await (const chunk of response.body) chunks.push(await sleep(10, chunk));
      expect(Buffer.concat(chunks).equals(body)).toBe(true);
    },
  );

  it('are reused', async () => {
    const site = await serveSite({ '/': 'Page' });
    const client = createTestClient();
    for (let count = 0; count < 10; count++) await client.fetch(site.url());
    expect(site.sockets.size).toBeLessThan(3);
  });

  it('close when a body is abandoned', async () => {
    const site = await serveSite({ '/': stallAfterFirstChunk });
    const { body } = await createTestClient().stream(site.url());
    const [socket] = site.sockets;
    for await (const _ of body) break;
    await vi.waitFor(() => expect(socket.destroyed).toBe(true), 20_000);
  });

  it('are closed when withClient returns', async () => {
    const site = await serveSite({ '/': 'Page', '/stall': stallAfterFirstChunk });
    const unreadResponse = await withClient(site.url(), { allow: [site.host] }, async (client) => {
      await client.fetch(site.url());
      return client.stream(site.url('/stall'));
    });
    await waitForSocketsToClose(site);
    await expect(unreadResponse.body[Symbol.asyncIterator]().next()).rejects.toMatchObject({
      code: 'aborted',
    });
  });
});
