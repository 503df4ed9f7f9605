import { expect, test } from 'vitest';
import { extract } from '../extract.js';

const PARAGRAPHS = [
  'Ice drilled from a mountain glacier holds a thin layer of ash that matches no known volcano, geologists have reported.',
  'Counting the annual layers above it dates the fall to the spring of 1108, a year that chronicles remember for its cold.',
  'The shards are rich in potassium, which points to a source on an island arc, most likely somewhere in the far Pacific.',
  'The team now plans to search lake beds for thicker deposits, which would show in which direction the volcano must lie.',
];
const HTML = PARAGRAPHS.map((text) => `<p>${text}</p>`).join('');
const SHELL = '<nav><a href="/">Home</a></nav><main><h1>Ash in the ice</h1></main>';
const renderDataScript = (value, type = 'application/json') =>
  `<script type="${type}">${JSON.stringify(value)}</script>`;
const renderFlightScript = (rows) => `<script>self.__next_f.push(${JSON.stringify([1, rows])})</script>`;
const extractText = (html) => extract(html, { format: 'text' }).content;

test.each([
  [
    'nested streamed segments',
    `<main><h1>Ash</h1><!--$?--><template id="B:0"></template><p>Loading</p><!--/$--></main>
     <div hidden id="S:0"><p>${PARAGRAPHS[0]}</p><template id="P:1"></template></div>
     <div hidden id="S:1">${HTML.slice(HTML.indexOf('<p>', 1))}</div>`,
  ],
  [
    'nested shadow roots',
    `<x-page><template shadowrootmode="open"><x-body><template shadowrootmode="open"><p>${PARAGRAPHS[0]}</p><slot></slot></template>
     <slot name="rest"><p>A fallback that is not shown, because the slot is filled.</p></slot></x-body></template>
     <div slot="rest">${HTML.slice(HTML.indexOf('<p>', 1))}</div><p slot="none">This has no slot to go in.</p></x-page>`,
  ],
  ['a noscript body', `<div id="app"></div><noscript><main><h1>Ash</h1>${HTML}</main></noscript>`],
  [
    'nested wrappers hidden by an anti-flicker rule',
    `<style>.part{visibility:hidden}</style><div class="part"><h1>Ash</h1><div class="part">${HTML}</div></div>`,
  ],
  [
    'a page that is hidden until its script runs',
    `<style>.page{display:none}</style><div class="page"><h1>Ash</h1>${HTML}</div>`,
  ],
  [
    'JSON-LD',
    SHELL +
      renderDataScript({ '@type': 'NewsArticle', articleBody: PARAGRAPHS.join('\n') }, 'application/ld+json'),
  ],
  ['page data as HTML', SHELL + renderDataScript({ props: { post: { content: HTML } } })],
  [
    'page data as rich text',
    SHELL + renderDataScript({ body: PARAGRAPHS.map((text) => ({ children: [{ text }] })) }),
  ],
  [
    'a state assignment',
    `${SHELL}<script>window.__STATE__ = ${JSON.stringify({ story: PARAGRAPHS.join('\n') })};</script>`,
  ],
  [
    'a Next.js stream',
    SHELL +
      renderFlightScript(`1:"é"\n2:T${HTML.length.toString(16)},`) +
      renderFlightScript(`${HTML}3:[]\n`),
  ],
])('finds the article in %s', (_, html) => {
  expect(extractText(html)).toBe(PARAGRAPHS.join('\n\n'));
});

test.each([false, 'False'])(
  'does not recover a body marked with isAccessibleForFree: %j',
  (isAccessibleForFree) => {
    const article = { '@type': 'NewsArticle', articleBody: PARAGRAPHS.join('\n'), isAccessibleForFree };
    expect(extractText(SHELL + renderDataScript(article, 'application/ld+json'))).not.toContain('glacier');
    expect(
      extractText(
        SHELL + renderDataScript(article, 'application/ld+json') + renderDataScript({ content: HTML }),
      ),
    ).not.toContain('glacier');
  },
);

test('does not recover user interface text as an article', () => {
  expect(
    extractText(SHELL + renderDataScript({ cookieBanner: { text: PARAGRAPHS.join(' ') } })),
  ).not.toContain('glacier');
});

test('a hidden product grid is recovered, although it has no paragraphs', () => {
  const cards = Array.from(
    { length: 12 },
    (_, number) =>
      `<div class="product-card"><a href="/${number}"><img src="/${number}.jpg"></a><h3>Stoneware mug, size ${number}</h3><p class="price">£${number + 8}.50</p></div>`,
  );
  const html = `<nav><a href="/">Home</a></nav><main><h1>Mugs</h1><div style="display:none">${cards.join('')}</div></main>`;
  expect(extractText(html)).toContain('Stoneware mug, size 11');
});

test('a style sheet that a pattern strips hides nothing', () => {
  const html = `<style>.more{display:none}</style><h1>Ash</h1>${HTML}${HTML.replaceAll('<p>', '<p class="more">Then: ')}`;
  const extractWithPatterns = (patterns) => extract(html, { url: 'https://a.test/ash', patterns }).content;
  expect(extractWithPatterns(false)).not.toContain('Then: ');
  expect(extractWithPatterns({ 'a.test': 'strip: //style' })).toContain('Then: ');
});
