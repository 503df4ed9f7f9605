import { extract } from '../src/core/extract/extract.js';
import { FORMAT_NAMES } from '../src/core/render/render.js';
import { measureMs } from './timing.js';

export const LAST_WORD = 'Zanzibar';
const createSentence = (index: number) =>
  `This is sentence number ${index}, which says enough to pass for a line of an ordinary story. `;
const ARTICLE = `<h1>Title</h1><p>${createSentence(1)}</p><p>${createSentence(2)}${LAST_WORD}.</p>`;
const repeatFragment = (count: number, createFragment: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => createFragment(index)).join('');
const appendLastWord = (html: string) => `${html}${createSentence(0)}${LAST_WORD}.`;

/** Generators of pathological pages with about `size` elements. The content of each ends with `LAST_WORD`. */
export const PATHOLOGICAL_PAGES: Record<string, (size: number) => string> = {
  'nested divs': (size) => appendLastWord('<div>'.repeat(size)),
  'nested divs with text': (size) =>
    appendLastWord(repeatFragment(size, (index) => `<div>${createSentence(index)}`)),
  'nested lists': (size) =>
    appendLastWord(repeatFragment(size / 2, (index) => `<ul><li>${createSentence(index)}`)),
  'nested quotes': (size) =>
    appendLastWord(repeatFragment(size, (index) => `<blockquote>${createSentence(index)}`)),
  'nested tables': (size) =>
    appendLastWord(repeatFragment(size / 4, (index) => `<table><tr><td>${createSentence(index)}`)),
  'nested microdata': (size) => appendLastWord('<div itemscope itemprop="author">'.repeat(size)),
  'spaces in articleBody': (size) =>
    `<script type="application/ld+json">${JSON.stringify({
      '@type': 'Article',
      articleBody: `${createSentence(1).repeat(5)}${' '.repeat(size)}${appendLastWord('')}`,
    })}</script>`,
  'nested code and maths': (size) => ARTICLE + '<span class="math"><code><sup>x'.repeat(size / 2),
  'nested fractions': (size) => `${ARTICLE}<math>${'<mfrac><mi>x</mi>'.repeat(size)}`,
  'unclosed tags': (size) => appendLastWord(repeatFragment(size / 2, (index) => `<span><b>word${index} `)),
  'misnested tags': (size) =>
    appendLastWord(repeatFragment(size / 4, (index) => `<b><i><p>${createSentence(index)}</b></i>`)),
  'stray end tags': (size) => appendLastWord('<span>'.repeat(500) + '</i></li></x></td>'.repeat(size / 4)),
  links: (size) =>
    `<h1>Index</h1><ul>${repeatFragment(size, (index) => `<li><a href="/${index}">${createSentence(index)}</a>`)}<li><a href="/z">${appendLastWord('')}</a>`,
  'links in one paragraph': (size) =>
    appendLastWord(`<p>${repeatFragment(size, (index) => `see <a href="/${index}">note ${index}</a>, `)}`),
  attributes: (size) => appendLastWord(`<p ${repeatFragment(size, (index) => `a${index}="b" `)}>`),
  'table rows': (size) =>
    appendLastWord(
      `<table>${repeatFragment(size / 2, (index) => `<tr><td>${index}<td>Name ${index}<td>${createSentence(index)}`)}<tr><td>`,
    ),
  'huge spans': (size) =>
    appendLastWord(
      `<table>${repeatFragment(size / 10, (index) => `<tr><td colspan=9999 rowspan=9999>${createSentence(index)}<td>b`)}<tr><td>`,
    ),
  'one wide row': (size) =>
    appendLastWord(`<table><tr>${'<th>a'.repeat(size / 2)}${'<tr><td>b'.repeat(size / 2)}<tr><td>`),
  'list items': (size) =>
    appendLastWord(`<ol>${repeatFragment(size, (index) => `<li>${createSentence(index)}`)}<li>`),
  headings: (size) =>
    appendLastWord(repeatFragment(size / 2, (index) => `<h2>Part ${index}</h2>${createSentence(index)}`)),
  footnotes: (size) =>
    appendLastWord(
      `<p>${repeatFragment(size / 5, (index) => `${createSentence(index)}<sup><a href="#n${index}">1</a></sup>`)}`,
    ) + repeatFragment(size / 5, (index) => `<p id="n${index}">note`),
  'one paragraph of syntax': (size) => appendLastWord('*a_ [b]( `c $d \\( <1 ~e '.repeat(size)),
  'lines of code': (size) => appendLastWord(`<pre>${'<span class="line">let a;</span>'.repeat(size)}`),
  'white space': (size) =>
    appendLastWord(
      `<pre>a${' '.repeat(size)}b</pre><img srcset="a${' '.repeat(size)}"><p>${'#'.repeat(size)}a `,
    ),
  paragraphs: (size) =>
    appendLastWord(`${repeatFragment(size, (index) => `<p>${createSentence(index)}</p>`)}<p>`),
  images: (size) => ARTICLE + repeatFragment(size, (index) => `<img src="/${index}.jpg">`),
  'JSON-LD': (size) =>
    `<script type="application/ld+json">[${repeatFragment(size, (index) => `{"@type":"Thing","@id":"#${index}","name":"${createSentence(0).slice(0, 55)}"},`)}{}]</script>${ARTICLE}`,
  CSS: (size) =>
    `<style>${repeatFragment(size * 2, (index) => `.name-${index}, .other-${index} > p { display: none }\n`)}</style><div class="name-1">a</div>${ARTICLE}`,
};

export const PATHOLOGICAL_SIZE = 100_000;

export function printPathologicalTimes(): void {
  const rows = Object.entries(PATHOLOGICAL_PAGES).map(([name, build]) => {
    const [small, large] = [build(PATHOLOGICAL_SIZE / 10), build(PATHOLOGICAL_SIZE)];
    const cells = FORMAT_NAMES.map((format) => {
      let content = '';
      const smallMs = measureMs(() => extract(small, { format }));
      const largeMs = measureMs(() => ({ content } = extract(large, { format })));
      return [
        format,
        `${Math.round(largeMs)} ms, ${(largeMs / smallMs).toFixed(0)}×${content.includes(LAST_WORD) ? '' : ', TEXT LOST'}`,
      ];
    });
    return [name, { MB: Number((large.length / 1e6).toFixed(1)), ...Object.fromEntries(cells) }];
  });
  console.log('The time at full size, and its ratio to the time at a tenth of the size');
  console.table(Object.fromEntries(rows));
}
