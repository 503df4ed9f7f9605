import { expect, it, onTestFinished, vi } from 'vitest';
import { createTestClient } from '../../../test/client.js';
import { createRedirect, serveSite } from '../../../test/site.js';
import { HostQueue } from './host-queue.js';
import { MAX_ROBOTS_BYTES, RobotsPolicy } from './robots.js';

const getStatusOrErrorCode = (responsePromise) =>
  responsePromise.then(
    ({ status }) => status,
    ({ code }) => code,
  );

it('obeys the Unhusk group, including at redirects, with one download', async () => {
  const site = await serveSite({
    '/robots.txt':
      '\uFEFFUser-agent: Unhusk\r\nDisallow: /closed\r\nAllow: /closed/ajar\r\n\r\nUser-agent: *\r\nDisallow: /',
    '/away': createRedirect('/closed'),
    '*': 'Page',
  });
  const client = createTestClient({ robots: true });
  const paths = ['/', '/closed', '/closed/ajar', '/away'];
  const outcomes = await Promise.all(paths.map((path) => getStatusOrErrorCode(client.fetch(site.url(path)))));
  expect(outcomes).toEqual([200, 'robots_disallowed', 200, 'robots_disallowed']);
  expect(site.requests.map(({ path }) => path).sort()).toEqual(['/', '/away', '/closed/ajar', '/robots.txt']);
  expect(await getStatusOrErrorCode(client.fetch(site.url('/closed'), { throttled: false }))).toBe(200);
});

it.each([
  ['is missing', { status: 404 }, 200],
  ['is forbidden', { status: 403 }, 200],
  ['redirects in a loop', createRedirect('/robots.txt'), 200],
  ['is too long', `User-agent: *\n#${'.'.repeat(MAX_ROBOTS_BYTES - 27)}\nDisallow: /other`, 200],
  ['returns 500', { status: 500 }, 'robots_disallowed'],
  ['returns 429', { status: 429 }, 'robots_disallowed'],
  ['resets the connection', (_, response) => void response.destroy(), 'connection_failed'],
])('handles a robots.txt that %s', async (_, route, expected) => {
  const site = await serveSite({ '/robots.txt': route, '/': 'Page' });
  expect(await getStatusOrErrorCode(createTestClient({ robots: true, retries: 0 }).fetch(site.url()))).toBe(
    expected,
  );
});

it('applies Crawl-delay', async () => {
  const site = await serveSite({ '/robots.txt': 'User-agent: *\nCrawl-delay: 0.3', '/': 'Page' });
  const client = createTestClient({ robots: true, queue: new HostQueue({ intervalMs: 0 }) });
  const startMs = performance.now();
  await Promise.all([client.fetch(site.url()), client.fetch(site.url())]);
  expect(site.requests[2].time - startMs).toBeGreaterThanOrEqual(300);
});

it('evicts the least recently used origins, and expires entries after a day', async () => {
  const download = vi.fn(async () => ({ bytes: Buffer.alloc(MAX_ROBOTS_BYTES, '#') }));
  const robots = new RobotsPolicy(download);
  const countDownloads = async (host) => {
    download.mockClear();
    await robots.checkUrl(new URL(`http://${host}.invalid/`));
    return download.mock.calls.length;
  };
  for (let host = 0; host < 20; host++) await countDownloads(host);
  expect([await countDownloads(19), await countDownloads(0)]).toEqual([0, 1]);
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 25 * 3600_000);
  onTestFinished(() => clock.mockRestore());
  expect(await countDownloads(19)).toBe(1);
});

it.each([
  ['/a-%2A.html', '/a-*.html', '/a-b.html'],
  ['/a-%24', '/a-$', '/a-'],
  ['/a$b', '/a$b', '/a'],
  ['/a*b$ # Comment', '/a*$b', '/a*b$'],
])('the rule %s disallows %s, and allows %s', async (rule, ...paths) => {
  const site = await serveSite({ '/robots.txt': `User-agent: *\nDisallow: ${rule}\n`, '*': 'Page' });
  const client = createTestClient({ robots: true });
  const outcomes = await Promise.all(paths.map((path) => getStatusOrErrorCode(client.fetch(site.url(path)))));
  expect(outcomes).toEqual(['robots_disallowed', 200]);
});
