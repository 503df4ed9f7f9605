import { expect, test } from 'vitest';
import { renderAsMarkdown } from '../../../../test/render.js';

const [FIRST_LINE, LAST_LINE] = ['if (a &lt; 1)', '  b(2)'];
const buildLines = (wrap, separator = '') =>
  [FIRST_LINE, '', LAST_LINE].map((line, index) => wrap(line, index + 1)).join(separator);
const PLAIN = buildLines((line) => line, '\n');
const NUMBERS = '1\n2\n3';

test.each([
  [
    'Prism',
    `<pre class="line-numbers language-js"><code class="language-js">${PLAIN}\n<span aria-hidden="true" class="line-numbers-rows"><span></span><span></span></span></code></pre><div class="toolbar"><div class="toolbar-item"><span>JavaScript</span></div></div>`,
  ],
  [
    'Docusaurus',
    `<div class="language-js theme-code-block"><div><pre class="prism-code"><code>${buildLines((line) => `<span class="token-line"><span class="token plain">${line}</span><br></span>`)}</code></pre><button aria-label="Copy">Copy</button></div></div>`,
  ],
  [
    'Prism with one div per line',
    `<pre data-language="js">${buildLines((line) => `<div class="token-line"><span>${line || '\n'}</span></div>`)}</pre>`,
  ],
  [
    'SyntaxHighlighter without a gutter',
    `<div class="syntaxhighlighter nogutter js"><table><tr><td class="code"><div>${buildLines((line) => `<div class="line"><code>${line.replace('  ', '&nbsp;&nbsp;') || '&nbsp;'}</code></div>`)}</div></table></div>`,
  ],
  [
    'Gatsby',
    `<pre class="language-js"><span class="gatsby-highlight-code-line">${FIRST_LINE}</span><span class="gatsby-highlight-code-line"></span>${LAST_LINE}</pre>`,
  ],
  [
    'rehype-prism',
    `<pre class="language-js"><code>${buildLines((line, lineNumber) => `<span class="code-line line-number" line="${lineNumber}">${line}\n</span>`)}</code></pre>`,
  ],
  [
    'react-syntax-highlighter',
    `<pre><code class="language-js">${buildLines((line, lineNumber) => `<span class="linenumber react-syntax-highlighter-line-number">${lineNumber}</span>${line}`, '\n')}</code></pre>`,
  ],
  ['highlight.js', `<pre><code class="hljs js">${PLAIN}</code></pre>`],
  [
    'highlight.js with line numbers',
    `<pre><code class="hljs language-js"><table class="hljs-ln">${buildLines((line, lineNumber) => `<tr><td class="hljs-ln-line hljs-ln-numbers"><div class="hljs-ln-n" data-line-number="${lineNumber}"></div></td><td class="hljs-ln-line hljs-ln-code">${line}</td></tr>`)}</table></code></pre>`,
  ],
  [
    'Pygments with a table',
    `<div class="highlight-js notranslate"><table class="highlighttable"><tr><td class="linenos"><div class="linenodiv"><pre>${NUMBERS}</pre></div></td><td class="code"><div class="highlight"><pre><span></span>${PLAIN}\n</pre></div>\n</td></tr></table></div>`,
  ],
  [
    'Pygments with spans',
    `<div class="highlight-js"><div class="highlight"><pre>${buildLines((line, lineNumber) => `<span class="linenos"> ${lineNumber}</span>${line}`, '\n')}</pre></div></div>`,
  ],
  [
    'MkDocs with a file name',
    `<div class="language-js highlight"><table class="highlighttable"><tr><th colspan="2" class="filename"><span class="filename drop">a.js</span></th></tr><tr><td class="linenos"><pre>${NUMBERS}</pre></td><td class="code"><div><pre><code>${PLAIN}</code></pre></div></td></tr></table></div>`,
  ],
  [
    'Shiki',
    `<div class="language-js"><button class="copy"></button><span class="lang">js</span><pre class="shiki"><code>${buildLines((line) => `<span class="line"><span style="color:#111">${line}</span></span>`, '\n')}</code></pre></div>`,
  ],
  [
    'Shiki on a grid',
    `<pre data-language="js"><code>${buildLines((line) => `<span class="line">${line}</span>`)}</code></pre>`,
  ],
  [
    'rehype-pretty-code on a grid',
    `<pre data-language="js"><code style="display:grid">${buildLines((line) => `<span data-line="">${line}</span>`)}</code></pre>`,
  ],
  [
    'Expressive Code',
    `<pre data-language="js"><code>${buildLines((line, lineNumber) => `<div class="ec-line"><div class="gutter"><div class="ln">${lineNumber}</div></div><div class="code">${line || '\n'}</div></div>`)}</code></pre>`,
  ],
  [
    'Chroma with spans',
    `<pre class="chroma"><code data-lang="js">${buildLines((line, lineNumber) => `<span class="line"><span class="ln">${lineNumber}</span><span class="cl">${line}\n</span></span>`)}</code></pre>`,
  ],
  [
    'Chroma with styles',
    `<pre><code data-lang="js">${buildLines((line, lineNumber) => `<span style="display:flex"><span style="user-select:none">${lineNumber}</span><span>${line}\n</span></span>`)}</code></pre>`,
  ],
  [
    'Chroma with a table',
    `<div class="chroma"><table class="lntable"><tr><td class="lntd">\n<pre><code><span class="lnt">${NUMBERS}</span></code></pre></td>\n<td class="lntd">\n<pre><code class="language-js">${PLAIN}</code></pre></td></tr></table></div>`,
  ],
  [
    'Rouge',
    `<div class="language-js highlighter-rouge"><div class="highlight"><pre class="highlight"><code><table class="rouge-table"><tbody><tr><td class="rouge-gutter gl"><pre class="lineno">${NUMBERS}\n</pre></td><td class="rouge-code"><pre>${PLAIN}\n</pre></td></tr></tbody></table></code></pre></div></div>`,
  ],
  [
    'Hexo',
    `<figure class="highlight js"><table><tr><td class="gutter"><pre><span class="line">1</span><br></pre></td><td class="code"><pre>${buildLines((line) => `<span class="line">${line}</span><br>`)}</pre></td></tr></table></figure>`,
  ],
  [
    'a GitHub README',
    `<div class="highlight highlight-source-js"><pre>${PLAIN}</pre><clipboard-copy>Copy</clipboard-copy></div>`,
  ],
  [
    'a GitHub gist',
    `<table class="highlight" data-tagsearch-lang="JS">${buildLines((line, lineNumber) => `\n <tr>\n  <td class="blob-num" data-line-number="${lineNumber}"></td>\n  <td class="blob-code">${line || '\n'}</td>\n </tr>`)}\n</table>`,
  ],
  [
    'CodeMirror 5',
    `<div class="CodeMirror" lang="js" data-lang="js"><div><textarea>x</textarea></div><div class="CodeMirror-measure"><pre>xxxxxxxxxx</pre></div><div class="CodeMirror-code">${buildLines((line, lineNumber) => `<div><div class="CodeMirror-gutter-wrapper"><div class="CodeMirror-linenumber">${lineNumber}</div></div><pre class="CodeMirror-line"><span>${line || '&#8203;'}</span></pre></div>`)}</div></div>`,
  ],
  [
    'CodeMirror 6',
    `<div class="cm-editor"><div class="cm-gutters"><div class="cm-gutterElement">1</div></div><div class="cm-content" data-language="js">${buildLines((line) => `<div class="cm-line">${line || '<br>'}</div>`)}</div></div>`,
  ],
  [
    'SyntaxHighlighter',
    `<div class="syntaxhighlighter js"><table><tr><td class="gutter"><div class="line number1">1</div></td><td class="code"><div class="container">${buildLines((line) => `<div class="line"><code class="js plain">${line.replaceAll(' ', '&nbsp;') || '&nbsp;'}</code></div>`)}</div></td></tr></table></div>`,
  ],
  [
    'SyntaxHighlighter before its script runs',
    `<pre class="brush: js; title: ; notranslate">\n${PLAIN}\n</pre>`,
  ],
  [
    'Prettify',
    `<pre class="prettyprint lang-js"><ol class="linenums">${buildLines((line) => `<li>${line}</li>`)}</ol></pre>`,
  ],
  [
    'Pandoc',
    `<div class="sourceCode"><pre class="sourceCode js"><code>${buildLines((line, lineNumber) => `<span id="cb1-${lineNumber}"><a href="#cb1-${lineNumber}"></a>${line}</span>`, '\n')}</code></pre></div>`,
  ],
  ['MediaWiki', `<div class="mw-highlight mw-highlight-lang-js"><pre>${PLAIN}</pre></div>`],
  ['Medium', `<pre data-code-block-lang="js"><span>${buildLines((line) => line, '<br>')}</span></pre>`],
  [
    'code with no pre',
    `<div><code class="language-js">${buildLines((line) => line.replaceAll(' ', '&nbsp;'), '<br>\n')}</code></div>`,
  ],
  ['pre inside code', `<code class="language-js"><pre>${PLAIN}</pre></code>`],
  ['Windows line endings', `<pre lang="js">${buildLines((line) => line, '\r\n')}</pre>`],
])('code from %s', (_, html) => {
  expect(renderAsMarkdown(html)).toBe('```js\nif (a < 1)\n\n  b(2)\n```');
});

test.each([
  ['keeps the first line’s indentation', '<pre>\n\n  a\nb\n\n</pre>', '```\n  a\nb\n```'],
  [
    'keeps numbers that are the code',
    '<pre><span class="line">1</span>\n<span class="mi">2</span></pre>',
    '```\n1\n2\n```',
  ],
  ['uses a longer fence than any in the code', '<pre>````\nx\n````</pre>', '`````\n````\nx\n````\n`````'],
  [
    'ignores a natural language class on a wrapper',
    '<div class="lang-en"><pre class="language-none">x</pre></div>',
    '```\nx\n```',
  ],
  ['ignores a language name that contains Markdown syntax', '<pre data-lang="a`b c">x</pre>', '```\nx\n```'],
  ['pads inline code that ends in a backtick', '<p><code>`a`</code></p>', '`` `a` ``'],
  [
    'keeps a link inside inline code',
    '<p><code><a href="/f">f()</a></code></p>',
    '[`f()`](https://example.com/f)',
  ],
  ['keeps wrapped inline code inline', '<p>Run <code>a\n b</code> now</p>', 'Run `a b` now'],
  [
    'keeps a numbered data table as a table',
    '<table><tr><td>1<td><code>a</code><tr><td>2<td>b</table>',
    '|  |  |\n| --- | --- |\n| 1 | `a` |\n| 2 | b |',
  ],
])('%s', (_, html, markdown) => {
  expect(renderAsMarkdown(html)).toBe(markdown);
});
