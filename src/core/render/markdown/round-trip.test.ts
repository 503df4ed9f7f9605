import * as fc from 'fast-check';
import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';
import { math, mathHtml } from 'micromark-extension-math';
import { parseFragment } from 'parse5';
import { expect, test } from 'vitest';
import { pageArbitrary } from '../../../../test/markup.js';
import { readHtmlContent, renderAsMarkdown } from '../../../../test/render.js';
import { renderContent } from '../render.js';

const STYLES = new Set(['strong', 'em', 'del', 'sup', 'code', 'a']);
const IMPLICIT_TAGS = new Set(['thead', 'tbody']);

/**
 * Lists the block tags under `node` and each character with its styles, regardless of how the styles are
 * nested.
 */
function flattenNode(node, styles = []) {
  if (node.nodeName === '#text') {
    const text = node.value.replace(/^\n|\n$/g, '');
    return [...text].map((character) => character + styles.toSorted().join());
  }
  const values = (node.attrs ?? []).map(({ name, value }) => (name === 'href' ? decodeURI(value) : value));
  const name = [node.nodeName, ...values].join(' ');
  const isStyle = STYLES.has(node.nodeName);
  const inner = node.childNodes.flatMap((child) => flattenNode(child, isStyle ? [...styles, name] : styles));
  if (isStyle || IMPLICIT_TAGS.has(name)) return inner;
  // In a list item, paragraphs have tags only if the list is loose. In a cell, Markdown only has line breaks.
  if (name === 'p' && /^(?:li|td)$/.test(node.parentNode.nodeName)) {
    const siblings = node.parentNode.childNodes.filter((sibling) => sibling.tagName);
    return siblings[siblings.indexOf(node) + 1]?.tagName === 'p' ? [...inner, '<br></br>'] : inner;
  }
  return [`<${name}>`, ...inner, `</${name}>`];
}

const parseMarkdown = (markdown, extensions = [], htmlExtensions = []) =>
  micromark(markdown, {
    allowDangerousHtml: true,
    extensions: [gfm(), ...extensions],
    htmlExtensions: [gfmHtml(), ...htmlExtensions],
  });

test('text and structure survive a round trip through a GFM parser', async () => {
  const normalizeHtml = (html) => flattenNode(parseFragment(html)).join('');
  await fc.assert(
    fc.property(pageArbitrary, (html) => {
      const content = readHtmlContent(html);
      const markdown = renderContent(content, 'markdown');
      expect(normalizeHtml(parseMarkdown(markdown)), markdown).toBe(
        normalizeHtml(renderContent(content, 'html')),
      );
    }),
    { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 400) },
  );
});

test('dollar signs next to a formula stay text for a parser with math support', () => {
  const markdown = renderAsMarkdown('<p>Pay $5 if <math><mi>x</mi></math> or $y$.</p>');
  expect(parseMarkdown(markdown, [math()], [mathHtml()]).match(/math-inline/g)).toHaveLength(1);
});

test('TeX cannot become a tag or a link for a parser without math support', () => {
  const markdown = renderAsMarkdown(
    '<script type="math/tex"><img src=x onerror=f()> [a](javascript:f())</script>',
  );
  expect(parseMarkdown(markdown)).not.toMatch(/<img|<a/);
});
