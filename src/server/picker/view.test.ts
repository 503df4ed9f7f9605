import { expect, test } from 'vitest';
import { parseHtml } from '../../core/html/parse.js';
import { findElements } from '../../core/html/walk.js';
import { sanitizeCss } from './css.js';
import { buildView } from './view.js';

const url = 'http://site.example/news/';
const getElements = (html) => buildView({ url, html }).view.nodes.filter((node) => 'tag' in node);

test.each([
  'a{background:url(http://x.example/a)}',
  'a{background:URL( "http://x.example/a" )}',
  String.raw`a{background:u\72l(http://x.example/a)}`,
  String.raw`a{background:\75 rl('http://x.example/a')}`,
  'a{background:url(http://x.example/a b)}',
  'a{background:image-set("http://x.example/a" 1x, url(http://x.example/b) 2x)}',
  'a{background:-webkit-image-set("http://x.example/a" 1x)}',
  'a{--a:url(//x.example/a);cursor:src("//x.example/b")}',
  'a{background:url("http://x.example/a"',
  '@import "http://x.example/a";',
  String.raw`@\69mport url(http://x.example/a) screen`,
  '@font-face{font-family:a;src:url(http://x.example/a)}',
])('removes the URL from %s', (source) => {
  expect(sanitizeCss(source, () => undefined).css).not.toContain('x.example');
});

test.each([
  'a{background:u/**/rl(http://x.example/a)}',
  'a{background:u@import "b";rl(http://x.example/a)}',
  'a{background:u@font-face{}rl(http://x.example/a)}',
])('what is removed from %s does not join into a URL', (source) => {
  const hrefs = [];
  sanitizeCss(sanitizeCss(source, () => undefined).css, (href) => void hrefs.push(href));
  expect(hrefs).toEqual([]);
});

test('keeps other CSS, and fixes lengths that depend on the height of the frame', () => {
  const source = '.h-50vh{height:50vh;width:50vw;fill:url(#a);content:"url(b)"}';
  expect(sanitizeCss(source, () => undefined).css).toBe(
    '.h-50vh{height: 350px;width:50vw;fill:/**/url("#a");content:"url(b)"}',
  );
});

test("each element has its index in the parser's tree, also after omitted elements", () => {
  const html =
    '<title>a</title><script>b</script><table><b id=b>x</b><tr><td id=c></table><form id=d><i id=e>';
  const parsed = findElements(parseHtml(html), () => true);
  const displayed = getElements(html).filter(({ attributes }) => attributes.id);
  expect(displayed.map(({ index }) => parsed[index].attribute('id'))).toEqual(['b', 'c', 'd', 'e']);
  expect(displayed.map(({ tag }) => tag)).toEqual(['b', 'td', 'div', 'i']);
});

test('keeps only attributes that affect the layout', () => {
  const html = `<a href=/a ping=/b onclick=c name=body class=d data-e=f data-unhusk-mark=kept is=g autofocus></a>
    <input type=password value=h><svg viewBox="0 0 1 1"><use href="#i"/><use href="/j#k"/><animate/></svg>`;
  expect(
    getElements(html)
      .slice(2)
      .map(({ tag, attributes }) => [tag, attributes]),
  ).toEqual([
    ['a', { class: 'd', 'data-e': 'f' }],
    ['input', { value: 'h' }],
    ['svg', { viewBox: '0 0 1 1' }],
    ['use', { href: '#i' }],
    ['use', {}],
  ]);
});

test('lists missing assets, and inlines those that it is given', () => {
  const html =
    '<link rel=stylesheet href=a.css><link rel=stylesheet href=p.css media=print><img src=/b.png alt=B>';
  expect(buildView({ url, html })).toMatchObject({
    missingStylesheets: [`${url}a.css`],
    missingImages: ['http://site.example/b.png'],
  });
  const assets = new Map([
    [
      `${url}a.css`,
      { url: 'http://cdn.example/a.css', css: `@import "${url}a.css";a{background:url(c.png)}` },
    ],
    ['http://site.example/b.png', { dataUrl: 'data:image/png;base64,AA' }],
  ]);
  const { view, missingStylesheets, missingImages } = buildView({ url, html }, assets);
  expect([missingStylesheets, missingImages]).toEqual([[], ['http://cdn.example/c.png']]);
  expect(view.stylesheets).toHaveLength(1);
  expect(view.nodes.at(-1)).toMatchObject({ tag: 'img', attributes: { src: 'data:image/png;base64,AA' } });
});

test('an image that is used many times cannot make the view arbitrarily large', () => {
  const assets = new Map([[`${url}a.png`, { dataUrl: `data:image/png;base64,${'A'.repeat(3_000_000)}` }]]);
  expect(buildView({ url, html: '<img src=a.png>'.repeat(100) }, assets).omittedImageCount).toBe(94);
});

test('refuses a page with too many elements', () => {
  expect(() => buildView({ url, html: '<br>'.repeat(100_000) })).toThrow('more than 100000 elements');
});
