import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { serializeRule } from './directives.js';
import { parsePattern } from './parse.js';

const parseAndSerialize = (text: string) => parsePattern(text, 'a.txt').rules.map(serializeRule);

test.each([
  '\ufeffbody: //main\nprune: no\n',
  'body: //main\r\nprune: no\r\n',
  'body: //main\rprune: no',
  '  body  ://main \t\n\n # note\nprune:no',
  'Body: //main\nPRUNE: No',
  'prune: yes\nbody: //main\nprune: false\ntidy: no\nstrip:\nlogin_uri: https://a.example/',
])('%j parses to the same rules as the clean file', (text) => {
  expect(parseAndSerialize(text)).toEqual(['body: //main', 'prune: no']);
  expect(parsePattern(text, 'a.txt').faults).toEqual([]);
});

test.each([
  ['titl: //h1', 'Unknown directive "titl"'],
  ['constructor: x', 'Unknown directive'],
  ['just words', 'name: value'],
  ['strip: //div[', 'Invalid XPath'],
  ['body: div.story', 'looks like CSS'],
  ['prune: maybe', 'yes or no'],
  ['wrap_in(script): //p', 'wrap_in takes'],
  ['http_header(user agent): x', 'HTTP forbids'],
  ['replace_string(a:b): c', 'cannot contain a colon'],
  ['find_string: lonely', 'No replace_string'],
  ['if_page_contains: //a', 'No single_page_link'],
])('%s is reported without affecting other lines', (line, message) => {
  const { rules, faults } = parsePattern(`title: //h1\n${line}\nbody: //main`, 'a.txt');
  expect(rules.map(serializeRule)).toEqual(['title: //h1', 'body: //main']);
  expect(faults).toEqual([{ file: 'a.txt', line: 2, message: expect.stringContaining(message) }]);
});

test('pairs the nth find_string with the nth replace_string', () => {
  expect(parseAndSerialize('find_string: a\nfind_string: b\nreplace_string: 1\nreplace_string:')).toEqual([
    'replace_string(a): 1',
    'replace_string(b): ',
  ]);
});

test('a find_string without a replace_string does not shift the other pairs', () => {
  expect(parseAndSerialize('find_string: a\nfind_string: b\nreplace_string: 2')).toEqual([
    'replace_string(b): 2',
  ]);
});

test('parses arbitrary text without throwing', async () => {
  const line = fc.tuple(fc.constantFrom('body', 'strip', 'replace_string(', 'prune', ''), fc.string());
  await fc.assert(
    fc.property(fc.array(line), (lines) => {
      const { rules, faults } = parsePattern(lines.map((parts) => parts.join(':')).join('\n'), 'a.txt');
      expect(rules.length + faults.length).toBeLessThanOrEqual(lines.length);
    }),
    { seed: 1 },
  );
});
