import { describe, expect, test } from 'vitest';
import { readHtmlContent, renderAsMarkdown, renderAsText } from '../../../test/render.js';
import { parseHtml } from '../html/parse.js';
import { getOuterHtml } from '../html/serialize.js';
import { readContent } from './read.js';
import { renderContent } from './render.js';

const IMAGE = '![](https://example.com/i.png)';

describe('Markdown', () => {
  test.each([
    ['breaks', 'a<br>b<br> <br>c<p>&nbsp;</p>', 'a  \nb\n\nc'],
    ['line breaks preserved by CSS', '<div style="white-space: pre-line">a\nb\n\nc</div>', 'a  \nb\n\nc'],
    ['spaces inside spans', 'a<b> b </b>c <i></i><b>d</b><b>e</b>', 'a **b** c **de**'],
    ['spans that delimiters cannot mark', '<b>「語」</b>語', '<strong>「語」</strong>語'],
    [
      'spans from styles',
      '<b style="font-weight:normal"><span style="font-weight:700">a</span> <span style="text-decoration:line-through">b</span></b>',
      '**a** ~~b~~',
    ],
    [
      'superscript, subscript and strikethrough',
      '10<sup>6</sup> H<sub>2</sub>O <del>£12</del> <ins>£8</ins>',
      '10<sup>6</sup> H<sub>2</sub>O ~~£12~~ £8',
    ],
    [
      'ruby',
      '<ruby>灯<rp>(</rp><rt>とう</rt><rp>)</rp><rb>台</rb><rt>だい</rt></ruby>',
      '灯（とう）台（だい）',
    ],
    [
      'text that is not Markdown syntax',
      'a_b 2 * 3 [sic] 1<2 AT&T C:\\dir ~5 <b>or</b> ~6 $5 #1',
      'a_b 2 * 3 [sic] 1<2 AT&T C:\\dir ~5 **or** ~6 $5 #1',
    ],
    [
      'text that is Markdown syntax',
      '<p>1987. A</p><p># a 2*4*96 _b_ &lt;c> [d](e)</p>',
      '1987\\. A\n\n\\# a 2\\*4\\*96 \\_b\\_ \\<c> [d\\](e)',
    ],
    [
      'a link around a card',
      '<a href="/x"><h3>A</h3><p>B</p></a>',
      '### [A](https://example.com/x)\n\n[B](https://example.com/x)',
    ],
    [
      'links without a destination',
      '<a href="javascript:f()">a</a> <a href="#">b</a> <a href="/x"> </a>',
      'a b',
    ],
    ['a Sphinx heading', '<h2>A<a class="headerlink" href="#a">¶</a></h2>', '## A'],
    ['a Docusaurus heading', '<h2>A<a class="hash-link" href="#a">&#8203;</a></h2>', '## A'],
    [
      'a MediaWiki heading',
      '<h2><span>A</span><span class="mw-editsection">[<a href="/e">edit</a>]</span></h2>',
      '## A',
    ],
    ['an edit link', '<h2>Options <a href="/e">[edit]</a></h2>', '## Options'],
    ['an edit link in brackets', '<h2>Options <span>[<a href="/e">edit</a>]</span></h2>', '## Options'],
    [
      'an edit link after the heading',
      '<h2>A</h2><span class="editsection">[<a href="/e">edit</a>]</span>',
      '## A',
    ],
    [
      'a permalink symbol in a span',
      '<h2><a href="#a">A <span class="anchor-icon">#</span></a></h2>',
      '## A',
    ],
    [
      'a heading that links to itself',
      '<h2><a href="#c"><b>C#</b></a></h2><h2><a href="#e">Edit</a></h2>',
      '## C#\n\n## Edit',
    ],
    ['a heading by role', '<div role="heading" aria-level="3">A</div>', '### A'],
    ['an unclosed heading', '<h2>A<p>b<p>c<p>d', '## A\n\nb\n\nc\n\nd'],
    [
      'an accordion',
      '<h3><button>Fees</button></h3><button aria-expanded="false">Can I pay?</button><p>Yes</p><button aria-expanded="false">Show more</button>',
      '### Fees\n\nCan I pay?\n\nYes',
    ],
    ['details', '<details><summary>Q</summary>A</details>', 'Q\n\nA'],
    [
      'a nested list as a sibling of its item',
      '<ul><li>a</li><ul><li>b</li></ul><li><ul><li>c</ul></ul>',
      '- a\n  - b\n  - c',
    ],
    [
      'item numbers',
      '<ol start="9"><li>a<li><p>b<pre>c</pre><li value="20">d</ol>',
      '9. a\n10. b\n\n    ```\n    c\n    ```\n\n20) d',
    ],
    [
      'a list that starts with another list',
      '<ul><li>a<ul><li><ol start="9"><li>b</ol></ul></ul>',
      '- a\n\n  - 9. b',
    ],
    ['text that looks like a task', '<ul><li>[x]<br>a</ul>', '- \\[x]  \n  a'],
    ['a reversed list', '<ol reversed><li>a<li>b</ol>', '2. a\n\n1) b'],
    ['items in wrappers', '<ol><div><li>a</li></div><div><li>b</li></div></ol>', '1. a\n2. b'],
    ['items with no list', '<li>a</li><li>b</li>', '- a\n- b'],
    [
      'tasks',
      '<ul><li><input type="checkbox" checked> a<li><input type="checkbox"> b</ul>',
      '- [x] a\n- [ ] b',
    ],
    ['definitions', '<dl><div><dt>a<dt>b<dd>c<dd>d</div></dl>', '**a**\n\n**b**\n\nc\n\nd'],
    [
      'a Sphinx callout',
      '<div class="admonition warning"><p class="admonition-title">Warning</p><p>a</p></div>',
      '> [!WARNING]\n> a',
    ],
    [
      'a Docusaurus callout',
      '<div class="theme-admonition theme-admonition-tip alert"><div><svg></svg>Try it</div><div><p>a</p></div></div>',
      '> [!TIP]\n> Try it\n>\n> a',
    ],
    ['quotes', '<blockquote>a<blockquote><q>b</q></blockquote></blockquote>', '> a\n>\n> > “b”'],
    ['rules', '<hr>a<hr><hr>b<hr>', 'a\n\n---\n\nb'],
    [
      'a figure',
      '<figure><figcaption>Fish.<span>Photo: B</span></figcaption><img src="/i.png"></figure>',
      `${IMAGE}\n\nFish. Photo: B`,
    ],
    ['emoji', 'a <img class="wp-smiley" src="/e.png" alt="🙂">', 'a 🙂'],
    [
      'a player',
      '<iframe title="Talk" src="about:blank" data-src="//example.org/embed/1"></iframe><iframe src="/ad"></iframe>',
      '[Talk](https://example.org/embed/1)',
    ],
    [
      'a video',
      '<video title="V"><source src="/v.mp4">Not supported</video>',
      '[V](https://example.com/v.mp4)',
    ],
    [
      'a post with no text',
      '<blockquote class="tiktok-embed" cite="https://example.org/1"><section></section></blockquote>',
      '> [https://example.org/1](https://example.org/1)',
    ],
    [
      'non-content elements',
      'a<svg><text>x</text></svg><select><option>x</select><noscript>x</noscript><template>x</template><span class="sr-only">x</span><i class="material-icons">x</i><script>x</script>',
      'a',
    ],
  ])('%s', (_, html, markdown) => {
    expect(renderAsMarkdown(html)).toBe(markdown);
  });
});

describe('tables', () => {
  test.each([
    [
      'spans',
      '<tr><th>a<th colspan="2">b<tr><td rowspan="2">c<td>d<td>e<tr><td>f<td>g',
      '| a | b |  |\n| --- | --- | --- |\n| c | d | e |\n| c | f | g |',
    ],
    [
      'a caption, pipes and blocks',
      '<caption>T</caption><tr><th>a<th>b<tr><td><code>x|y</code><td><ul><li>c<li>d</ul>',
      'T\n\n| a | b |\n| --- | --- |\n| `x\\|y` | c<br>d |',
    ],
    [
      'a bold first row',
      '<tr><td><b>a</b><td><b>b</b><tr><td>c<td>d',
      '| **a** | **b** |\n| --- | --- |\n| c | d |',
    ],
    [
      'a tfoot before the thead',
      '<tfoot><tr><td>e<td>f<thead><tr><td>a<td>b<tbody><tr><td rowspan="0">c<td>d',
      '| a | b |\n| --- | --- |\n| c | d |\n| e | f |',
    ],
    [
      'excluded cells and rows',
      '<tr><th>a<th>b<tr><td class="drop">c<td>d<tr class="drop"><td>e<td>f',
      '| a | b |\n| --- | --- |\n|  | d |',
    ],
    [
      'a huge span',
      '<tr><th>a<th>b<tr><td colspan="99999999">c<tr><td rowspan="99999999">d<td>e',
      '| a | b |\n| --- | --- |\n| c |  |\n| d | e |',
    ],
    [
      'code with an escaped pipe',
      '<tr><th>a<th><code>*b*\\|c</code>',
      '| a | <code>\\*b\\*\\\\\\|c</code> |\n| --- | --- |',
    ],
    ['one column', '<tr><td>a<tr><td>b', 'a\n\nb'],
    ['a layout table', '<tr><td>a<td><table><tr><td>b<td>c</table><tr><td>d<td>e', 'a\n\nb\n\nc\n\nd\n\ne'],
  ])('%s', (_, html, markdown) => {
    expect(renderAsMarkdown(`<table>${html}</table>`)).toBe(markdown);
  });
});

describe('text', () => {
  test.each([
    [
      '<b>un</b>believ<span>ab</span><span>ly</span> thermo<wbr>meter <span>i</span><span>Phone</span> hy&shy;phen',
      'unbelievably thermometer iPhone hyphen',
    ],
    [
      '<span><a href="/a">red</a></span><span><a href="/b">green</a></span> <a href="/c">o</a><a href="/c">ne</a>',
      'red green one',
    ],
    ['<a href="/a">日本</a><a href="/b">国</a>', '日本国'],
    [
      '<span>Price</span><span>£8</span><span>Colour:</span><span>red</span> <b>12</b><span>reviews</span>',
      'Price £8 Colour: red 12 reviews',
    ],
    ['<div class="flex"><span>a</span><span>b</span></div>', 'a b'],
    [
      '<p><span class="dropcap">T</span>\nhe end</p><div class="drop-cap">O</div><p>nce</p><p><b class="dropcap">A</b> dog</p>',
      'The end\n\nOnce\n\nA dog',
    ],
    [
      '<span aria-hidden="true" class="drop"><b>T</b>he</span><span class="sr-only">The</span> end',
      'The end',
    ],
    ['10<sup>6</sup> 2<sup>n</sup> 1<sup>st</sup> CO<sub>2</sub> 101<sub>2</sub>', '10⁶ 2^n 1st CO2 101₂'],
    ['a<img src="/i.png" alt="x">b <img src="/i.png"> <a href="/x">c</a><p><img src="/i.png"></p>', 'a b c'],
    ['<h2>*a*</h2><ol><li>b<li>c</ol><ruby>灯<rt>とう</rt></ruby>', '*a*\n\nb\nc\n\n灯'],
    ['<table><tr><th>a<th>b<tr><td rowspan="2">c<td>d<tr><td>e</table>', 'a\tb\nc\td\n\te'],
    ['a<div class="drop">x</div>b<ul><li><b class="drop">x</b></ul>', 'a\n\nb'],
  ])('%s', (html, text) => {
    expect(renderAsText(html)).toBe(text);
  });
});

test('links and images can be disabled', () => {
  const html = '<a href="/x">a</a><img src="/i.png">b<iframe src="/embed/1"></iframe>';
  expect(renderAsMarkdown(html, { links: false, images: false })).toBe('a b');
});

test('a formatter receives plain data', () => {
  const content = readHtmlContent(
    '<h2>a</h2><ol><li><img src="/i.png"></ol><table><tr><th rowspan="0">a<th>b</table>',
  );
  expect(JSON.parse(renderContent(content, JSON.stringify))).toStrictEqual(content);
});

test('reading does not modify the tree', () => {
  const document = parseHtml(
    '<p>a<sup><a href="#n">1</a></sup></p><pre>b</pre><math><mi>c</mi></math><p id="n">1. d',
  );
  const before = getOuterHtml(document);
  readContent(document.body);
  expect(getOuterHtml(document)).toBe(before);
});
