import { describe, expect, test } from 'vitest';
import { createNewsPage, createParagraph, createParagraphs } from '../../test/news-page.js';
import { createRedirect, serveSite } from '../../test/site.js';
import { extractUrl } from './article.js';
import { readSource } from './read.js';

async function fetchArticle(routes, options = {}, pattern?: string) {
  const site = await serveSite(routes);
  const patterns = pattern ? { '127.0.0.1': pattern } : undefined;
  const url = site.url(Object.keys(routes)[0]);
  const page = await extractUrl(url, {
    allow: [site.host],
    format: 'text',
    retries: 0,
    patterns,
    ...options,
  });
  const labels = [...page.content.matchAll(/(\w+)-1 began/g)].map((match) => match[1]).join(' ');
  return { page, labels, site, paths: site.requests.map(({ path }) => path) };
}

const createPage = (label, pager = '', options = {}) =>
  createNewsPage(`${createParagraphs(label)}<div class="pager">${pager}</div>`, options);
const createLink = (href, text = 'More') => `<a href="${href}">${text}</a>`;
const NEXT = "next_page_link: //div[@class='pager']/a";

describe('with a pattern', () => {
  test('joins the pages, without the header that each repeats', async () => {
    const withLede = (label, pager) =>
      createPage(label, pager).replace('</h1>', `</h1>${createParagraph('Lede-1')}`);
    const { page, labels, site } = await fetchArticle(
      {
        '/a': withLede('A', createLink('b')),
        '/b': withLede('B', createLink('/c#top')),
        '/c': withLede('C', createLink('/a')),
      },
      {},
      NEXT,
    );
    expect(labels).toBe('Lede A B C');
    expect(page.pages).toEqual(['/a', '/b', '/c'].map(site.url));
    expect(page.partial).toBeUndefined();
    expect(site.requests).toHaveLength(3);
  });

  test('stops at a redirect to a page that it has read', async () => {
    const { labels, page } = await fetchArticle(
      { '/a': createPage('A', createLink('/b')), '/b': createRedirect('/a') },
      {},
      NEXT,
    );
    expect([labels, page.partial]).toEqual(['A', undefined]);
  });

  test('keeps what it has read when a page fails, or at the cap', async () => {
    const routes = { '/a': createPage('A', createLink('/b')), '/b': createPage('B', createLink('/c')) };
    expect(await fetchArticle(routes, {}, NEXT)).toMatchObject({
      labels: 'A B',
      page: { partial: expect.stringContaining('404') },
    });
    const capped = await fetchArticle(routes, { maxPages: 2 }, NEXT);
    expect(capped).toMatchObject({
      paths: ['/a', '/b'],
      page: { partial: expect.stringContaining('maxPages') },
    });
    expect((await fetchArticle(routes, { maxPages: 1 }, NEXT)).paths).toEqual(['/a']);
  });

  test('does not leave the allowed addresses', async () => {
    const other = await serveSite({ '*': createPage('B') });
    const { page } = await fetchArticle({ '/a': createPage('A', createLink(other.url())) }, {}, NEXT);
    expect(page.partial).toContain(other.url());
    expect(other.requests).toEqual([]);
  });

  test('numbers footnotes through the article', async () => {
    const noted = (label, pager) =>
      createNewsPage(`<div id="t">${createParagraphs(label)}<p>Said<sup><a href="#fn1" role="doc-noteref">1</a></sup> ${label}</p>
        <ol class="footnotes"><li id="fn1">Note ${label}</li></ol></div><div class="pager">${pager}</div>`);
    const routes = { '/a': noted('A', createLink('/b')), '/b': noted('B', '') };
    const { page } = await fetchArticle(routes, { format: 'markdown' }, `${NEXT}\nbody: //*[@id='t']`);
    expect(page.content).toMatch(/Said\[\^1\] A.*Said\[\^2\] B.*\[\^1\]: Note A\s+\[\^2\]: Note B/s);
  });

  test('takes the single-page view for one hop, if its guard passes and it loads', async () => {
    const routes = {
      '/a': createPage('A', createLink('/all')),
      '/all': createPage('All', createLink('/more')),
    };
    const single = "single_page_link: //div[@class='pager']/a\nreplace_string(pager): gone";
    expect(await fetchArticle(routes, {}, single)).toMatchObject({ labels: 'All', paths: ['/a', '/all'] });
    expect((await fetchArticle(routes, {}, `${single}\nif_page_contains: //table`)).paths).toEqual(['/a']);
    expect((await fetchArticle({ '/a': routes['/a'] }, {}, single)).labels).toBe('A');
  });

  test("sends its user agent, unless the user's is set", async () => {
    const getSentUserAgent = async (options) =>
      (await fetchArticle({ '/': createPage('A') }, options, 'http_header(User-Agent): Site')).site
        .requests[0].headers['user-agent'];
    expect([await getSentUserAgent({}), await getSentUserAgent({ userAgent: 'Mine' })]).toEqual([
      'Site',
      'Mine',
    ]);
  });
});

describe('without a pattern', () => {
  test.each([
    ['/story', '/story?page=2', '/story?page=3', 'Next'],
    ['/story/', '/story/2/', '/story/3/', ''],
    ['/story-123.html', '/story-123-2.html', '/story-123-3.html', ''],
    ['/story/page/1', '/story/page/2', '/story/page/3', 'Next »'],
    ['/story?utm_source=x', '/story/seite-2', '/story/seite-3', 'Nächste Seite'],
  ])('follows %s to %s', async (first, second, third, text) => {
    const routes = {
      [first]: createPage('A', createLink(second, text || '2') + createLink(third, '3')),
      [second]: createPage('B', createLink(first, '1') + createLink(third, text || '3')),
      [third]: createPage('C', createLink(second, '2')),
    };
    expect((await fetchArticle(routes)).labels).toBe('A B C');
  });

  const teasers = ['A', 'B', 'C']
    .map((label) => `<h2>${createLink(`/${label}`, label)}</h2>${createParagraph(label)}`)
    .join('');
  const posts = ['A', 'B', 'C', 'D'].map(
    (label) => `<div class="post"><div>${label}</div>${createParagraph(label)}</div>`,
  );
  test.each([
    ['the next post', '/story', createPage('A', '<a rel="next" href="/other-story">Next</a>')],
    ['the next post by number', '/posts/1', createPage('A', '<a rel="next" href="/posts/2">Next</a>')],
    ['a sequel', '/story', createPage('A', '<a rel="next" href="/story-2">Next</a>')],
    ['a listing', '/latest', createNewsPage(teasers + createLink('/latest?page=2', '2'))],
    ['a category', '/category/boats/', createPage('A', createLink('/category/boats/page/2', '2'))],
    ['a thread', '/boats', createNewsPage(posts.join('') + createLink('/boats?page=2', '2'))],
    [
      'comments',
      '/story',
      createPage('A', '', { after: `<div id="comments">${createLink('/story?page=2', '2')}</div>` }),
    ],
    [
      'a gallery after the article',
      '/story',
      createPage('A', '', {
        after: `<h2>Our videos</h2>${'<div><iframe src="/clip"></iframe></div>'.repeat(8)}<nav>${createLink('?page=2', '2')}</nav>`,
      }),
    ],
    ['comments by address', '/story/', createPage('A', createLink('/story/comment-page-2/', '2'))],
  ])('does not follow to %s', async (_, path, html) => {
    expect((await fetchArticle({ [path]: html })).paths).toEqual([path]);
  });

  test.each([
    ['repeats the first', createPage('A')],
    ['has another title', createPage('B', '', { title: 'Council opens a new library' })],
  ])('leaves out a second page that %s', async (_, second) => {
    const { labels, page } = await fetchArticle({
      '/s': createPage('A', createLink('/s?page=2', '2')),
      '/s?page=2': second,
    });
    expect([labels, page.pages, page.partial]).toEqual(['A', undefined, undefined]);
  });
});

describe('meta refresh', () => {
  const refresh = (content) => `<meta http-equiv="Refresh" content="${content}">`;

  test.each(['0;url=/b', "5; URL='b'", '0, /b'])('%s is followed', async (content) => {
    const { labels } = await fetchArticle(
      { '/a': `${refresh(content)}Moved`, '/b': createPage('B') },
      { selector: 'article' },
    );
    expect(labels).toBe('B');
  });

  test.each([
    refresh('300'),
    refresh('20;url=/b'),
    refresh('0;url=/a'),
    `<noscript>${refresh('0;url=/b')}</noscript>`,
  ])('%s is not', async (head) =>
    expect((await fetchArticle({ '/a': createPage('A', '', { head }) })).paths).toEqual(['/a']),
  );

  test('ends on a loop or an endless chain, and fails as a redirect would', async () => {
    expect((await fetchArticle({ '/a': refresh('0;url=/b'), '/b': refresh('0;url=/a') })).paths).toEqual([
      '/a',
      '/b',
    ]);
    expect(
      (await fetchArticle({ '/a': ({ path }) => refresh(`0;url=/a?${path.length}${path}`) })).paths,
    ).toHaveLength(6);
    await expect(fetchArticle({ '/a': refresh('0;url=/gone') })).rejects.toThrow('404');
  });
});

describe('frames', () => {
  test('the frame with the content is read', async () => {
    const frameset = '<frameset><frame src="menu"><frame src="main"></frameset>';
    expect(
      (await fetchArticle({ '/': frameset, '/menu': createLink('/x'), '/main': createPage('Main') })).labels,
    ).toBe('Main');
    expect(
      (await fetchArticle({ '/': createNewsPage('<iframe src="/in"></iframe>'), '/in': createPage('In') }))
        .labels,
    ).toBe('In');
  });

  test('not when the page has content of its own, nor from another site', async () => {
    const other = await serveSite({ '*': createPage('B') });
    expect((await fetchArticle({ '/': createPage('A', '<iframe src="/in"></iframe>') })).paths).toEqual([
      '/',
    ]);
    await fetchArticle(
      { '/': createNewsPage(`<iframe src="${other.url()}"></iframe>`) },
      { allow: ['127.0.0.1'] },
    );
    expect(other.requests).toEqual([]);
  });
});

test('pages can be read in another thread', async () => {
  const readCloned = async (source, request) =>
    structuredClone(await readSource(structuredClone(source), structuredClone(request), { format: 'text' }));
  const routes = { '/s': createPage('A', createLink('/s?page=2', '2')), '/s?page=2': createPage('B') };
  expect((await fetchArticle(routes, { read: readCloned })).labels).toBe('A B');
});
