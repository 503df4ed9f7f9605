import { expect, test } from 'vitest';
import { decodeHtmlBytes } from './decode.js';

const encodeLatin1 = (text) => Buffer.from(text, 'latin1');

test.each([
  ['undeclared UTF-8', Buffer.from('café'), undefined, 'café'],
  ['undeclared UTF-8 that is truncated', Buffer.from('café é').subarray(0, -1), undefined, 'café �'],
  ['undeclared windows-1252', encodeLatin1('caf\xe9 \x80\x93'), undefined, 'café €“'],
  ['by the BOM in preference to the header', Buffer.from('\ufeffcafé', 'utf16le'), 'koi8-r', 'café'],
  [
    'by the header in preference to a meta tag',
    encodeLatin1('<meta charset=utf-8>\xe4'),
    'windows-1251',
    'д',
  ],
  [
    'by a meta tag if the header charset is unknown',
    encodeLatin1('<meta charset=koi8-r>\xc4'),
    'nonsense',
    'д',
  ],
  [
    'by a meta tag after the first 1,024 bytes',
    encodeLatin1(`<!--${' '.repeat(5000)}--><meta charset=windows-1251>\xe4`),
    undefined,
    'д',
  ],
  ['an encoding that browsers reject', encodeLatin1('text'), 'iso-2022-kr', '�'],
])('decodes %s', (_, bytes, charset, expectedSuffix) => {
  expect(decodeHtmlBytes(bytes, charset).slice(-expectedSuffix.length)).toBe(expectedSuffix);
});
