import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { PagedText } from './paged-text.js';

function readParts(text, maxLength, followsHint = true) {
  const paged = PagedText.fromMarkdown(text);
  const parts = [];
  for (let index = 0; index !== undefined;) {
    const { text: part, nextIndex } = paged.getPart(index, maxLength);
    parts.push(part);
    index = nextIndex && (followsHint ? nextIndex : index + maxLength);
  }
  return parts;
}

test.each([
  ['between blocks', ['One two.\n\n', 'Three four five six.']],
  ['before a heading, not after it', ['One.\n\n', '## Two\n\nThree four.']],
  ['before a fence, not at a blank line in it', ['One.\n\n', '```\na\n\nb = 12345\n```']],
  ['at a line of a long block', ['- one two three\n', '- four five six']],
  ['at a word of a long line', ['one two three four ', 'five']],
])('a part ends %s', (_, parts) => {
  expect(readParts(parts.join(''), 20)).toEqual(parts);
});

test('the parts join to the text, whether a caller follows nextIndex or steps by maxLength', async () => {
  const token = fc.constantFrom('word', ' ', '\n', '\n\n', '```', '# ', '😀');
  await fc.assert(
    fc.property(fc.array(token, { size: 'large' }), fc.integer({ min: 2, max: 60 }), (tokens, maxLength) => {
      const text = tokens.join('');
      const parts = readParts(text, maxLength);
      expect(parts.join('')).toBe(text);
      expect(parts.filter((part) => part.length > maxLength || !part.isWellFormed())).toEqual([]);
      expect(readParts(text, maxLength, false).join('')).toBe(text);
    }),
    { seed: 1, numRuns: 300 },
  );
});
