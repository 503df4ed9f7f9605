// Rich elements as particular generators and editors write them.
import { expect, test } from 'vitest';
import { renderAsMarkdown, renderAsText } from '../../../../test/render.js';
import { extract } from '../../extract/extract.js';

test.each([
  [
    'Doxygen',
    '<div class="fragment"><div class="line"><span class="lineno">  1</span>if a:</div>\n<div class="line drop">  b()</div><div class="ttc"><div>Tooltip</div></div></div>',
    '',
  ],
  [
    'WeChat',
    '<pre data-lang="python"><code><span>if a:</span></code><code><span>&nbsp; b()</span></code></pre>',
    'python',
  ],
  ['Writerside', '<div class="code-block" data-lang="python">\nif a:\n  b()\n</div>', 'python'],
  [
    'Confluence Cloud',
    '<span data-code-lang="python"><code style="white-space: pre"><span><span class="linenumber">1</span>if a:\n</span><span><span class="linenumber">2</span>  b()</span></code></span>',
    'python',
  ],
  [
    'Confluence Server',
    '<pre class="syntaxhighlighter-pre" data-syntaxhighlighter-params="brush: python; gutter: false">if a:\n  b()</pre>',
    'python',
  ],
  [
    'VS Code',
    '<div style="font-family: Consolas, monospace; white-space: pre"><div><span>if</span> a:</div><div>  b()</div></div>',
    '',
  ],
  [
    'a styled span',
    '<p><span style="white-space:pre-wrap;font-family:monospace">if a:\n  b()</span></p>',
    '',
  ],
  [
    'a header in the code',
    '<pre><code><div class="code__header"><span>Python</span><button>Copy</button></div><div>if a:\n  b()</div></code></pre>',
    'python',
  ],
  [
    'a chat',
    '<pre><div><div class="flex">python</div><div><button>Copy</button></div><div><code>if a:\n  b()</code></div></div></pre>',
    'python',
  ],
  ['a label before the code', '<pre><span>python</span><code>if a:\n  b()</code></pre>', 'python'],
])('code from %s', (_, html, language) => {
  expect(renderAsMarkdown(html)).toBe(`\`\`\`${language}\nif a:\n  b()\n\`\`\``);
});

test.each([
  ['a file name', '<pre><div class="code-title">a.py</div><code>b()</code></pre>', 'a.py\n\n```\nb()\n```'],
  ['a first line that is a language', '<pre><div>python</div><div>b()</div></pre>', '```\npython\nb()\n```'],
  [
    'a code element for each token',
    '<pre><code class="n">b</code><code class="p">()</code></pre>',
    '```\nb()\n```',
  ],
  ["a slide's fragment", '<div class="fragment"><p>Text</p></div>', 'Text'],
  ['a qualified name', '<p><span>os.</span><span>PathLike</span></p>', 'os.PathLike'],
])('keeps %s', (_, html, expected) => {
  expect(renderAsMarkdown(html)).toBe(expected);
});

test.each([
  ['<svg aria-label="Included"></svg>', 'Included'],
  ['<svg><title>Included</title></svg>', 'Included'],
  ['<i class="fa fa-check"></i><span class="sr-only">Yes</span>', 'Yes'],
  ['<i class="fa-solid fa-check"></i>', '✓'],
  ['<svg><use href="#icon-cross"/></svg>', '✗'],
  ['<span class="material-icons">close</span>', '✗'],
  ['<input type="checkbox" checked disabled>', '✓'],
  ['<p><img src="/y.png" width="16" height="16" alt="Yes"></p>', 'Yes'],
  ['<img src="/flag.png" width="16" height="16">', '![](https://example.com/flag.png)'],
  ['<table><tr><td>1<td>2<tr><td>3<td>4</table>', '1 \\| 2<br>3 \\| 4'],
])('the cell %s has a value', (cell, expected) => {
  expect(renderAsMarkdown(`<table><tr><th>a<th>b<tr><td>c<td>${cell}</table>`)).toContain(
    `| c | ${expected} |`,
  );
});

test('a cell with only an image has its alt text in plain text', () => {
  const html = '<table><tr><th>a<th>b<tr><td>c<td><img src="/y.png" alt="Yes"></table>';
  expect(extract(html, { selector: 'table', format: 'text' }).content).toBe('a\tb\nc\tYes');
});

test('a table of labelled rows stays a table when a value is a table', () => {
  const html =
    '<table><tr><td>Size<td><table><tr><td>S<td>1<tr><td>L<td>2</table><tr><td>Colour<td>Red<tr><td>Fit<td>Slim</table>';
  expect(renderAsText(html)).toBe('Size\tS | 1 L | 2\nColour\tRed\nFit\tSlim');
});

test.each([
  ['<img src="/a.jpg" width="570" height="0">', true],
  ['<img src="/a.jpg" height="0" alt="">', false],
  ['<img src="/a.jpg" width="570" height="1">', false],
  ['<img src="/a.jpg" width="0" height="0">', false],
  ['<img src="data:," data-img-url="/a.jpg" width="1" height="1">', true],
  ['<img data-delay-srcset="/s.jpg 1x, /a.jpg 2x">', true],
  ['<img class="lazy" src="/blurred.jpg" data-lzl-src="/a.jpg">', true],
  ['<img src="/b.jpg" data-pin-media="/a.jpg">', false],
])('the image of %s is found: %s', (html, isFound) => {
  expect(renderAsMarkdown(html).includes('https://example.com/a.jpg')).toBe(isFound);
});

const GLYPHS = '<span class="katex-html" aria-hidden="true"><span>x</span><span>2</span>\u200b</span>';

test.each([
  `<span data-formula="x^2"><svg></svg></span>`,
  `<span class="tex" data-expr="x^2"></span>`,
  `<span data-latex="$x^2$"><span class="katex">${GLYPHS}</span></span>`,
  `<span class="katex-mathml"><math><msup><mi>x</mi><mn>2</mn></msup><annotation encoding="application/x-tex">x^2</annotation></math></span>${GLYPHS}`,
  `<span class="katex"><span class="katex-mathml">x2x^2</span>${GLYPHS}</span>`,
  `<span class="katex"><span class="katex-mathml">\n   x\n   2\n   \n   x^2\n  </span>${GLYPHS}</span>`,
  '<img class="formulaInl" alt="$ x^2 $" src="form_0.png">',
])('the formula in %s is written once', (html) => {
  expect(renderAsMarkdown(`<p>If ${html} holds</p>`)).toBe('If $x^2$ holds');
});

test("Cloudflare's masked text and links are restored", () => {
  const html = `<p><a href="/cdn-cgi/l/email-protection#016041632f62"><span data-cfemail="016041632f62">[email protected]</span></a></p>`;
  expect(extract(html, { selector: 'p' }).content).toBe('[a@b.c](mailto:a@b.c)');
});

test.each([
  ['<p>Text</p><base href="/docs/">', 'https://example.com/docs/a'],
  ['<template><base href="/docs/"></template>', 'https://example.com/a'],
])('a base element in the body counts: %s', (html, expected) => {
  const options = { url: 'https://example.com/', outlinks: true };
  expect(extract(`<body><a href="a">A</a>${html}`, options).outlinks[0].url).toBe(expected);
});
