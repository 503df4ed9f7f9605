import * as fc from 'fast-check';
import { parseFragment } from 'parse5';
import { expect, test } from 'vitest';
import { renderAsHtml } from '../../../test/render.js';

const TAGS_WITHOUT_ATTRIBUTES =
  'p h1 h2 h3 h4 h5 h6 blockquote figure figcaption dl dt dd ul table caption thead tbody tr pre hr br strong em del sup sub mark ruby rt';
const ALLOWED = {
  ...Object.fromEntries(TAGS_WITHOUT_ATTRIBUTES.split(' ').map((tag) => [tag, []])),
  ...Object.fromEntries(['p', 'span', 'code', 'aside', 'section'].map((tag) => [tag, ['class']])),
  a: ['href'],
  img: ['src', 'alt', 'width', 'height'],
  ol: ['start'],
  li: ['id', 'value'],
  td: ['colspan', 'rowspan'],
  th: ['colspan', 'rowspan'],
};

function findViolations(node) {
  if (node.nodeName === '#text') return [];
  const allowed = ALLOWED[node.nodeName];
  if (!allowed) return [node.nodeName];
  const isSafe = ({ name, value }) =>
    allowed.includes(name) &&
    (!/href|src/.test(name) ||
      /^(?:https?|mailto):$/.test(
        URL.canParse(value, 'https://example.net')
          ? new URL(value, 'https://example.net').protocol
          : 'https:',
      ));
  return [
    ...node.attrs.filter((attribute) => !isSafe(attribute)),
    ...node.childNodes.flatMap(findViolations),
  ];
}

const TAGS =
  `${Object.keys(ALLOWED).join(' ')} a a img div script style svg math mtext annotation iframe video source object form
  button noscript template textarea title xmp base meta picture`.split(/\s+/);
const ATTRIBUTE_NAMES =
  'href src srcset data-src alt title class id style onclick onerror cite start colspan width lang type data-tex'.split(
    ' ',
  );
const ATTRIBUTE_VALUES = [
  'javascript:f()',
  ' JaVa&#9;Script&colon;f()',
  '&#1;javascript:f()',
  'data:text/html,<script>f()</script>',
  '&quot; onload=&quot;f()',
  '/x&quot;><script>f()</script>',
  '&lt;img src=x onerror=f()&gt;',
  '</noscript><img src=x onerror=f()>',
  'language-&quot;><b>',
  ...'/embed/x.png #fn fn math/tex math latex admonition sidenote 2 mailto:a@example.com'.split(' '),
];
const pickFrom = (values) => fc.constantFrom(...values);
const attributes = fc
  .array(fc.tuple(pickFrom(ATTRIBUTE_NAMES), pickFrom(ATTRIBUTE_VALUES)), { maxLength: 4 })
  .map((pairs) => pairs.map(([name, value]) => ` ${name}="${value}"`).join(''));
const tagSoup = fc.array(
  fc.oneof(
    fc.tuple(pickFrom(TAGS), attributes).map(([tag, attributeText]) => `<${tag}${attributeText}>`),
    pickFrom(TAGS).map((tag) => `</${tag}>`),
    pickFrom([...ATTRIBUTE_VALUES, '1', '<!--', '-->', '<![CDATA[', '<']),
  ),
  { maxLength: 40, size: 'max' },
);

test('a spec-compliant parser finds no tag or attribute outside the allowlist', async () => {
  await fc.assert(
    fc.property(
      tagSoup,
      pickFrom([undefined, 'https://example.com/', 'javascript:f()//']),
      (parts, baseUrl) => {
        expect(
          parseFragment(renderAsHtml(parts.join(''), { baseUrl })).childNodes.flatMap(findViolations),
        ).toEqual([]);
      },
    ),
    { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 1000) },
  );
});

test.each([
  ['<p class="x" onclick="f()">a &lt; <b>b</b></p>', '<p>a &lt; <strong>b</strong></p>'],
  [
    '<figure><img src="/i.png" alt="<" width="90"><figcaption>c</figcaption></figure>',
    '<figure>\n<img src="https://example.com/i.png" alt="&lt;" width="90">\n<figcaption>c</figcaption>\n</figure>',
  ],
  [
    '<table><tr><th>a<th>b<tr><td colspan="2">c</table>',
    '<table>\n<thead>\n<tr><th>a</th><th>b</th></tr>\n</thead>\n<tbody>\n<tr><td colspan="2">c</td></tr>\n</tbody>\n</table>',
  ],
  [
    '<dl><dt>a<dd><ruby>灯<rt>とう</rt></ruby></dl>',
    '<dl>\n<dt>a</dt><dd><ruby>灯<rt>とう</rt></ruby></dd>\n</dl>',
  ],
])('%s', (html, expected) => {
  expect(renderAsHtml(html)).toBe(expected);
});
