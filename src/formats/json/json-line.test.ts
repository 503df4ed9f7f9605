import { expect, test } from 'vitest';
import { readJsonLine } from './json-line.js';

const parseLine = (line) => readJsonLine(Buffer.from(line), 'in.jsonl#1');

test('an unsafe integer keeps its digits as a string', () => {
  expect(
    parseLine('{"id":1234567890123456789,"text":"a","metadata":{"user":[9007199254740993,1],"none":null}}'),
  ).toMatchObject({
    id: '1234567890123456789',
    content: { metadata: { user: ['9007199254740993', '1'], none: [] } },
  });
});

test('any other id is unchanged', () => {
  expect(parseLine('{"ID":7,"text":"a","metadata":{"user":9007199254740993}}').id).toBe(7);
});

test('an empty body field does not shadow a non-empty one', () => {
  expect(String(parseLine('{"html":" ","text":"Words"}').content.bytes)).toBe('Words');
  expect(parseLine('{"html":"","url":"https://a.test/"}').content.bytes).toHaveLength(0);
});

test('Base64 may be line-wrapped or URL-safe, and other characters are rejected', () => {
  expect(String(parseLine('{"base64":"PHA-\\r\\nSGk="}').content.bytes)).toBe('<p>Hi');
  expect(() => parseLine('{"base64":"data:text/html;base64,PHA+SGk="}')).toThrow('is not Base64');
});
