import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRssFeed, getElementTexts, parseXml } from '../../../../test/feeds.js';
import { readFeed } from '../read/read.js';
import { writeFeed } from './write.js';

const PODCAST = `<rss version="2.0" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"
  xmlns:podcast="https://podcastindex.org/namespace/1.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel>
  <title>Talk &amp; more</title><link>https://example.com/</link><language>en</language>
  <itunes:author>The Desk</itunes:author><itunes:new-feed-url>https://example.com/new</itunes:new-feed-url>
  <item>
    <title>One</title><link>https://example.com/?p=1&amp;q=2</link>
    <guid isPermaLink="false">tag:a&amp;b</guid><pubDate>Fri, 09 May 2014 15:02:04 +0200</pubDate>
    <description>&lt;p&gt;Notes&lt;/p&gt;</description><dc:creator>Ann Lee</dc:creator><category>Boats</category>
    <enclosure url="https://example.com/1.mp3?a=1&amp;b=2" length="12" type="audio/mpeg"/>
    <itunes:duration>90</itunes:duration><podcast:transcript url="https://example.com/1.vtt" type="text/vtt"/>
  </item></channel></rss>`;

test.each(['rss', 'atom', 'json'])('an item round-trips through %s', (format) => {
  const output = writeFeed(readFeed(PODCAST), { format, self: 'https://example.org/full' });
  expect(output).toContain('https://example.org/full');
  const { title, items } = readFeed(output);
  expect(title).toBe('Talk & more');
  expect(items).toMatchObject([
    {
      id: 'tag:a&b',
      link: 'https://example.com/?p=1&q=2',
      published: '2014-05-09T13:02:04.000Z',
      authors: [{ name: 'Ann Lee' }],
      categories: [{ name: 'Boats' }],
      enclosures: [{ url: 'https://example.com/1.mp3?a=1&b=2', length: 12, type: 'audio/mpeg' }],
    },
  ]);
  expect(items[0].content ?? items[0].summary).toBe('<p>Notes</p>');
});

test('preserves podcast tags, except itunes:new-feed-url', () => {
  const xml = writeFeed(readFeed(PODCAST));
  expect(getElementTexts(xml, 'itunes:author')).toEqual(['The Desk']);
  expect(getElementTexts(xml, 'itunes:duration')).toEqual(['90']);
  expect(getElementTexts(xml, 'podcast:transcript')).toHaveLength(1);
  expect(getElementTexts(xml, 'itunes:new-feed-url')).toEqual([]);
  expect(getElementTexts(xml, 'guid')).toEqual(['tag:a&b']);
});

test('adds the elements that Atom requires to a minimal feed', () => {
  const xml = writeFeed(readFeed(createRssFeed(['<item><description>Hello</description></item>'])), {
    format: 'atom',
  });
  for (const tag of ['id', 'title', 'updated'])
    expect(getElementTexts(xml, tag).filter(Boolean)).toHaveLength(2);
  expect(getElementTexts(xml, 'name')).toEqual(['News']);
});

test.each([
  ['rss', 'guid'],
  ['atom', 'id'],
])('arbitrary text yields well-formed %s and is preserved', async (format, idTag) => {
  // Excludes &apos;, which feedsmith decodes to an apostrophe.
  const fragments = [']]>', '<![CDATA[', ']]', '>', '<', '&', '&amp;', '"', "'", ' ', 'a', '😀', '$&'];
  const illegal = ['\0', '\x0b', '\ud800', '\uffff'];
  const parts = fc.array(fc.constantFrom(...fragments, ...illegal), { maxLength: 8 });
  const property = fc.property(parts, (chosen) => {
    const text = `a${chosen.join('')}z`;
    const feed = readFeed(PODCAST);
    const lists = { authors: [{ name: text }], categories: [{ name: text, scheme: text }] };
    Object.assign(feed.items[0], {
      id: text,
      title: text,
      content: text,
      enclosures: [{ url: text }],
      ...lists,
    });
    const ids = parseXml(writeFeed({ ...feed, title: text }, { format })).getElementsByTagName(idTag);
    expect(ids[ids.length - 1].textContent).toBe(
      `a${chosen.filter((fragment) => !illegal.includes(fragment)).join('')}z`,
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
