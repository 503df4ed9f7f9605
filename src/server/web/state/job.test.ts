import { expect, test } from 'vitest';
import { formatFragment, parseFragment } from './job.js';

const roundTrip = (parameters) => parseFragment(formatFragment('feed', parameters)).parameters;

test.each([
  ['https://ann:secret@example.com/a', 'https://example.com/a'],
  [' ann:secret@example.com/a', 'https://example.com/a'],
  ['https://ann:se/c#ret@example.com', 'https://example.com'],
  ['example.com\r\nhttps://token@example.org', 'example.com\r\nhttps://example.org'],
  ['example.com/@ann?to=a@b', 'example.com/@ann?to=a@b'],
])('the fragment has the URL %j without credentials', (url, expected) => {
  expect(roundTrip({ url })).toEqual({ url: expected });
});

test('other parameters are unchanged', () => {
  const parameters = { keep: 'author:ann@example.com', selector: '#a > b + c, [d="&?%20"]' };
  expect(roundTrip(parameters)).toEqual(parameters);
});
