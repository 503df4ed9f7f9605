import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { createSecureServer } from 'node:http2';
import { createServer } from 'node:net';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { makeCertificate } from '../../../test/certificate.js';
import { createTestClient, getResponseText } from '../../../test/client.js';
import { collectGarbage } from '../../../test/heap.js';
import { serveProxy } from '../../../test/proxy.js';
import { createRedirect, serveSite } from '../../../test/site.js';

const { ca, ...tls } = makeCertificate();

describe('TLS', () => {
  it('trusts a private CA only when it is passed in ca', async () => {
    const site = await serveSite({ '/': 'Secure' }, tls);
    await expect(createTestClient().fetch(site.url())).rejects.toMatchObject({ code: 'tls_failed' });
    const bundle = `Our CAs\n${makeCertificate().ca}\n${ca}`.replaceAll('\n', '\r\n');
    expect(
      getResponseText(await createTestClient({ ca: bundle }).fetch(`https://localhost:${site.port}/`)),
    ).toBe('Secure');
  });

  it('reports only the reason of an OpenSSL error', async () => {
    const site = await serveSite();
    await expect(createTestClient().fetch(`https://${site.host}/`)).rejects.toThrow(
      /established \([a-z ]+\)$/,
    );
  });

  it('uses HTTP/1.1 with a server that prefers HTTP/2, directly and through a proxy', async () => {
    const server = createSecureServer({ ...tls, allowHTTP1: true }, (request, response) =>
      response.end(request.httpVersion),
    );
    onTestFinished(() => void server.close());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    for (const proxy of [undefined, `http://${(await serveProxy()).host}`])
      expect(
        getResponseText(
          await createTestClient({ ca, proxy }).fetch(`https://localhost:${server.address().port}/`),
        ),
      ).toBe('1.1');
  });

  it('checks the certificate against the URL, not the Host header', async () => {
    const site = await serveSite({ '/': 'Secure' }, tls);
    const response = await createTestClient({ ca }).fetch(site.url(), { headers: { host: 'other.invalid' } });
    expect([getResponseText(response), site.requests[0].headers.host]).toEqual(['Secure', 'other.invalid']);
  });

  it('reports a CA that is not a certificate', () => {
    expect(() => createTestClient({ ca: 'ca.pem' })).toThrow('Cannot read the CA');
  });

  it('times out on a stalled handshake, and closes the socket', async () => {
    const server = createServer((socket) => socket.resume()).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const client = createTestClient({ timeout: Number.POSITIVE_INFINITY });
    const connected = once(server, 'connection');
    const responsePromise = client.fetch(`https://127.0.0.1:${server.address().port}/`, { timeout: 100 });
    await expect(responsePromise).rejects.toMatchObject({ code: 'timeout' });
    const [socket] = await connected;
    client.close();
    await once(socket, 'close');
  });
});

describe('a proxy', () => {
  it('forwards HTTP and tunnels HTTPS, with its credentials', async () => {
    const secure = await serveSite({ '/': 'Secure' }, tls);
    const site = await serveSite({ '/': createRedirect(`https://localhost:${secure.port}/`) });
    const proxy = await serveProxy('ann:p@ss');
    const client = createTestClient({
      ca,
      allow: [site.host, 'localhost'],
      proxy: `http://ann:p%40ss@${proxy.host}`,
    });
    expect(getResponseText(await client.fetch(site.url()))).toBe('Secure');
    expect(proxy.targets).toEqual([site.url(), `localhost:${secure.port}`]);
    expect(secure.requests[0].headers['proxy-authorization']).toBeUndefined();
  });

  it('may itself be reached over TLS', async () => {
    const [site, secure] = [await serveSite({ '/': 'Plain' }), await serveSite({ '/': 'Secure' }, tls)];
    const proxy = `https://${(await serveProxy(undefined, tls)).host}`;
    const client = createTestClient({ ca, proxy, allow: ['wiki.invalid', secure.host] });
    expect(getResponseText(await client.fetch(`http://wiki.invalid:${site.port}/`))).toBe('Plain');
    expect(getResponseText(await client.fetch(secure.url()))).toBe('Secure');
  });

  it('never receives a request for a private address', async () => {
    const privateSite = await serveSite({ '/': 'Private' });
    const site = await serveSite({
      '/ip': createRedirect(privateSite.url()),
      '/name': createRedirect(`http://localhost:${privateSite.port}/`),
    });
    const proxy = await serveProxy();
    const client = createTestClient({ allow: [site.host], proxy: proxy.host });
    for (const path of ['/ip', '/name']) {
      await expect(client.fetch(site.url(path))).rejects.toMatchObject({ code: 'address_refused' });
    }
    expect(proxy.targets).toEqual([site.url('/ip'), site.url('/name')]);
  });

  it('may resolve an allowed name itself, whose certificate is still checked', async () => {
    const [site, secure] = [await serveSite({ '/': 'Inside' }), await serveSite({}, tls)];
    const client = createTestClient({ ca, allow: ['wiki.invalid'], proxy: (await serveProxy()).host });
    expect(getResponseText(await client.fetch(`http://wiki.invalid:${site.port}/`))).toBe('Inside');
    await expect(client.fetch(`https://wiki.invalid:${secure.port}/`)).rejects.toMatchObject({
      code: 'tls_failed',
    });
  });

  it.each([undefined, tls])('is named in the error when it rejects the credentials', async (secure) => {
    const [site, proxy] = [await serveSite({}, secure), await serveProxy('ann:right')];
    const error = await createTestClient({ proxy: `ann:wrong@${proxy.host}` })
      .fetch(site.url())
      .catch((error) => error);
    expect(error.code).toBe('proxy_failed');
    expect(error.message).toMatch(new RegExp(`the proxy ${proxy.host} failed .*407`));
  });

  it('keeps a tunnel open, and closes one that is not established in time', async () => {
    const [site, proxy] = [await serveSite({ '/': 'Secure' }, tls), await serveProxy()];
    const client = createTestClient({ ca, proxy: proxy.host });
    for (let count = 0; count < 5; count++) await client.fetch(site.url());
    expect(proxy.targets.length).toBeLessThan(3);

    const silentProxy = createServer((socket) => socket.resume()).listen(0, '127.0.0.1');
    onTestFinished(() => void silentProxy.close());
    await once(silentProxy, 'listening');
    const closed = once(silentProxy, 'connection').then(([socket]) => once(socket, 'close'));
    const options = { proxy: `127.0.0.1:${silentProxy.address().port}`, timeout: 500 };
    await expect(createTestClient(options).fetch(site.url())).rejects.toMatchObject({ code: 'timeout' });
    await closed;
  });

  it('must have an HTTP or HTTPS URL', () => {
    expect(() => createTestClient({ proxy: 'ftp://ann:secret@proxy' })).toThrow(
      'Cannot use the proxy "ftp://proxy"',
    );
  });
});

it('reports a refused connection', async () => {
  const site = await serveSite();
  await site.close();
  await expect(createTestClient().fetch(site.url())).rejects.toThrow('the connection was refused');
});

it('releases closed sockets while the client is open', async () => {
  const sockets = [];
  const recordSocket = ({ socket }) => sockets.push(new WeakRef(socket));
  subscribe('net.client.socket', recordSocket);
  onTestFinished(() => void unsubscribe('net.client.socket', recordSocket));
  const site = await serveSite({ '/': { headers: { connection: 'close' } } });
  const client = createTestClient();
  for (let count = 0; count < 20; count++) await client.fetch(site.url());
  expect(sockets).toHaveLength(20);
  await vi.waitFor(async () => {
    await collectGarbage();
    expect(sockets.filter((socket) => socket.deref()).length).toBeLessThan(10);
  }, 20_000);
});
