import { describe, expect, test } from 'vitest';
import { createNewsPage, createParagraph, createParagraphs } from '../../../../test/news-page.js';
import { parseHtml } from '../../html/parse.js';
import { getOuterHtml } from '../../html/serialize.js';
import { PatternDirectory, toPatternFiles } from '../../patterns/directory.js';
import { Patterns } from '../../patterns/patterns.js';
import { compileCss } from '../../query/css.js';
import { extract } from '../extract.js';

const url = 'https://www.example.com/news/ferry';
const SHARE_BUTTONS =
  '<div class="share-buttons"><a href="/f">Share on Facebook</a> <a href="/t">Tweet</a></div>';
const PAGE = createNewsPage(
  `<p class="byline">By Ann Lee</p><div id="text">${createParagraphs('Story')}${SHARE_BUTTONS}<p hidden>Secret</p></div>`,
  { after: '<aside><i class="who">Bo Chan</i><i class="when">3 March 2021</i><b>Other title</b></aside>' },
);

const extractText = (html, options = {}) => extract(html, { url, format: 'text', ...options });
const extractWithUserPattern = (pattern, html = PAGE, options = {}) =>
  extractText(html, { patterns: { 'example.com': pattern }, ...options });
const extractWithStandardPatterns = (patternTexts, html = PAGE) =>
  extractText(html, {
    explain: true,
    patterns: new Patterns({ standard: [new PatternDirectory(toPatternFiles(patternTexts))] }),
  });

describe('a selector', () => {
  test('returns all that it matches, except hidden text and the title', () => {
    const page = extractText(PAGE, { selector: 'article' });
    expect(page).toMatchObject({ method: 'selector', title: 'The ferry is saved' });
    expect(page.content).toMatch(/^By Ann Lee\n\nStory-1 .*Share on Facebook Tweet$/s);
  });

  test('is cleaned with prune: true', () => {
    expect(extractText(PAGE, { selector: '#text', prune: true }).content).toMatch(/^Story-1 .*winter\.$/s);
  });

  test.each([
    ['aside i', 'Bo Chan\n\n3 March 2021'],
    ['h1', 'The ferry is saved'],
    ['p[hidden]', 'Secret'],
    ['#foot, #foot p', 'Copyright Harbour News'],
  ])('%s returns only what it matches', (selector, content) => {
    expect(extractText(PAGE, { selector }).content).toBe(content);
  });

  test('takes precedence over a pattern, and has no fallback', () => {
    expect(extractWithUserPattern('body: //article', PAGE, { selector: 'footer' }).content).toBe(
      'Copyright Harbour News',
    );
    expect(() => extractText(PAGE, { selector: '.none' })).toThrow(
      expect.objectContaining({ code: 'no_match' }),
    );
    expect(() => extractText(PAGE, { selector: 'p[' })).toThrow(
      expect.objectContaining({ code: 'bad_option' }),
    );
  });
});

test.each([{}, { selector: '#text' }, { patterns: { 'example.com': 'body: //main' } }])(
  'strip works with %j',
  (options) => {
    const { content } = extractText(PAGE, { ...options, strip: ['#text p:first-child', 'aside'] });
    expect(content).toContain('Story-2');
    expect(content).not.toMatch(/Story-1|Bo Chan/);
  },
);

test("the edit hook receives a copy of the caller's tree", () => {
  const document = parseHtml(PAGE);
  const originalHtml = getOuterHtml(document);
  const edit = (copy) => compileCss('#text p').first(copy)?.remove();
  expect(
    extractWithUserPattern('strip: //nav\nreplace_string(ferry.): boat.', document, { edit }).content,
  ).toMatch(/^Story-2.*boat/);
  expect(extractText(document, { edit, selector: 'p' }).content).not.toContain('Story-1');
  expect(getOuterHtml(document)).toBe(originalHtml);
});

describe("the user's pattern", () => {
  test('is applied however little it matches, and is reported as the source', () => {
    const page = extractWithUserPattern('# The footer\nbody: //nothing\nbody: //footer', PAGE, {
      explain: true,
    });
    expect(page).toMatchObject({ method: 'pattern', content: 'Copyright Harbour News' });
    expect(page.explanation?.sources.content).toBe('pattern example.com:3 (body: //footer)');
    expect(page.explanation?.blocks[0].fate).toBe('it is outside the matched body');
  });

  test('is pruned only with prune: yes', () => {
    expect(extractWithUserPattern('body: //article').content).toContain('Tweet');
    expect(extractWithUserPattern('body: //article\nprune: yes').content).not.toContain('Tweet');
  });

  test('sets each metadata field independently', () => {
    const page = extractWithUserPattern(
      "title: //aside/b\nauthor: //i[@class='who']\ndate: //b\ndate: string(//i[2])",
    );
    expect(page).toMatchObject({
      title: 'Other title',
      authors: ['Bo Chan'],
      published: '2021-03-03',
      method: 'model',
    });
  });

  test('excludes the matched title from the body', () => {
    const page = extractWithUserPattern(
      'title: //div/div\nbody: //main',
      '<main><div><div>Odd</div><p>Text</p></div></main>',
    );
    expect(page).toMatchObject({ title: 'Odd', content: 'Text' });
  });

  test('reports its invalid lines, and applies the others', () => {
    expect(extractWithUserPattern('body: //footer\ntitl: //h1')).toMatchObject({
      content: 'Copyright Harbour News',
      patternFaults: [{ file: 'example.com', line: 2, message: 'Unknown directive "titl"' }],
    });
  });

  test('can disable autodetection', () => {
    const page = extractWithUserPattern('body: //none\ntitle: //none\nautodetect_on_failure: no');
    expect(page).toMatchObject({ content: '', title: null, authors: ['Ann Lee'] });
  });

  test('is found for a saved page by its canonical link', () => {
    const html = createNewsPage(createParagraphs('A'), { head: `<link rel="canonical" href="${url}">` });
    expect(extractWithUserPattern('body: //footer', html, { url: undefined }).method).toBe('pattern');
  });

  const SMALL_PAGE = `<body class="has-ad"><main><p class="x-ad-y">One</p><p id="two">Two <img src="/ads/a.png" alt="A"
    data-big="/big.png"></p><noscript><p>Three</p></noscript></main>`;
  test.each([
    ['body: //main/p/text()', 'One\n\nTwo'],
    ['body: //noscript', 'Three'],
    ['strip_id_or_class: "-ad"\nstrip_image_src: /ads/\nbody: //main', 'Two'],
    ['strip: //p[1]\nstrip_attr: //img/@src\nstrip: //img/@data-big\nbody: //main/p[1]', 'Two'],
    ['wrap_in(blockquote): //main/p[1]\nbody: //blockquote', '> One'],
    ['find_string: One\nreplace_string: $& Uno\nreplace_string(Uno): Eins\nbody: //main/p[1]', '$& Eins'],
    ['src_lazy_load_attr: data-big\nbody: //main/p[2]', 'Two ![A](https://www.example.com/big.png)'],
    ['post_strip_attr: //img/@alt\nbody: //p[img/@alt]', 'Two ![](https://www.example.com/ads/a.png)'],
  ])('%j', (pattern, content) => {
    expect(extractWithUserPattern(pattern, SMALL_PAGE, { format: 'markdown' }).content).toBe(content);
  });

  test('flags native ads, skips JSON-LD and inserts the image', () => {
    const head = `<meta property="og:image" content="/lead.jpg"><script type="application/ld+json">
      {"@type":"NewsArticle","datePublished":"2020-01-02"}</script>`;
    const html = createNewsPage(createParagraph('A'), { head });
    expect(extractText(html).published).toBe('2020-01-02');
    const pattern = 'native_ad_clue: //h1\nskip_json_ld: yes\ninsert_detected_image: yes';
    expect(extractWithUserPattern(pattern, html, { format: 'markdown' })).toMatchObject({
      nativeAd: true,
      published: null,
      content: expect.stringMatching(/^!\[\]\(https:\/\/www.example.com\/lead.jpg\)\n\nA began/),
    });
  });

  test('cannot expand a page beyond maxBytes', () => {
    const pattern = 'replace_string(e): eeeeeeeeee\n'.repeat(20);
    expect(() => extractWithUserPattern(pattern, PAGE, { maxBytes: 100_000 })).toThrow(
      expect.objectContaining({ code: 'too_large' }),
    );
  });
});

describe('a standard pattern', () => {
  test('is pruned by default', () => {
    const page = extractWithStandardPatterns({
      'example.com': 'body: //article\nstrip: //p[contains(., "Story-3")]',
    });
    expect(page.method).toBe('pattern');
    expect(page.content).toMatch(/^Story-1.*Story-2 before the winter\.$/s);
  });

  test.each([
    'body: //footer\nprune: no',
    "strip: //*[@id='text']",
    "body: //article\nstrip: //*[@id='text']",
  ])('is ignored when stale: %j', (pattern) => {
    const page = extractWithStandardPatterns({ 'example.com': `${pattern}\ntitle: //aside/b` });
    expect(page).toMatchObject({
      method: 'model',
      title: 'The ferry is saved',
      content: extractText(PAGE).content,
    });
  });

  test('is pruned even with prune: no', () => {
    expect(
      extractWithStandardPatterns({ 'example.com': 'body: //article\nprune: no' }).content,
    ).not.toContain('Tweet');
  });

  test.each([
    ['title: //aside/b', { title: 'Other title' }],
    ['title: //title', { title: 'The ferry is saved' }],
    ['title: //article', { title: 'The ferry is saved' }],
    ['author: //aside/i[1]\ndate: //aside/i[2]', { authors: ['Bo Chan'], published: '2021-03-03' }],
    ['author: "Ann Lee Harbour"', { authors: ['Ann Lee'] }],
  ])('with %j returns %j', (pattern, fields) => {
    expect(extractWithStandardPatterns({ 'example.com': pattern })).toMatchObject(fields);
  });

  test('cannot disable JSON-LD', () => {
    const head =
      '<script type="application/ld+json">{"@type":"Article","datePublished":"2020-01-02"}</script>';
    const page = extractWithStandardPatterns(
      { 'example.com': 'skip_json_ld: yes' },
      createNewsPage(createParagraph('A'), { head }),
    );
    expect(page.published).toBe('2020-01-02');
  });

  test('with global scope fills only the empty fields', () => {
    const page = extractWithStandardPatterns(
      { global: 'title: //aside/b\ndate: "2019-05-06"' },
      createNewsPage(createParagraphs('A'), { after: '<aside><b>No</b></aside>' }),
    );
    expect(page).toMatchObject({ title: 'The ferry is saved', published: '2019-05-06' });
  });

  test('with global scope replaces a custom tag, and strips by class and id', () => {
    const global = `replace_string(<x-note): <p\nreplace_string(</x-note>): !</p>
      strip: //*[contains(@class, 'ad-wrapper')]\nstrip_id_or_class: "share"`;
    const extractText = (html) =>
      extractWithStandardPatterns(
        { global },
        createNewsPage(createParagraphs('A') + html + createParagraphs('B')),
      ).content;
    expect(extractText('<x-note>The ferry sails at noon on every day of the week</x-note>')).toContain(
      'the week!',
    );
    for (const attribute of ['class="top-ad-wrapper"', 'class="a reshared"', 'id="share"'])
      expect(extractText(`<div ${attribute}>${createParagraphs('C')}</div>`)).not.toContain('C-1');
    expect(extractText(`<div class="ad-wrappe shar">${createParagraphs('C')}</div>`)).toContain('C-1');
  });

  test('is found by fingerprint, and may rewrite the source', () => {
    const html = createNewsPage(createParagraphs('A'), {
      head: '<meta content="WordPress 6" name="generator">',
    });
    const patternTexts = { '.wordpress.com': 'body: //article\nreplace_string(A-1): Z-1' };
    expect(extractWithStandardPatterns(patternTexts, html)).toMatchObject({
      method: 'pattern',
      content: expect.stringMatching(/^Z-1/),
    });
    expect(extractWithStandardPatterns(patternTexts).method).toBe('model');
  });
});

describe('markup', () => {
  test.each([
    ['articleBody', `<div itemprop="articleBody">${createParagraphs('A')}${SHARE_BUTTONS}</div>`],
    [
      'hNews',
      `<div class="hentry"><div class="entry-content">${createParagraphs('A')}${SHARE_BUTTONS}</div></div>`,
    ],
    [
      'h-entry',
      `<div class="h-entry"><div class="e-content">${createParagraphs('A')}${SHARE_BUTTONS}</div></div>`,
    ],
  ])('%s proposes a region that the model cleans', (name, body) => {
    const page = extractText(createNewsPage(body), { explain: true });
    expect(page).toMatchObject({ method: 'microformat', content: expect.stringMatching(/^A-1.*winter\.$/s) });
    expect(page.explanation?.sources.content).toBe(`microformat ${name}`);
  });

  const renderEntry = (title, content) =>
    `<div class="h-entry"><h2 class="p-name">${title}</h2><div class="e-content">${content}</div></div>`;
  const SIDEBAR = `<div>${createParagraphs('Sidebar')}</div>`;

  test('selects a short entry beside longer text', () => {
    const page = extractText(renderEntry('Arrival', 'The ferry is in.') + SIDEBAR);
    expect(page).toMatchObject({
      method: 'microformat',
      content: expect.stringMatching(/The ferry is in\.$/),
    });
  });

  test.each([
    ['is empty', renderEntry('Arrival', '') + SIDEBAR],
    ['is truncated', renderEntry('Arrival', 'The ferry is…') + SIDEBAR],
    ['links to another page', renderEntry('<a href="/arrival">Arrival</a>', 'The ferry is in.') + SIDEBAR],
    ['is one of several', renderEntry('Arrival', 'The ferry is in.').repeat(2) + SIDEBAR],
    [
      'follows the titled text',
      `<h1>About the ferry</h1>${SIDEBAR}${renderEntry('Arrival', 'The ferry is in.')}`,
    ],
  ])('is ignored when a short entry %s', (_, html) => {
    expect(extractText(html)).toMatchObject({
      method: 'model',
      content: expect.stringContaining('Sidebar-3'),
    });
  });

  test('is ignored when it contains almost no content', () => {
    const page = extractText(
      createNewsPage(createParagraphs('A'), { after: '<div itemprop="articleBody">Read more</div>' }),
    );
    expect(page).toMatchObject({ method: 'model', content: expect.stringContaining('A-3') });
  });
});

test('MediaWiki pages need no configuration', () => {
  const html = `<meta name="generator" content="MediaWiki 1.43"><h1 id="firstHeading">Ferry</h1>
    <div id="mw-content-text">${createParagraphs('A')}<h2>Routes<span class="mw-editsection">[edit]</span></h2>
    <ul><li><a href="/wiki/Dover">Dover</a></li></ul><div class="navbox">Boats</div></div>`;
  expect(extractText(html)).toMatchObject({ method: 'pattern', title: 'Ferry' });
  expect(extractText(html).content).toMatch(/winter\.\n\nRoutes\n\n.*Dover$/);
  expect(extractText(html, { patterns: false }).method).toBe('model');
});

describe('keep and extend_body', () => {
  const html = createNewsPage(
    `<div id="lead">${createParagraphs('A')}</div><div id="rest">${createParagraphs('B')}</div>`,
  );
  const extractText = (pattern, options = {}) =>
    extract(html, {
      url: 'https://example.com/a',
      format: 'text',
      patterns: { 'example.com': pattern },
      ...options,
    }).content;

  test.each(['', 'body: //article', 'body: //article\nprune: yes'])(
    'keep adds its match to the content of "%s"',
    (pattern) => {
      expect(extractText(`${pattern}\nkeep: //footer`)).toBe(
        `${extractText(pattern)}\n\nCopyright Harbour News`,
      );
    },
  );

  test('keep does not apply with a selector', () => {
    expect(extractText('keep: //footer', { selector: '#lead' })).not.toContain('Copyright');
  });

  test('extend_body adds the content that the body misses', () => {
    expect(extractText("body: //div[@id='lead']")).not.toContain('B-1');
    expect(extractText("body: //div[@id='lead']\nextend_body: yes")).toBe(extractText(''));
  });
});
