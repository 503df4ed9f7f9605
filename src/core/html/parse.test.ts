import * as fc from 'fast-check';
import { parse as parseByStandard, serialize } from 'parse5';
import { describe, expect, test } from 'vitest';
import { MAX_TREE_DEPTH } from './open-elements.js';
import { parseFragment, parseHtml } from './parse.js';
import { getInnerHtml, getOuterHtml } from './serialize.js';
import { sourceBuffer } from './source.js';
import { findElement, getTextContent, getVisibleText, walkTree } from './walk.js';

describe('builds the same tree as the HTML standard', () => {
  test.each([
    ['implied html, head and body', '<title>T</title><meta charset=utf-8>text'],
    ['unclosed paragraphs', '<p>one<p>two<div>three</div>four</p>'],
    ['unclosed items', '<ul><li>a<ul><li>b<li>c</ul><li><div>d<li>e</ul><dl><dt>f<dd>g<dt>h</dl>'],
    ['unclosed cells', '<table><td>a<td>b<tr><th>c<tbody><tr><td><table><td>d</table>e</table>f'],
    ['text between cells', '<table>a<tr><b>b</b><td>c</td>d</tr></table>'],
    ['cells outside a table', '<div><td>a</td><tr>b</div>'],
    ['a table that starts in a table', '<table><tr><td>a</td></tr><table><tr><td>b</table>'],
    ['columns and a caption', '<table><caption>a<col><col><tr><td>b</table>'],
    ['stray end tags', '<div>a</span></li></h2></td>b</br>c</div></div>d'],
    ['an inline end tag inside a block', '<span><div>a</span>b</div>c</span>'],
    ['misnested formatting', '<b>a<i>b</b>c</i>d'],
    ['formatting across paragraphs', '<p><b>a<p>b</b>c'],
    ['formatting around an open block', '<b>a<p>b</b>c</p>'],
    ['links in links', '<a href=1>a<a href=2>b</a>c'],
    ['mismatched headings', '<h1>a</h2>b<h2>c<h3>d'],
    ['content after the end', '<body><p>a</p></body></html><p>b'],
    [
      'two documents',
      '<html lang=en><body>a</body></html><html dir=ltr><head><title>T</title></head><body>b',
    ],
    ['a form that ends inside a block', '<form><div>a</form>b</div>c'],
    ['options', '<select><option>a<option>b<optgroup><option>c</select>d'],
    ['self-closing tags', '<div/>a<svg><path/><title>b</title></svg><br/>c'],
    ['an unclosed svg', '<svg><g><p>a'],
    ['raw text', '<script>a<b>"</div>"</SCRIPT ><textarea>\n<p>&amp;</textarea><style>p>q{}</style>'],
    ['a script that writes a script', '<script><!--\ndocument.write("<script>a</script>");b\n--></script>c'],
    ['comments', 'a<!-->b<!--->c<!-- -- d --!>e<!--f'],
    ['attributes', `<p ID=a id=b c d = 'e"' f="&amp;&copy=1"g/h=i/>x`],
    ['references and line ends', 'a &lt; b &notit; &#x80; < c\r\nd<pre>\ne</pre>'],
    ['ruby', '<ruby>a<rp>(<rt>b<rp>)</ruby>'],
    ['a truncated tag', '<p>a<a href="b'],
  ])('%s', (_, html) => {
    const page = `<!DOCTYPE html>${html}`;
    expect(getOuterHtml(parseHtml(page))).toBe(serialize(parseByStandard(page)));
  });
});

test('CDATA in HTML drops only the text up to its first ">"', () => {
  expect(getVisibleText(parseHtml('<![CDATA[ <div>one</div><p>two</p> ]]>').body)).toBe('one two ]]>');
});

test('noscript contains elements, and unclosed ones do not consume the rest of the page', () => {
  const { body } = parseHtml('<body><noscript><div><iframe src="t" /></noscript><p>story</p>');
  expect(getInnerHtml(body)).toBe('<noscript><div><iframe src="t"></iframe></div></noscript><p>story</p>');
});

test('deep nesting is flattened and keeps its text', () => {
  const document = parseHtml('<div><b>x'.repeat(50_000));
  let depth = 0;
  let maxDepth = 0;
  walkTree(
    document.html,
    (node) => {
      if (node.type === 'element') maxDepth = Math.max(maxDepth, ++depth);
      return true;
    },
    () => depth--,
  );
  expect(maxDepth).toBe(MAX_TREE_DEPTH);
  expect(getTextContent(document)).toHaveLength(50_000);
});

test('tag soup loses no text', async () => {
  const names = 'a b p div li ul table tr td h1 form svg select button noscript body html'.split(' ');
  const tag = fc
    .tuple(fc.constantFrom('<', '</'), fc.constantFrom(...names))
    .map(([open, name]) => `${open}${name}>`);
  await fc.assert(
    fc.property(fc.array(fc.oneof(tag, tag, fc.constant('§')), { maxLength: 60, size: 'max' }), (parts) => {
      const document = parseHtml(parts.join(''));
      expect(getTextContent(document)).toHaveLength(parts.filter((part) => part === '§').length);
      expect(document.html.children.map((child) => child.tag)).toEqual(['head', 'body']);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('nodes can be edited', () => {
  const { body } = parseHtml('<p class=a>one <b>two</b></p><hr>');
  const paragraph = findElement(body, ({ tag }) => tag === 'p');
  paragraph.attributes.set('class', 'b"');
  paragraph.firstChild.text = '<1> ';
  paragraph.lastChild.unwrap();
  paragraph.next.replaceWith(parseFragment('<i>three</i>')[0]);
  expect(getInnerHtml(body)).toBe('<p class="b&quot;">&lt;1&gt; two</p><i>three</i>');
});

test('a tree stays readable after other pages have been parsed', () => {
  const first = parseHtml(`<p CLASS="one two">${'a'.repeat(100)}</p>`).body.firstChild;
  parseHtml(`<div id="${'b'.repeat(200)}">`);
  const readRange = ({ start, end }) => String.fromCharCode(...sourceBuffer.units.subarray(start, end));
  expect(readRange(first.getAttributeRange('class'))).toBe('one two');
  expect(readRange(first.firstChild.getRange())).toBe('a'.repeat(100));
});

test('a page larger than the default buffer is parsed completely, and so is the next page', () => {
  const words = `${'word '.repeat(2_000_000)}&amp; end`;
  const [paragraph, last] = parseHtml(`<p>${words}</p><p class="last">`).body.children;
  const { start, end } = paragraph.firstChild.getRange();
  expect(end - start).toBe(words.length - 'amp;'.length);
  expect(String.fromCharCode(...sourceBuffer.units.subarray(end - 5, end))).toBe('& end');
  expect(last.attribute('class')).toBe('last');
  expect(getInnerHtml(parseHtml('<p>small').body)).toBe('<p>small</p>');
});

describe('XHTML', () => {
  const createXhtml = (body) =>
    `<html xmlns="http://www.w3.org/1999/xhtml"><head><title/><script src="a.js"/></head><body>${body}</body></html>`;

  test.each([
    ['<textarea/><iframe src="a"/><p>a</p>', '<textarea></textarea><iframe src="a"></iframe><p>a</p>'],
    [
      '<div hidden=""/><a id="a>b"/>a<br/><svg/>b',
      '<div hidden=""></div><a id="a&gt;b"></a>a<br><svg></svg>b',
    ],
    ['<!-- <p> --><pre><![CDATA[a < b]]></pre>', '<!-- <p> --><pre>a &lt; b</pre>'],
  ])('reads %s as XML does', (body, expected) => {
    expect(getInnerHtml(parseHtml(createXhtml(body)).body)).toBe(
      getInnerHtml(parseHtml(`<body>${expected}`).body),
    );
  });

  test('may be truncated', () => {
    expect(getVisibleText(parseHtml(createXhtml('<p>a</p>').slice(0, -10)).body)).toBe('a');
  });

  test.each(['<p>a<br></p>', '<p class=a>a</p>'])('with the malformed %s is read as HTML', (body) => {
    const page = `<!DOCTYPE html>${createXhtml(body)}`;
    expect(getOuterHtml(parseHtml(page))).toBe(serialize(parseByStandard(page)));
  });
});
