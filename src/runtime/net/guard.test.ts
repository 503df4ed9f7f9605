import { describe, expect, it } from 'vitest';
import { createTestClient, getResponseText } from '../../../test/client.js';
import { createRedirect, serveSite } from '../../../test/site.js';
import { AddressGuard, isPublicAddress } from './guard.js';

const ADDRESS_REFUSED_ERROR = { code: 'address_refused' };

describe('the classifier', () => {
  it.each(['8.8.8.8', '172.32.0.1', '2606:4700::1', '::ffff:8.8.8.8'])('accepts %s', (address) => {
    expect(isPublicAddress(address)).toBe(true);
  });

  it.each([
    ...[
      '0.0.0.0',
      '10.1.2.3',
      '100.64.0.1',
      '127.0.0.2',
      '169.254.1.1',
      '172.16.0.1',
      '192.168.1.1',
      '224.0.0.1',
    ],
    ...[
      '::',
      '::1',
      '::7f00:1',
      '::ffff:7f00:1',
      '64:ff9b::a00:1',
      '2002:a00:1::',
      'fd00::1',
      'fe80::1%eth0',
      'fec0::1',
    ],
  ])('rejects %s', (address) => {
    expect(isPublicAddress(address)).toBe(false);
  });
});

describe('allow', () => {
  it.each([
    [' Wiki.Corp ', 'http://wiki.corp.:81', '10.0.0.1', true],
    ['wiki.corp', 'http://my.wiki.corp', '10.0.0.1', false],
    ['*.corp', 'http://my.wiki.corp', '10.0.0.1', true],
    ['*.corp', 'http://mycorp', '10.0.0.1', false],
    ['bücher.corp', 'http://bücher.corp', '10.0.0.1', true],
    ['wiki.corp:443', 'https://wiki.corp', '10.0.0.1', true],
    ['wiki.corp:80', 'https://wiki.corp', '10.0.0.1', false],
    ['10.0.0.0/8', 'http://wiki.corp', '::ffff:10.9.9.9', true],
    ['10.0.0.0/8', 'http://wiki.corp', 'fd00::1', false],
    ['10.0.0.1', 'http://wiki.corp', '10.0.0.2', false],
    ['fd00::/8', 'http://wiki.corp', 'fd00::1', true],
    ['::1', 'http://[::1]:81', '::1', true],
    ['[::1]:82', 'http://[::1]:81', '::1', false],
  ])('with %j, %s at %s: %s', (entry, url, address, expected) => {
    expect(new AddressGuard([entry]).isAllowed(new URL(url), address)).toBe(expected);
  });

  it.each([
    '',
    '*',
    '8080',
    '10.1',
    '10/8',
    '10.0.0.0/33',
    '10.0.0.256',
    'http://wiki.corp',
    'wiki:99999',
    'a b',
  ])('rejects the invalid entry %j', (entry) =>
    expect(() => new AddressGuard([entry])).toThrow(`Cannot allow "${entry}"`),
  );
});

describe('a client', () => {
  it.each(['127.0.0.1', 'localhost', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]'])(
    'never connects to %s unless it is allowed',
    async (host) => {
      const site = await serveSite({ '/': 'Private' });
      await expect(
        createTestClient({ allow: [] }).fetch(`http://${host}:${site.port}/`),
      ).rejects.toMatchObject(ADDRESS_REFUSED_ERROR);
      expect([site.sockets.size, site.requests.length]).toEqual([0, 0]);
    },
  );

  it.each(['localhost', '127.0.0.1', '127.0.0.0/8'])(
    'reaches localhost when %s is allowed',
    async (entry) => {
      const site = await serveSite({ '/': 'Private' });
      expect(
        getResponseText(await createTestClient({ allow: [entry] }).fetch(`http://localhost:${site.port}/`)),
      ).toBe('Private');
    },
  );

  it.each(['127.0.0.1', 'localhost'])('rejects a redirect to another port of %s', async (host) => {
    const privateSite = await serveSite({ '/page': 'Private' });
    const url = `http://${host}:${privateSite.port}/page`;
    const site = await serveSite({ '/': createRedirect(url) });
    await expect(createTestClient({ allow: [site.host] }).fetch(site.url())).rejects.toMatchObject({
      ...ADDRESS_REFUSED_ERROR,
      url,
    });
    expect(privateSite.requests).toEqual([]);
  });
});
