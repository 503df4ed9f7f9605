// Malformed responses that Chromium loads, sent byte for byte.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished } from 'vitest';
import { makeCertificate } from '../../../test/certificate.js';
import { createTestClient, getResponseText } from '../../../test/client.js';
import { serveProxy } from '../../../test/proxy.js';
import { serveSite } from '../../../test/site.js';

const { ca, ...tls } = makeCertificate();
const OK = 'HTTP/1.1 200 OK\r\n';
const BODY = 'Content-Length: 5\r\n\r\nHello';
const CHUNKED = 'Transfer-Encoding: chunked\r\n\r\n';

/** A route that writes `bytes` to the socket, and leaves it open. */
const sendRaw =
  (bytes) =>
  (_, { socket }) =>
    void socket.write(bytes, 'latin1');
const fetchRaw = async (bytes) => createTestClient().fetch((await serveSite({ '/': sendRaw(bytes) })).url());

describe.each([
  [
    'a control character in a cookie',
    `${OK}Set-Cookie: a=\x01\r\nSet-Cookie: b=2\r\n${BODY}`,
    { setCookies: ['b=2'] },
  ],
  ['a control character in a header', `${OK}ETag: "a\x00\x7fb"\r\n${BODY}`, { headers: { etag: '"a  b"' } }],
  ['a folded header', `${OK}Content-Type: text/html;\r\n charset=koi8-r\r\n${BODY}`, { charset: 'koi8-r' }],
  ['interim responses', `HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\n\r\n${OK}${BODY}`, {}],
  ['a space after Content-Length', `${OK}Content-Length: 5 \r\n\r\nHello`, {}],
  ['bare line feeds', 'HTTP/1.1 200 OK\nContent-Length: 5\n\nHello', {}],
  ['padded chunk sizes', `${OK}${CHUNKED}0002  \r\nHe\r\n3 \r\nllo\r\n0 \r\n\r\n`, {}],
  ['both framings', `${OK}Content-Length: 999999999\r\n${CHUNKED}5\r\nHello\r\n0\r\n\r\n`, {}],
  ['junk after the body', `${OK}${BODY}<!-- 0.01 s -->`, {}],
])('a response with %s', (_, bytes, expected) => {
  it.each(['directly', 'through a tunnel'])('is read %s', async (route) => {
    const proxy = route === 'directly' ? undefined : (await serveProxy()).host;
    const site = await serveSite({ '/': sendRaw(bytes) }, proxy && tls);
    const response = await createTestClient({ ca, proxy }).fetch(site.url());
    expect(response).toMatchObject({ status: 200, ...expected });
    expect(getResponseText(response)).toBe('Hello');
  });
});

it.each([
  [['text/html; charset=koi8-r', 'text/html'], 'text/html', 'koi8-r'],
  [['text/html; charset=koi8-r, text/html'], 'text/html', 'koi8-r'],
  [['text/html; charset=koi8-r', 'text/html; charset=gbk', '*/*', 'invalid'], 'text/html', 'gbk'],
  [['text/plain; charset=koi8-r', 'text/html'], 'text/html', undefined],
  [['text/html; x=", text/plain"; charset=gbk'], 'text/html', 'gbk'],
])('reads the Content-Type values %j as a browser does', async (values, mimeType, charset) => {
  const headers = values.map((value) => `Content-Type: ${value}\r\n`).join('');
  expect(await fetchRaw(OK + headers + BODY)).toMatchObject({ mimeType, charset });
});

describe('a connection is not reused', () => {
  const STRAY_RESPONSE = `${OK}Content-Length: 5\r\n\r\nStray`;
  it.each([
    ['both framings', sendRaw(`${OK}Content-Length: 3\r\n${CHUNKED}5\r\nHello\r\n0\r\n\r\n`)],
    ['a second response', sendRaw(OK + BODY + STRAY_RESPONSE)],
    [
      'a response that arrives while it is idle',
      (_, { socket }) =>
        void socket.write(OK + BODY, () => setTimeout(() => socket.write(STRAY_RESPONSE), 10)),
    ],
  ])('after %s', async (_, route) => {
    const site = await serveSite({ '/': route, '/next': 'Next' });
    const client = createTestClient({ retries: 0 });
    expect(getResponseText(await client.fetch(site.url()))).toBe('Hello');
    await expect.poll(() => site.sockets.size, { timeout: 3000 }).toBe(0);
    expect(getResponseText(await client.fetch(site.url('/next')))).toBe('Next');
  });
});

it('does not join the start of a stray response to the next response', async () => {
  const server = createServer((socket) => socket.on('data', () => socket.write(`${OK}${BODY}HTTP/1.1 2`)));
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = createTestClient({ retries: 0 });
  for (const path of ['/', '/next'])
    expect(getResponseText(await client.fetch(`http://127.0.0.1:${server.address().port}${path}`))).toBe(
      'Hello',
    );
});

it('reports a reset during a body that has no length', async () => {
  const site = await serveSite({ '/': sendRaw(`${OK}\r\nHalf`) });
  const { body } = await createTestClient().stream(site.url());
  for (const socket of site.sockets) socket.resetAndDestroy();
  await expect(Array.fromAsync(body)).rejects.toMatchObject({ code: 'connection_failed' });
});

it('reports an invalid chunk size and a protocol switch', async () => {
  await expect(fetchRaw(`${OK}${CHUNKED}2\r\nHe\r\nzz\r\n`)).rejects.toMatchObject({ code: 'bad_response' });
  await expect(
    fetchRaw('HTTP/1.1 101 Switching\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\n'),
  ).rejects.toMatchObject({
    code: 'connection_failed',
  });
});

it('sends only well-formed requests', async () => {
  const site = await serveSite({ '/': 'Page' });
  const client = createTestClient();
  await client.fetch(site.url(), { method: 'DELETE', body: 'é' });
  for (const options of [{ ifChanged: { url: site.url(), etag: '1\r\nX-Extra: 1' } }, { method: 'GET /' }])
    await expect(client.fetch(site.url(), options)).rejects.toMatchObject({ code: 'bad_request' });
  expect(site.requests).toMatchObject([{ body: 'é', headers: { 'content-length': '2' } }]);
});

describe('a gzip body', () => {
  const text = randomBytes(200_000).toString('hex');
  const member = gzipSync(text);
  const namedMember = Buffer.concat([
    member.subarray(0, 10).with(3, 8),
    Buffer.from('a.html\0'),
    member.subarray(10),
  ]);

  async function fetchGzip(parts) {
    const site = await serveSite({
      '/': async (_, response) => {
        response.writeHead(200, { 'content-encoding': 'gzip' });
        for (const part of parts) await sleep(5, response.write(part));
        response.end();
      },
    });
    return getResponseText(await createTestClient().fetch(site.url()));
  }

  it.each([
    ['junk', [Buffer.concat([member, Buffer.from('\n<!-- cached -->')])], 1],
    ['junk that arrives later', [member, 'Warning: headers already sent'], 1],
    ['a second member, and junk', [namedMember, member, '\n'], 2],
    [
      'a split header and trailer',
      [member.subarray(0, 1), member.subarray(1, -8), member.subarray(-8, -6), member.subarray(-6)],
      1,
    ],
  ])('is complete with %s', async (_, parts, memberCount) => {
    expect((await fetchGzip(parts)) === text.repeat(memberCount)).toBe(true);
  });

  it('is rejected with a wrong checksum', async () => {
    await expect(fetchGzip([member.with(-8, ~member.at(-8))])).rejects.toMatchObject({
      code: 'bad_response',
    });
  });
});
