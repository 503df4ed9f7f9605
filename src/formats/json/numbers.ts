/** `JSON.parse` would round a long ID, so such numbers are encoded as strings with this prefix. */
const EXACT_NUMBER_PREFIX = '\0exact:';
const SERIALIZED_EXACT_NUMBER = /"\\u0000exact:([\d.eE+-]+)"/g;
const LONG_NUMBER = /[\d.]{16}/;
const ESCAPE_QUOTE_OR_LONG_NUMBER = /\\.|"|-?\d[\d.eE+-]{15,}/g;

/**
 * Encodes long numbers so that `JSON.parse` preserves their digits. `stringifyExactJson` and
 * `jsonValueToText` decode them.
 */
export function quoteLongNumbers(json: string): string {
  if (!LONG_NUMBER.test(json)) return json;
  let isInString = false;
  return json.replace(ESCAPE_QUOTE_OR_LONG_NUMBER, (token) => {
    if (token === '"') isInString = !isInString;
    return isInString || token === '"' || token[0] === '\\'
      ? token
      : JSON.stringify(EXACT_NUMBER_PREFIX + token);
  });
}

export const stringifyExactJson = (value: unknown) =>
  JSON.stringify(value).replace(SERIALIZED_EXACT_NUMBER, '$1');

export function jsonValueToText(value: unknown): string {
  if (typeof value === 'string')
    return value.startsWith(EXACT_NUMBER_PREFIX) ? value.slice(EXACT_NUMBER_PREFIX.length) : value;
  return value === null || value === undefined ? '' : stringifyExactJson(value);
}
