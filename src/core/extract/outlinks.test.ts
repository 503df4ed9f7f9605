import { expect, test } from 'vitest';
import { createParagraphs } from '../../../test/news-page.js';
import { extractSource } from '../../pipeline/read.js';
import { extract } from './extract.js';

const url = 'https://example.com/docs/page.html';
const HTML = `<title>Ferry</title><link rel="stylesheet" href="a.css"><link rel="next" href="next.html">
  <nav><a href="/">Home</a> <a href="/login" rel="NoFollow  ugc">Log in</a> <a href="/">Home</a>
  <a href="/logo"><img src="logo.png" alt="Logo"></a> <a href="#">Menu</a> <a href="javascript:go()">Go</a></nav>
  <template><a href="{{url}}">Row</a></template>
  <article><h1>Ferry</h1>${createParagraphs('First')}
  <p>The board has published <a href="report.pdf#p2">its report</a> on the repair, with all of the figures.</p>
  ${createParagraphs('Last')}</article>`;

const EXPECTED = [
  { url: 'https://example.com/docs/next.html', text: '', rel: ['next'], inContent: false },
  { url: 'https://example.com/', text: 'Home', rel: [], inContent: false },
  { url: 'https://example.com/login', text: 'Log in', rel: ['nofollow', 'ugc'], inContent: false },
  { url: 'https://example.com/logo', text: 'Logo', rel: [], inContent: false },
  { url: 'https://example.com/docs/report.pdf#p2', text: 'its report', rel: [], inContent: true },
];

test.each([
  {},
  { links: false },
  { strip: 'nav' },
  { selector: 'article' },
  { patterns: { 'example.com': 'strip: //nav\nbody: //article' } },
])('lists every link with the options %j', (options) => {
  expect(extract(HTML, { url, outlinks: true, ...options }).outlinks).toEqual(EXPECTED);
});

test('is absent unless requested', () => {
  expect(extract(HTML, { url })).not.toHaveProperty('outlinks');
});

test('lists the links of a document', async () => {
  const bytes = Buffer.from('# Index\n\n- [Guide](guide.md)\n');
  const { outlinks } = await extractSource({ bytes, url, name: 'index.md' }, { outlinks: true });
  expect(outlinks).toEqual([
    { url: 'https://example.com/docs/guide.md', text: 'Guide', rel: [], inContent: true },
  ]);
});
