import { expect, test } from 'vitest';
import { renderAsHtml, renderAsMarkdown, renderAsText } from '../../../../test/render.js';

const POWER = '<msup><mi>x</mi><mn>2</mn></msup>';
const ANNOTATED = `<math><semantics>${POWER}<annotation encoding="application/x-tex">x^2</annotation></semantics></math>`;
const KATEX = `<span class="katex"><span class="katex-mathml drop">${ANNOTATED}</span><span class="katex-html">x2</span></span>`;
const LOADER = '<script src="/mathjax/tex-chtml.js"></script>';

test.each([
  ['KaTeX', KATEX],
  [
    'MathJax 2',
    '<span class="MathJax_Preview">x2</span><span class="MathJax"><nobr>x2</nobr></span><script type="math/tex">x^2</script>',
  ],
  [
    'Quill',
    '<span class="ql-formula" data-value="x^2"><span class="katex"><span class="katex-html">x2</span></span></span>',
  ],
  ['Canvas', '<img class="equation_image" data-equation-content="x^2" src="/equation/1" alt="LaTeX: x^2">'],
  ['MathJax 2 before it runs', '<script type="math/tex">x^2</script>'],
  ['MathJax 2 without its scripts', `<span class="MathJax" data-mathml="<math>${POWER}</math>">x2</span>`],
  [
    'MathJax 3',
    `<mjx-container class="MathJax"><mjx-math>x2</mjx-math><mjx-assistive-mml class="drop"><math>${POWER}</math></mjx-assistive-mml></mjx-container>`,
  ],
  [
    'MathJax 3 as bare HTML',
    '<mjx-container><mjx-math><mjx-msup><mjx-mi><mjx-c class="mjx-c1D465 TEX-I"></mjx-c></mjx-mi><mjx-script><mjx-mn><mjx-c class="mjx-c32"></mjx-c></mjx-mn></mjx-script></mjx-msup></mjx-math></mjx-container>',
  ],
  [
    'MathJax 3 as bare SVG',
    '<mjx-container><svg><g data-mml-node="math"><g data-mml-node="msup"><g data-mml-node="mi"><use data-c="1D465"/></g><g data-mml-node="mn"><use data-c="32"/></g></g></g></svg></mjx-container>',
  ],
  ['MathML', `<math>${POWER}</math>`],
  [
    'MediaWiki',
    `<span class="mwe-math-element"><span class="drop"><math alttext="{\\displaystyle x^2}">${POWER}</math></span><img class="mwe-math-fallback-image-inline" alt="x^2" src="/m.svg"></span>`,
  ],
  ['WordPress', '<img class="latex" src="/latex.php" alt="x^2">'],
  ['Pandoc', '<span class="math inline">\\(x^2\\)</span>'],
  ['Stack Exchange', '<span class="math-container">$x^2$</span>'],
  ['an attribute', '<span class="math-inline" data-math="x^2">x2</span>'],
  ['text that a script will typeset', `\\(x^2\\)${LOADER}`],
  ['text between dollars', `$x^2$${LOADER}`],
])('a formula from %s', (_, html) => {
  expect(renderAsMarkdown(`<p>So ${html} grows.</p>`)).toBe('So $x^2$ grows.');
});

test.each([
  ['KaTeX', `<span class="katex-display">${KATEX}</span>`],
  [
    'MathJax 2',
    '<div class="MathJax_Display"><span class="MathJax">x2</span></div><script type="math/tex; mode=display">% <![CDATA[\nx^2 %]]></script>',
  ],
  ['MathML', `<math display="block">${POWER}</math>`],
  ['MkDocs', '<div class="arithmatex">\\[\nx^2 % square\n\\]</div>'],
  ['text', `<p>$$x^2$$</p>${LOADER}`],
])('a displayed formula from %s', (_, html) => {
  expect(renderAsMarkdown(html)).toBe('$$\nx^2\n$$');
});

test.each([
  ['<mfrac><mn>1</mn><msqrt><mi>π</mi><mi>r</mi></msqrt></mfrac>', '\\frac{1}{\\sqrt{\\pi r}}'],
  [
    '<munderover><mo>∑</mo><mrow><mi>i</mi><mo>=</mo><mn>1</mn></mrow><mi>n</mi></munderover><msub><mi>a</mi><mi>i</mi></msub><mi>b</mi>',
    '\\sum_{i=1}^na_ib',
  ],
  ['<munder><mo>lim</mo><mrow><mi>x</mi><mo>→</mo><mi>∞</mi></mrow></munder>', '\\lim_{x\\to\\infty}'],
  [
    '<mi>sin</mi><mo>&#x2061;</mo><mover><mi>v</mi><mo>→</mo></mover><mo>−</mo><mroot><mi>x</mi><mn>3</mn></mroot>',
    '\\sin\\vec{v}-\\sqrt[3]{x}',
  ],
  [
    '<mfenced><mtable><mtr><mtd><mn>1</mn></mtd><mtd><mn>0</mn></mtd></mtr><mtr><mtd><mn>0</mn></mtd></mtr></mtable></mfenced>',
    '(\\begin{matrix} 1 & 0 \\\\ 0 \\end{matrix})',
  ],
  ['<mi mathvariant="double-struck">R</mi><mtext> if 5%</mtext><mo>{</mo>', '\\mathbb{R}\\text{ if 5\\%}\\{'],
  ['<mmultiscripts><mi>C</mi><mprescripts/><mn>6</mn><mn>14</mn></mmultiscripts>', '{}_{6}^{14}C'],
  ['<mfrac><mi>a</mi></mfrac>', '\\frac{a}{}'],
])('MathML %s', (mathml, tex) => {
  expect(renderAsText(`<math>${mathml}</math>`)).toBe(tex);
});

test('delimiters are literal on a page without a typesetter, and prices always are', () => {
  expect(renderAsText('<p>Match \\(a\\) or $b$.</p>')).toBe('Match \\(a\\) or $b$.');
  expect(renderAsMarkdown(`<p>From $5 to $10, or $5-$6.</p>${LOADER}`)).toBe('From $5 to $10, or $5-$6.');
});

test('an element with a math class but no formula keeps its content', () => {
  expect(renderAsMarkdown('<div class="math"><p>One</p><p>Two</p></div>')).toBe('One\n\nTwo');
});

test('HTML output contains the TeX as escaped text', () => {
  expect(renderAsHtml('<script type="math/tex">a<b</script>')).toBe(
    '<p><span class="math">\\(a&lt;b\\)</span></p>',
  );
});
