import * as fc from 'fast-check';

const SYNTAX_TOKENS = [
  ...'*_`~[]()<>!#&\\|$-+=:.^"\' ',
  ' ',
  ' ',
  '**',
  '```',
  '~~',
  '---',
  '1.',
  '2)',
  '&amp;',
  '&#35;',
  '<b>',
  '[x]',
  '[^1]',
];
const WORDS = ['a', 'word', 'Two', 'é', '語', '7', '😀', '。', '£'];

const escapeHtml = (text: string) =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');
const repeatAndJoin = (part: fc.Arbitrary<string>, maxLength: number) =>
  fc.array(part, { minLength: 1, maxLength }).map((parts) => parts.join(''));
const wrapInTag = (tags: string[], inner: fc.Arbitrary<string>) =>
  fc.tuple(fc.constantFrom(...tags), inner).map(([tag, html]) => `<${tag}>${html}</${tag.split(' ')[0]}>`);

const text = repeatAndJoin(fc.oneof(fc.constantFrom(...SYNTAX_TOKENS), fc.constantFrom(...WORDS)), 6).map(
  escapeHtml,
);

/** Generates well-formed pages with every common structure, whose text is full of Markdown syntax. */
export const { page: pageArbitrary } = fc.letrec<Record<string, string>>((tie) => ({
  inline: fc.oneof(
    { maxDepth: 3, depthIdentifier: 'inline' },
    text,
    text,
    wrapInTag(
      ['b', 'i', 's', 'b', 'i', 'sup', 'code', 'a href="/x"', 'a href="/y_(z)|)&amp;copy;"'],
      tie('inlines'),
    ),
    fc.oneof(
      fc.constant('<br>'),
      text.map((alt) => `<img src="/i.png" alt="${alt}">`),
    ),
  ),
  inlines: repeatAndJoin(tie('inline'), 4),
  block: fc.oneof(
    { maxDepth: 3, depthIdentifier: 'block' },
    wrapInTag(['p', 'p', 'p', 'h2'], tie('inlines')),
    wrapInTag(['pre'], repeatAndJoin(fc.oneof(text, fc.constantFrom('\n', '\n  ')), 5)),
    fc.constant('<hr>'),
    wrapInTag(['blockquote'], tie('page')),
    wrapInTag(
      ['ul', 'ol', 'ol start="9"'],
      repeatAndJoin(wrapInTag(['li'], fc.oneof(tie('inlines'), tie('page'))), 3),
    ),
    fc
      .array(tie('inlines'), { minLength: 2, maxLength: 2 })
      // Markdown does not allow a code block in a table cell.
      .filter((cells) => !cells.some((cell) => cell.includes('<code>') && cell.includes('<br>')))
      .map(([a, b]) => `<table><tr><th>x<th>y<tr><td>${a}<td>${b}</table>`),
  ),
  page: repeatAndJoin(tie('block'), 3),
}));
