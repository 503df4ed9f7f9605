import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createNewsPage, createParagraphs } from '../../../../test/news-page.js';
import { renderAsHtml, renderAsMarkdown, renderAsText } from '../../../../test/render.js';
import { extract } from '../../extract/extract.js';

const FOOTNOTE_KINDS = [
  [
    'Pandoc',
    '<a href="#fn1" class="footnote-ref" id="fnref1"><sup>1</sup></a>',
    '<section class="footnotes"><hr><ol><li id="fn1"><p>The note.<a href="#fnref1" class="footnote-back">↩︎</a></p></li></ol></section>',
  ],
  [
    'GitHub',
    '<sup><a href="#user-content-fn-a" id="r">1</a></sup>',
    '<section><h2 class="sr-only">Footnotes</h2><ol><li id="user-content-fn-a"><p>The note. <a href="#r">↩<sup>2</sup></a></p></li></ol></section>',
  ],
  [
    'MediaWiki',
    '<sup id="cite_ref-7" class="reference"><a href="#cite_note-7"><span>[</span>7<span>]</span></a></sup>',
    '<ol class="references"><li id="cite_note-7"><span class="mw-cite-backlink">^ <a href="#cite_ref-7">a</a></span> <span>The note.</span></li></ol>',
  ],
  [
    'Sphinx',
    '<a class="footnote-reference" href="#f" id="id1"><span>[</span>1<span>]</span></a>',
    '<aside class="footnote" id="f"><span class="label"><span>[</span><a role="doc-backlink" href="#id1">1</a><span>]</span></span><p>The note.</p></aside>',
  ],
  [
    'Sphinx with a definition list',
    '<a class="footnote-reference" href="#f" id="id1">1</a>',
    '<dl class="footnote"><dt id="f"><a href="#id1">1</a></dt><dd><p>The note.</p></dd></dl>',
  ],
  [
    'Docutils',
    '<a class="footnote-reference" href="#f" id="id1">[1]</a>',
    '<table class="footnote" id="f"><tr><td class="label"><a href="#id1">[1]</a></td><td>The note.</td></tr></table>',
  ],
  [
    'Substack',
    '<a class="footnote-anchor" id="footnote-anchor-1" href="https://example.com/a/page#footnote-1">1</a>',
    '<div class="footnote"><a id="footnote-1" href="#footnote-anchor-1">1</a><div><p>The note.</p></div></div>',
  ],
  [
    'WordPress',
    '<sup class="fn"><a href="#9c-e1" id="9c-e1-link">1</a></sup>',
    '<ol class="wp-block-footnotes"><li id="9c-e1">The note. <a href="#9c-e1-link"><img class="emoji" alt="↩" src="/e.svg">︎</a></li></ol>',
  ],
  [
    'Word',
    '<a href="#_ftn1" name="_ftnref1">[1]</a>',
    '<p><a href="#_ftnref1" name="_ftn1">[1]</a> The note.</p>',
  ],
  [
    'Google Docs',
    '<sup><a href="#ftnt1" id="ftnt_ref1">[1]</a></sup>',
    '<div><p><a href="#ftnt_ref1" id="ftnt1">[1]</a><span>&nbsp;The note.</span></p></div>',
  ],
  [
    'mdBook',
    '<sup class="footnote-reference"><a href="#n">1</a></sup>',
    '<div class="footnote-definition" id="n"><sup>1</sup><p>The note.</p></div>',
  ],
  [
    'Asciidoctor',
    '<sup class="footnote">[<a id="r" href="#_footnotedef_1">1</a>]</sup>',
    '<div class="footnote" id="_footnotedef_1"><a href="#r">1</a>. The note.</div>',
  ],
  ['an anchor before the note', '<sup><a href="#n%C3%A9">*</a></sup>', '<a name="né"></a><p>* The note.</p>'],
  [
    'an excluded list',
    '<sup><a href="#n">1</a></sup>',
    '<ol class="drop"><li id="n">The note.</li><li>Another.</li></ol>',
  ],
  [
    'a sidenote',
    '<label class="sidenote-number"></label><input type="checkbox"><span class="sidenote">The note.</span>',
    '',
  ],
  [
    'Texinfo',
    '<a class="footnote" id="DOCF1" href="#FOOT1"><sup>1</sup></a>',
    '<div><hr><h5><a id="FOOT1" href="#DOCF1">(1)</a></h5><p>The note.</p></div>',
  ],
  [
    'a link with other parameters',
    '<sup><a href="https://www.example.com/a/page/?s=1#n">1</a></sup>',
    '<p id="n">The note.</p>',
  ],
  [
    'an unlinked number and a named list',
    '<sup>1</sup>',
    '<div class="post__footnotes"><ol><li>The note.</ol></div>',
  ],
  [
    'an unlinked number and numbered paragraphs',
    '<sup>[1]</sup>',
    '<div class="drop footnotes"><p><sup>1</sup> The note.</p></div>',
  ],
  [
    'a hidden span',
    '<span class="inline-footnote">1<span class="drop" style="display:none">The note.</span></span>',
    '',
  ],
  [
    'Modern Footnotes',
    '<sup class="modern-footnotes-footnote"><a href="javascript:void(0)">1</a></sup><span class="modern-footnotes-footnote__note">The note.</span>',
    '',
  ],
  [
    'a tooltip',
    '<span class="ref"><span class="refnum">[1]</span><span class="refbody">The note.</span></span>',
    '',
  ],
  [
    'Littlefoot',
    '<button class="littlefoot__button" data-footnote-content="&lt;p&gt;The note.&lt;/p&gt;"></button>',
    '',
  ],
  ['a popover', '<sup><a tabindex="0" data-toggle="popover" data-content="The note.">1</a></sup>', ''],
  [
    'a button',
    '<button class="footnote" aria-controls="n">1</button>',
    '<div class="drop" id="n" hidden>The note.</div>',
  ],
  [
    'a script',
    '<sup><a href="#" onclick="showNote(\'n\')">1</a></sup>',
    '<div class="drop" id="n">The note.</div>',
  ],
  ['Distill', '<d-footnote>The note.</d-footnote>', ''],
  [
    'a list and a sidenote',
    '<sup><a href="#n">1</a></sup><span class="sidenote"><sup>1</sup> The note.</span>',
    '<ol><li id="n">The note. <a href="#r">↩</a></ol>',
  ],
  [
    'a list and a margin block',
    '<sup><a href="#n">1</a></sup>',
    '<aside class="sidenote">1. The note.</aside><ol><li id="n">The note.</ol>',
  ],
];

test.each(FOOTNOTE_KINDS)('a footnote from %s', (_, reference, notes) => {
  expect(renderAsMarkdown(`<p>Claim.${reference} More.</p>${notes}`)).toBe(
    'Claim.[^1] More.\n\n[^1]: The note.',
  );
});

const NOTES =
  '<ol><li id="a"><p>1 in 5.</p><p>See<sup><a href="#c">3</a></sup></p></li><li id="b">B</li><li id="c">C</li></ol>';
const buildReference = (id) => `<sup><a href="#${id}">1</a></sup>`;

test('footnotes are numbered by first reference, are reused, and may contain blocks and references', () => {
  expect(
    renderAsMarkdown(`<p>x${buildReference('b')}${buildReference('a')}(y)${buildReference('b')}</p>${NOTES}`),
  ).toBe('x[^1][^2]\\(y)[^1]\n\n[^1]: B\n\n[^2]: 1 in 5.\n\n    See[^3]\n\n[^3]: C');
});

test('text and HTML output include the footnotes', () => {
  const html = `<p>x${buildReference('b')}</p><p id="b">B</p>`;
  expect(renderAsText(html)).toBe('x[1]\n\n[1] B');
  expect(renderAsHtml(html)).toContain('<sup><a href="#fn-1">1</a></sup>');
  expect(renderAsHtml(html)).toContain('<li id="fn-1" value="1">B</li>');
});

test('a referenced footnote is included even if all its nodes are excluded', () => {
  const filter = (node) => node.type !== 'text' || node.text !== 'B';
  expect(renderAsMarkdown(`<p>x${buildReference('b')}</p><p id="b">B</p>`, { filter })).toBe(
    'x[^1]\n\n[^1]: B',
  );
});

test.each([
  ['is missing', ''],
  ['is a page section', '<section id="b"><h2>B</h2><p>Text</p></section>'],
  ['is in a line with other footnotes', '<p>See <a id="b">1</a> B <a id="c">2</a> C</p>'],
])('a link whose target %s stays a link', (_, rest) => {
  expect(renderAsMarkdown(`<p>x${buildReference('b')} y${buildReference('c')}</p>${rest}`)).not.toContain(
    '[^',
  );
});

test('a footnote number may have five digits', () => {
  const html =
    '<p>Text<sup><a href="#fn10000">10000</a></sup></p><ol class="footnotes"><li id="fn10000">The note.</li></ol>';
  expect(renderAsMarkdown(html)).toBe('Text[^1]\n\n[^1]: The note.');
});

test('footnotes that share a paragraph are separated at its line breaks', () => {
  const html = `<p>x${buildReference('b')} y${buildReference('c')}<p><a id="b">1</a> B<br><a id="c">2</a> C</p>`;
  expect(renderAsMarkdown(html)).toBe('x[^1] y[^2]\n\n[^1]: B\n\n[^2]: C');
});

test('an exponent is not an unlinked reference', () => {
  const html = '<p>It has 5 km<sup>1</sup> and x<sup>1</sup>.</p><ol class="footnotes"><li>The note.</ol>';
  expect(renderAsMarkdown(html)).not.toContain('[^');
});

test('a kept reference keeps its footnote once, wherever the note stands', async () => {
  const wrappers = fc.constantFrom(
    'div',
    'aside',
    'footer',
    'nav',
    'div class="sidebar related"',
    'div hidden',
  );
  await fc.assert(
    fc.property(
      fc.constantFrom(...FOOTNOTE_KINDS),
      wrappers,
      fc.boolean(),
      ([, reference, notes], wrapper, isInside) => {
        const wrapped = `<${wrapper}>${notes}</${wrapper.split(' ')[0]}>`;
        const body = createParagraphs('Text').replace('</p>', ` The claim stands.${reference}</p>`);
        const html = createNewsPage(body + (isInside ? wrapped : ''), { after: isInside ? '' : wrapped });
        const { content } = extract(html, { url: 'https://example.com/a/page' });
        expect(content).toContain('The claim stands.[^1]');
        expect(content.match(/.*The note.*/g)).toEqual(['[^1]: The note.']);
      },
    ),
    { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 200) },
  );
});

test('an aside that repeats a footnote is dropped, and another is kept', () => {
  const html = `<p>Built in 1840<sup><a href="#f">1</a></sup>.</p><aside><p>1. Or in 1841.</p></aside><aside>It leaks.</aside>
    <ol><li id="f">Or in 1841.</li></ol>`;
  expect(renderAsMarkdown(html)).toBe('Built in 1840[^1].\n\nIt leaks.\n\n[^1]: Or in 1841.');
});
