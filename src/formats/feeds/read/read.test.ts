import { expect, test } from 'vitest';
import { createRssFeed, createRssItem } from '../../../../test/feeds.js';
import { readFeed } from './read.js';

const url = 'https://example.com/news/feed';
const ITEM = '<title>Café</title><link>https://example.com/a</link>';
const PLAIN_RSS = createRssFeed([`<item>${ITEM}</item>`]);
const parseItem = (inner) => readFeed(createRssFeed([`<item>${inner}</item>`]), { url }).items[0];
const createAtom = (
  entry,
  attributes = '',
) => `<feed xmlns="http://www.w3.org/2005/Atom" ${attributes}><title>News</title>
  <author><name>Desk</name></author><entry>${entry}</entry></feed>`;
const createRdf = (
  namespace,
) => `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="${namespace}">
  <channel><title>News</title></channel><item>${ITEM}</item></rdf:RDF>`;
const withEncodingDeclaration = (encoding) => PLAIN_RSS.replace('?>', ` encoding="${encoding}"?>`);

const VARIANTS = {
  'RSS 0.90': createRdf('http://my.netscape.com/rdf/simple/0.9/'),
  'RSS 0.91': `<!DOCTYPE rss PUBLIC "-//Netscape Communications//DTD RSS 0.91//EN" "rss-0.91.dtd">${PLAIN_RSS.replace('2.0', '0.91')}`,
  'RSS 1.0': createRdf('http://purl.org/rss/1.0/'),
  'RSS 2.0': PLAIN_RSS,
  Atom: createAtom('<title>Café</title><link href="https://example.com/a"/>'),
  'JSON Feed': `\ufeff{"version": "https://jsonfeed.org/version/1", "title": "News", "items": [{"id": 1, "title": "Café", "url": "/a"}]}`,
  'space before the declaration': `\r\n\n  ${PLAIN_RSS}`,
  'a leading server warning': `<br /><b>Warning</b>: headers already sent${PLAIN_RSS}`,
  'a leading comment that mentions tags': `<!-- Not <html> or <feed >, but RSS -->${PLAIN_RSS}`,
  'an HTML entity': PLAIN_RSS.replace('é', '&eacute;'),
  'a relative link': PLAIN_RSS.replace('https://example.com/a', ' ../a '),
  'a feed truncated in the second item': PLAIN_RSS.replace(
    '</channel></rss>',
    '<item><description><![CDATA[Cut o',
  ),
  'a feed truncated between elements': PLAIN_RSS.replace('</channel></rss>', '<item><title>Second</title>'),
  'Latin-1, declared after a space': Buffer.from(` ${withEncodingDeclaration('ISO-8859-1')}`, 'latin1'),
  'Latin-1, undeclared': Buffer.from(PLAIN_RSS, 'latin1'),
  'UTF-16': Buffer.from(`\ufeff${withEncodingDeclaration('UTF-16')}`, 'utf16le'),
  'UTF-8 declared as UTF-16': Buffer.from(withEncodingDeclaration('UTF-16')),
  'UTF-8 that quotes a meta tag': Buffer.from(
    PLAIN_RSS.replace('</item>', '<description><![CDATA[<meta charset="koi8-r">]]></description></item>'),
  ),
};

test.each(Object.entries(VARIANTS))('reads %s', (_, input) => {
  expect(readFeed(input, { url })).toMatchObject({
    title: 'News',
    items: [{ title: 'Café', link: 'https://example.com/a' }],
  });
});

test("the response's charset overrides the XML declaration, which overrides detection", () => {
  const bytes = Buffer.from(
    withEncodingDeclaration('windows-1251').replace('Café', '\xcc\xe8\xf0'),
    'latin1',
  );
  expect(readFeed(bytes).items[0].title).toBe('Мир');
  expect(
    readFeed(Buffer.from(withEncodingDeclaration('windows-1251')), { charset: 'utf-8' }).items[0].title,
  ).toBe('Café');
});

test('preserves unescaped ampersands', () => {
  expect(parseItem('<title>R&D; Q&A</title><link>https://example.com/?a=1&copy=2</link>')).toMatchObject({
    title: 'R&D; Q&A',
    link: 'https://example.com/?a=1&copy=2',
  });
});

test.each([
  ['Fri, 09 May 2014 15:02:04 +0200', '2014-05-09T13:02:04.000Z'],
  ['Fri, 9 May 2014 15:02:04 GMT', '2014-05-09T15:02:04.000Z'],
  ['Fri, 09 May 14 15:02 EDT', '2014-05-09T19:02:00.000Z'],
  ['Thu, 09 Jan 2014 15:02:04 CST', '2014-01-09T21:02:04.000Z'],
  ['Seg, 24 Set 2018 19:42:40 -0300', '2018-09-24T22:42:40.000Z'],
  ['2014-05-09 15:02:04', '2014-05-09T15:02:04.000Z'],
  ['soon', undefined],
])('parses the date %s', (date, expected) => {
  expect(parseItem(`<title>A</title><pubDate>${date}</pubDate>`).published).toBe(expected);
});

test('the ID is the guid, then the link, then a stable hash', () => {
  expect(parseItem('<guid isPermaLink="false">007</guid>')).toMatchObject({ id: '007', link: undefined });
  expect(parseItem('<guid>https://example.com/b</guid>').link).toBe('https://example.com/b');
  expect(parseItem('<link>https://Example.com</link>').id).toBe('https://Example.com');
  expect(parseItem('<title>A</title>').id).toBe(parseItem('<title>A</title><category>New</category>').id);
  expect(parseItem('<title>A</title>').id).not.toBe(parseItem('<title>B</title>').id);
});

test('removes executable content', () => {
  const html =
    '<p onclick="x()">Hi <a href="javascript:x()">there</a><script>x()</script><img src="i.png" alt="I">';
  const item = parseItem(
    `${ITEM}<description><![CDATA[${html}]]></description><enclosure url="javascript:x()"/>`,
  );
  expect(item.summary).toMatch(/^<p>Hi there.*<img src="https:\/\/example.com\/i.png" alt="I">/s);
  expect(JSON.stringify(item)).not.toContain('x()');
  expect(parseItem('<title>A</title><link>javascript:x()</link>').link).toBeUndefined();
});

test("supports Atom's text types, xml:base and inherited authors", () => {
  const entry = `<id>tag:1</id><title>The &lt;b&gt;bold&lt;/b&gt; tag</title><summary type="text">1 &lt; 2</summary>
    <link rel="enclosure" href="a.mp3" length="5" type="audio/mpeg"/><link href="a"/>
    <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>Some <em>text</em></p></div></content>`;
  expect(readFeed(createAtom(entry, 'xml:base="/blog/"'), { url }).items[0]).toMatchObject({
    id: 'tag:1',
    title: 'The <b>bold</b> tag',
    link: 'https://example.com/blog/a',
    summary: '<p>1 &lt; 2</p>',
    content: '<p>Some <em>text</em></p>',
    authors: [{ name: 'Desk' }],
    enclosures: [{ url: 'https://example.com/blog/a.mp3', length: 5, type: 'audio/mpeg' }],
  });
});

test("resolves links against the feed's website when there is no URL", () => {
  const feed = readFeed(
    createRssFeed([createRssItem('/a'), createRssItem('/b')], '<link>https://example.org/</link>'),
    { max: 1 },
  );
  expect(feed.items.map(({ link }) => link)).toEqual(['https://example.org/a']);
});

test.each([
  createRssFeed(
    ['/a', '/b', '/c'].map((link) => createRssItem(link, '<!-- <item> --><note><![CDATA[<item>]]></note>')),
  ),
  `<feed xmlns="http://www.w3.org/2005/Atom">${[1, 2, 3].map((id) => `<entry><id>${id}</id></entry>`).join('')}</feed>`,
  JSON.stringify({
    version: 'https://jsonfeed.org/version/1.1',
    title: 'News',
    items: ['1', '2', '3'].map((id) => ({ id })),
  }),
])('counts the items past max (format %#)', (text) => {
  expect([1, 3, 4].map((max) => readFeed(text, { max }).omitted)).toEqual([
    { capped: 2 },
    undefined,
    undefined,
  ]);
});

test('never expands entities declared in a DTD', () => {
  const doctype = '<!DOCTYPE rss [<!ENTITY a "aaaa"><!ENTITY b SYSTEM "file:///etc/hostname">]>';
  expect(readFeed(doctype + PLAIN_RSS.replace('Café', '&a;&b;')).items[0].title).toBe('&a;&b;');
});

test.each([
  ['', 'not_a_feed'],
  ['{"items": []}', 'not_a_feed'],
  [`<!DOCTYPE html><p>A feed looks so: ${PLAIN_RSS}`, 'not_a_feed'],
  ['<rss version="2.0"><channel><title><![CDATA[Cut', 'bad_feed'],
  ['{"version": "https://jsonfeed.org/version/1", ', 'bad_feed'],
])('rejects %j', (input, code) => {
  expect(() => readFeed(input)).toThrow(expect.objectContaining({ code }));
});

test('items with the same link and no ID get distinct IDs', () => {
  const items = ['a', 'a', 'b'].map(
    (path, index) => `<item><title>${index}</title><link>/${path}</link></item>`,
  );
  const ids = readFeed(createRssFeed(items), { url }).items.map(({ id }) => id);
  expect(new Set(ids).size).toBe(3);
  expect(ids[2]).toBe('https://example.com/b');
});

test.each(['', 'none', ' '])('the charset %j does not hide the XML declaration', (charset) => {
  const xml = withEncodingDeclaration('windows-1251').replace('Café', '\xcc\xe8\xf0');
  expect(readFeed(Buffer.from(xml, 'latin1'), { charset }).items[0].title).toBe('Мир');
});

test('an empty element in XHTML content encloses nothing', () => {
  const content = `<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">
    <script src="a.js"/><style/><p>One<br/><a id="a"/><b/>two</p></div></content>`;
  expect(readFeed(createAtom(content)).items[0].content).toBe('<p>One<br>two</p>');
});

test.each([
  [{ feed: '/f/' }, '/f/post/a', '/f/b'],
  [{ feed: '/f/', entry: 'e/' }, '/f/e/post/a', '/f/e/b'],
  [{ feed: '/f/', entry: 'e/', link: 'l/', content: 'c/' }, '/f/e/l/post/a', '/f/e/c/b'],
  [{ link: '/l/' }, '/l/post/a', '/l/post/b'],
  [{ content: 'c/' }, '/news/post/a', '/news/c/b'],
  [{}, '/news/post/a', '/news/post/b'],
])('resolves xml:base %j in Atom and RSS', (bases, linkPath, contentPath) => {
  const getBase = (name) => (bases[name] ? ` xml:base="${bases[name]}"` : '');
  const html = '<![CDATA[<a href="b">B</a>]]>';
  const atom = `<feed xmlns="http://www.w3.org/2005/Atom"${getBase('feed')}><title>News</title><entry${getBase('entry')}>
    <link${getBase('link')} href="post/a"/><content type="html"${getBase('content')}>${html}</content></entry></feed>`;
  const rss = `<rss version="2.0"><channel${getBase('feed')}><title>News</title><item${getBase('entry')}>
    <link${getBase('link')}>post/a</link><content:encoded${getBase('content')}>${html}</content:encoded></item></channel></rss>`;
  for (const xml of [atom, rss]) {
    expect(readFeed(xml, { url }).items[0]).toMatchObject({
      link: `https://example.com${linkPath}`,
      content: `<p><a href="https://example.com${contentPath}">B</a></p>`,
    });
  }
});
