import { expect, test } from 'vitest';
import { parseJson } from '../../formats/json/parse.js';

test.each([
  ['{\n"a": 1,\n}', /^a\.json is not valid JSON: .* on line 3$/],
  ['{\n"a": NaN,\n"b": 2\n}', /^a\.json is not valid JSON: Unexpected token 'N', .*NaN, "b": 2 }"$/],
])('a JSON syntax error is reported on one line', (text, message) => {
  expect(() => parseJson(text, 'a.json')).toThrow(message);
});
