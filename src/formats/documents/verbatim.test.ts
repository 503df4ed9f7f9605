import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { runTestChain } from '../../../test/filters.js';
import { presentDocument } from '../../pipeline/present.js';
import { extractSource } from '../../pipeline/read.js';

const extractText = (text, name, options = {}, mimeType = undefined) =>
  extractSource({ bytes: Buffer.from(text), name, mimeType }, { detectLanguage: () => 'en', ...options });

const NOTES =
  'Tides\n=====\n  Indented *text* with <b> and a_b.\n\n\n1) one\n\ttwo\n\nMoon\n----\nLast line.';
const LLMS =
  '# Tides\n\n> A guide.\n\n## Docs\n* [Start](start.md): first\n\n```sh\n\n# comment\n```\n\n## Optional\n\nMore.';
const PYTHON = '# Reads the gauge.\n\ndef read():\n    if ready:\n        return "<p>**ok**</p>"';

test.each(['markdown', 'text'])('plain text is verbatim in %s, also with CRLF and a BOM', async (format) => {
  for (const text of [NOTES, `\ufeff${NOTES.replaceAll('\n', '\r\n')}\r\n`])
    expect((await extractText(text, 'a.txt', { format })).content).toBe(NOTES);
});

test('plain text has sections, and its structure in HTML', async () => {
  expect((await extractText(NOTES, 'a.txt', { section: 'moon' })).content).toBe('Moon\n----\nLast line.');
  expect((await extractText(NOTES, 'a.txt', { format: 'html' })).content).toContain('<h2>Tides</h2>');
});

test('llms.txt is verbatim, with an outline and links', async () => {
  const page = await extractText(LLMS, 'llms.txt', { outline: true, outlinks: true }, 'text/plain');
  expect(page).toMatchObject({ content: LLMS, title: 'Tides', outlinks: [{ url: 'start.md' }] });
  expect(page.outline.map(({ text }) => text)).toEqual(['Tides', 'Docs', 'Optional']);
  expect(presentDocument(page, {})).toBe(LLMS);
});

test.each([
  ['gauge.py', undefined, PYTHON],
  ['https://example.com/gauge.py?raw=1', 'text/plain', PYTHON],
  ['https://example.com/gauge', 'text/x-python', PYTHON],
  [undefined, undefined, `#!/usr/bin/env python3\n${PYTHON}`],
])('a source file is in a fence: %s %s', async (name, mimeType, code) => {
  expect((await extractText(code, name, {}, mimeType)).content).toBe(`\`\`\`python\n${code}\n\`\`\``);
  expect((await extractText(code, name, { format: 'text' }, mimeType)).content).toBe(code);
});

test.each(['https://example.com/next.js', 'index.php'])('a page named %s is a page', async (name) => {
  expect((await extractText('<div><p>Text</p></div>', name)).method).not.toBe('document');
});

test.each(['extract', 'convert:extract'])('the chain %s keeps plain text verbatim', async (chain) => {
  expect(await runTestChain(chain, {}, NOTES, { mimeType: 'text/plain' })).toMatchObject([
    { content: NOTES },
  ]);
});

test('the chunks of plain text are slices of it, and omit only white space', async () => {
  const parts = fc.constantFrom(
    'word',
    'End.',
    ' ',
    '  ',
    '\n',
    '\n\n',
    '\t',
    '\nabc\n===\n',
    '*',
    'x'.repeat(30),
  );
  const texts = fc.array(parts, { maxLength: 40 }).map((words) => `A${words.join('')}`);
  await fc.assert(
    fc.asyncProperty(texts, fc.integer({ min: 5, max: 60 }), async (text, size) => {
      const { content, chunks } = await extractText(text, 'a.txt', { chunks: { size } });
      expect(content).toBe(text.trimEnd());
      for (const chunk of chunks) {
        expect(chunk.content.length).toBeLessThanOrEqual(size);
        expect(content.slice(chunk.start, chunk.end)).toBe(chunk.content);
      }
      expect(
        chunks
          .map((chunk) => chunk.content)
          .join('')
          .replace(/\s/g, ''),
      ).toBe(text.replace(/\s/g, ''));
    }),
    { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 200) },
  );
});
