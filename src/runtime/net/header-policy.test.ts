import { once } from 'node:events';
import { describe, expect, it } from 'vitest';
import { createTestClient } from '../../../test/client.js';
import { createRedirect, serveSite } from '../../../test/site.js';
import { withClient } from './client.js';

const SECRETS = { login: 'ann:secret', cookies: 'id=1', headers: { 'X-Key': 'k', 'Accept-Language': 'de' } };
const EXPECTED_SECRET_HEADERS = {
  authorization: `Basic ${btoa('ann:secret')}`,
  cookie: 'id=1',
  'x-key': 'k',
};
const listSecretHeaders = (headers) => Object.keys(EXPECTED_SECRET_HEADERS).filter((name) => name in headers);

async function captureHeaders(url, options) {
  const fetch = (_, { headers }) => Response.json(headers);
  const { bytes } = await createTestClient({ ...options, fetch }).fetch(url);
  return JSON.parse(bytes.toString());
}

describe('credentials', () => {
  it('are sent to the given URL, but not to its redirect targets or links', async () => {
    const other = await serveSite({ '*': 'Elsewhere' });
    const site = await serveSite({ '/': createRedirect(other.url()) });
    await withClient(site.url(), { ...SECRETS, allow: ['127.0.0.1'] }, async (client) => {
      await client.fetch(site.url());
      await client.fetch(other.url('/linked'));
    });
    expect(site.requests[0].headers).toMatchObject(EXPECTED_SECRET_HEADERS);
    expect(
      other.requests.map(({ headers }) => [listSecretHeaders(headers), headers['accept-language']]),
    ).toEqual([
      [[], 'de'],
      [[], 'de'],
    ]);
  });

  it.each([
    ['http://a.invalid', 'https://a.invalid/', 3],
    ['https://a.invalid', 'http://a.invalid/', 0],
    ['https://a.invalid', 'https://www.a.invalid/', 0],
    ['http://a.invalid:81', 'https://a.invalid/', 0],
  ])('for %s, sent to %s: %i', async (origin, url, expectedCount) => {
    expect(
      listSecretHeaders(await captureHeaders(url, { ...SECRETS, credentialOrigins: [origin] })),
    ).toHaveLength(expectedCount);
  });

  it('in a URL or a request are sent only to its origin', async () => {
    const other = await serveSite({ '/': 'Elsewhere' });
    const site = await serveSite({ '/': createRedirect('/next'), '/next': createRedirect(other.url()) });
    await createTestClient().fetch(`http://ann:s%65cret@${site.host}/`, {
      headers: { 'x-key': 'k', cookie: 'id=1' },
    });
    expect(site.requests[1].headers).toMatchObject(EXPECTED_SECRET_HEADERS);
    expect(listSecretHeaders(other.requests[0].headers)).toEqual([]);
  });

  it('require credentialOrigins', () => {
    expect(() => createTestClient({ login: 'ann:secret' })).toThrow('credentialOrigins');
  });
});

describe('headers', () => {
  it("from getSiteHeaders are recomputed at each redirect, and overridden by the user's", async () => {
    const site = await serveSite({ '/': createRedirect('/next'), '/next': 'Page' });
    const getSiteHeaders = (url) =>
      url === site.url() ? { 'User-Agent': 'Pattern', cookie: 'consent=1' } : undefined;
    await createTestClient().fetch(site.url(), { getSiteHeaders });
    await createTestClient({ userAgent: 'Mine' }).fetch(site.url(), { getSiteHeaders });
    expect(site.requests.map(({ headers }) => [headers['user-agent'], headers.cookie])).toEqual([
      ['Pattern', 'consent=1'],
      [expect.stringContaining('Unhusk'), undefined],
      ['Mine', 'consent=1'],
      ['Mine', undefined],
    ]);
  });

  it('cannot contain a line break', () => {
    expect(() => createTestClient({ userAgent: 'a\r\nX-More: 1' })).toThrow(
      'Cannot send the header "user-agent"',
    );
  });
});

describe('cookies', () => {
  it.each([
    [false, [undefined, 'seen=1', undefined]],
    [true, [undefined, 'seen=1', 'seen=1']],
  ])('from a site, with keepCookies %s', async (keepCookies, expectedCookies) => {
    const site = await serveSite({
      '/': { status: 302, headers: { location: '/page', 'set-cookie': 'seen=1' } },
      '/page': '',
    });
    const client = createTestClient({ keepCookies });
    await client.fetch(site.url());
    await client.fetch(site.url('/page'));
    expect(site.requests.map(({ headers }) => headers.cookie)).toEqual(expectedCookies);
  });

  it('with non-ASCII characters are sent as UTF-8', async () => {
    const site = await serveSite({ '/': 'Page' });
    await createTestClient({ cookies: '127.0.0.1\tFALSE\t/\tFALSE\t0\tcity\tКиїв' }).fetch(site.url());
    expect(Buffer.from(site.requests[0].headers.cookie, 'latin1').toString()).toBe('city=Київ');
  });

  const netscape = [
    '# Netscape HTTP Cookie File',
    '',
    '.news.invalid\tTRUE\t/\tFALSE\t0\twide\t1',
    '#HttpOnly_news.invalid\tFALSE\t/paid\tTRUE\t9999999999\tnarrow\t2',
    'news.invalid\tFALSE\t/\tFALSE\t1\told\t3',
    '127.0.0.1\tTRUE\t/\tFALSE\t\tempty\t',
  ].join('\n');
  const json = [
    { domain: '.news.invalid', name: 'wide', value: '1', expires: -1 },
    { domain: 'news.invalid', hostOnly: true, path: '/paid', secure: true, name: 'narrow', value: '2' },
    { domain: 'news.invalid', name: 'old', value: '3', expirationDate: 1 },
    { domain: '127.0.0.1', name: 'empty', value: '' },
  ];

  it.each([
    ['a Netscape file', netscape],
    [
      'one with a BOM, CRLF and spaces',
      `\uFEFF${netscape.replace('\t\t', '\t0\t').replaceAll('\n', ' \r\n').replaceAll('\t', '   ')}`,
    ],
    ["an extension's JSON", JSON.stringify(json)],
    ["Playwright's JSON", JSON.stringify({ cookies: json })],
  ])('from %s are sent only to matching URLs', async (_, cookies) => {
    const expected = {
      'https://news.invalid/paid/1': 'narrow=2; wide=1',
      'http://news.invalid/paid/1': 'wide=1',
      'https://www.news.invalid/paid/1': 'wide=1',
      'https://other.invalid/': undefined,
      'http://127.0.0.1/': 'empty=',
    };
    for (const [url, cookie] of Object.entries(expected)) {
      expect((await captureHeaders(url, { cookies })).cookie, url).toBe(cookie);
    }
  });

  it.each(['::1', '[::1]', '[::1]:8080'])('for the IPv6 domain %s are sent', async (domain) => {
    const options = { cookies: `${domain}\tFALSE\t/\tFALSE\t0\tid\t1`, allow: ['::1'] };
    expect((await captureHeaders('http://[::1]:8080/', options)).cookie).toBe('id=1');
  });

  it.each([
    [`${netscape}\nnews.invalid\tsecret`, 'line 7'],
    [`${netscape}\nnews.invalid\tTRUE\t/\tFALSE\t0\tid\tsecret;1`, 'line 7'],
    [JSON.stringify([...json, { domain: 'a b', name: 'id', value: 'secret' }]), 'cookie 5'],
  ])('that are invalid are skipped with a warning if others are valid', async (cookies, position) => {
    const warned = once(process, 'warning');
    expect((await captureHeaders('http://news.invalid/', { cookies })).cookie).toBe('wide=1');
    const [{ message }] = await warned;
    expect(message).toMatch(new RegExp(`^Skipped 1 of 5 cookies.*${position}`));
    expect(message).not.toContain('secret');
  });

  it.each([
    ['# Netscape HTTP Cookie File\nnews.invalid\tsecret', 'line 2'],
    ['[{"name":"secret"}]', 'cookie 1'],
    ['{"secret', 'JSON'],
    ['news.invalid\tTRUE\t/\tFALSE\tnever\tid\tsecret', 'line 1'],
    ['news.invalid\tTRUE\t/\tFALSE\t0\tid\tsecret\0', 'control character'],
  ])('that are invalid are reported without their values', (cookies, expectedMessage) => {
    expect(() => createTestClient({ cookies })).toThrow(expectedMessage);
    expect(() => createTestClient({ cookies })).not.toThrow('secret');
  });
});
