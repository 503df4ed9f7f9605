import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { pageArbitrary } from '../../../test/markup.js';
import { readHtmlContent } from '../../../test/render.js';
import { extract } from '../extract/extract.js';
import { splitIntoChunks } from './chunk.js';
import { buildOutline } from './outline.js';
import { renderContent } from './render.js';
import { selectSection } from './select-section.js';
import { SourceMap } from './source-map.js';

const MANUAL = `<p>Intro</p>
  <section id="files"><span id="os-files"></span><h2>1.2. Files<a href="#files">¶</a></h2><p>About files.</p>
    <dl><dt id="os.getcwd">os.getcwd()</dt><dd><p>Returns the directory.<sup><a href="#n">1</a></sup></p></dd></dl>
    <dl><dt id="os.Stat">class os.Stat(path)</dt><dt>class os.Stat(fd)</dt><dd><p>A status.</p>
      <dl><dt>Returns</dt><dd>Nothing.</dd></dl>
      <dl><dt id="os.Stat.size">size</dt><dd>In bytes.</dd></dl><p>Added in 3.3.</p></dd></dl>
    <h3>Examples</h3><p>First example.</p></section>
  <h2 id="members">Members</h2><ul><li><h3 id="add">add</h3><p>Adds.</p><li>Plain item</ul><p>After the list.</p>
  <h3>Examples</h3><p>Second example.</p><p id="n">A note.</p>`;

function readOutline(html, format = 'markdown') {
  const content = readHtmlContent(html);
  const sourceMap = new SourceMap(content, format);
  return buildOutline(content, sourceMap).map((entry) => ({
    ...entry,
    slice: sourceMap.output.slice(entry.start, entry.end),
  }));
}

describe('outline', () => {
  test.each(['markdown', 'text', 'html'])('lists headings and anchored terms in %s', (format) => {
    expect(readOutline(MANUAL, format).map(({ level, text, anchor }) => [level, text, anchor])).toEqual([
      [2, '1.2. Files', 'files'],
      [3, 'os.getcwd()', 'os.getcwd'],
      [3, 'class os.Stat(path)', 'os.Stat'],
      [4, 'size', 'os.Stat.size'],
      [3, 'Examples', null],
      [2, 'Members', 'members'],
      [3, 'add', 'add'],
      [3, 'Examples', null],
    ]);
  });

  test.each([
    ['markdown', '**size**\n\nIn bytes.', '### add\n\n  Adds.'],
    ['text', 'size\nIn bytes.', 'add\nAdds.'],
    ['html', '<dt>size</dt><dd>In bytes.', '<h3>add</h3>\n<p>Adds.</p>'],
    [(content) => renderContent(content, 'text').toUpperCase(), 'SIZE\nIN BYTES.', 'ADD\nADDS.'],
  ])('ends a section with its container in %s', (format, term, heading) => {
    const outline = readOutline(MANUAL, format);
    expect([outline[3].slice, outline[6].slice]).toEqual([term, heading]);
  });

  test.each([
    ['Node.js', '<h3>T<a id="legacy"></a><a href="#a" id="a">#</a></h3>'],
    ['GitHub', '<div><h2>T</h2><a id="user-content-a" href="#a"><svg></svg></a></div>'],
    ['MediaWiki', '<h2><span class="mw-headline" id="a">T</span></h2>'],
    ['DocBook', '<div id="a"><div class="titlepage"><div><div><h3>T</h3></div></div></div></div>'],
    ['rustdoc', '<section id="a"><a href="src.html">Source</a><a href="#a">§</a><h4>T</h4></section>'],
    ['a named anchor', '<p><a name="a"></a></p><h2>T</h2>'],
  ])('finds the anchor as %s writes it', (_, html) => {
    expect(readOutline(`<p>Text</p>${html}`)).toMatchObject([{ text: 'T', anchor: 'a' }]);
  });

  test('offsets count the front matter', () => {
    const options = { selector: 'body', frontMatter: true, outline: true, chunks: { size: 99 } };
    const { content, outline, chunks } = extract(`<title>Manual</title>${MANUAL}`, options);
    expect(content.slice(outline[4].start, outline[4].end)).toBe('### Examples\n\nFirst example.');
    expect(content.slice(chunks[0].start, chunks[0].end)).toBe('Intro');
  });
});

describe('section', () => {
  const select = (query) => renderContent(selectSection(readHtmlContent(MANUAL), query, 'Manual'), 'text');

  test.each([
    ['os.getcwd', 'os.getcwd()\nReturns the directory.[1]\n\n[1] A note.'],
    ['#os.Stat.size', 'size\nIn bytes.'],
    ['RETURNS', 'Returns\nNothing.'],
    ['add()', 'add\n\nAdds.'],
    ['Examples', 'Examples\n\nFirst example.\n\nExamples\n\nSecond example.'],
  ])('selects %s', (query, expected) => {
    expect(select(query)).toBe(expected);
  });

  test.each(['files', 'os-files', 'Files', '1.2. files'])('includes the subsections of %s', (query) => {
    expect(select(query)).toMatch(/^1\.2\. Files\n.*First example\.\n\n\[1\] A note\.$/s);
  });

  test('takes the title for all of the content', () => {
    expect(select('manual')).toMatch(/^Intro/);
  });

  test('rejects an unknown name, and suggests similar ones', () => {
    expect(() => select('getc')).toThrow('No section matches "getc". Sections include "os.getcwd()";');
  });
});

describe('chunks', () => {
  test('have the path and the nearest anchor of their section', () => {
    const chunks = splitIntoChunks(readHtmlContent(MANUAL), { size: 200 });
    expect(chunks.map(({ headings, anchor }) => [headings.join(' > '), anchor])).toEqual([
      ['', null],
      ['1.2. Files', 'files'],
      ['1.2. Files > os.getcwd()', 'os.getcwd'],
      ['1.2. Files > class os.Stat(path)', 'os.Stat'],
      ['1.2. Files > class os.Stat(path) > size', 'os.Stat.size'],
      ['1.2. Files > class os.Stat(path)', 'os.Stat'],
      ['1.2. Files > Examples', 'files'],
      ['Members > add', 'add'],
      ['Members', 'members'],
      ['Members > Examples', 'members'],
      ['', null],
    ]);
  });

  test('have the term of a split definition in their path', () => {
    const chunks = splitIntoChunks(readHtmlContent('<dl><dt>T<dd><p>aaaa<p>bbbb</dl>'), { size: 12 });
    expect(chunks).toMatchObject([
      { headings: ['T'], content: '**T**\n\naaaa' },
      { headings: ['T'], content: 'bbbb' },
    ]);
  });

  test.each([
    [
      'sentences',
      'A one. B two. C three. D four.',
      16,
      ['A one. B two.', 'B two. C three.', 'C three. D four.'],
    ],
    ['blocks', '<p>aa bb cc dd<p>ee ff', 16, ['aa bb cc dd', 'bb cc dd\n\nee ff']],
    ['items', '<ol><li>aa<li>bb<li>cc<li>dd</ol>', 17, ['1. aa\n2. bb\n3. cc', '3. cc\n4. dd']],
    ['no other section', '<p>aa<h2>B</h2>cc', 16, ['aa', '## B\n\ncc']],
  ])('overlap by %s', (_, html, size, expected) => {
    const content = readHtmlContent(html);
    const chunks = splitIntoChunks(content, { size, overlap: 8 });
    const output = renderContent(content, 'markdown');
    expect(chunks.map((chunk) => chunk.content)).toEqual(expected);
    expect(chunks.map(({ start, end }) => output.slice(start, end))).toEqual(expected);
  });

  test('of a table have the offsets of their own rows', () => {
    const content = readHtmlContent(
      '<table><tr><th>a<th>b<tr><td>c<td>d<tr><td>a<td>e<tr><td>f<td>g</table>',
    );
    const output = renderContent(content, 'markdown');
    expect(splitIntoChunks(content, { size: 35 }).map(({ start, end }) => output.slice(start, end))).toEqual([
      '| a | b |\n| --- | --- |\n| c | d |',
      '| a | e |',
      '| f | g |',
    ]);
  });

  test('reject an overlap that leaves no room', () => {
    expect(() => extract('a', { chunks: { size: 10, overlap: 10 } })).toThrow(/from 0 to 9, not 10/);
  });

  test('stay within the size, and their ranges cover every letter in order', async () => {
    const sizes = fc.record({ size: fc.integer({ min: 30, max: 200 }), overlap: fc.constantFrom(0, 12) });
    await fc.assert(
      fc.property(pageArbitrary, sizes, (html, { size, overlap }) => {
        const content = readHtmlContent(html);
        const output = renderContent(content, 'text');
        let cursor = 0;
        for (const chunk of splitIntoChunks(content, { size, overlap, format: 'text' })) {
          expect(chunk.content.length).toBeLessThanOrEqual(size);
          expect(output.slice(cursor, chunk.start)).not.toMatch(/\p{L}/u);
          expect(chunk.end).toBeGreaterThanOrEqual(cursor);
          if (overlap === 0) expect(chunk.start).toBeGreaterThanOrEqual(cursor);
          cursor = chunk.end;
        }
        expect(output.slice(cursor)).not.toMatch(/\p{L}/u);
      }),
      { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 200) },
    );
  });
});
