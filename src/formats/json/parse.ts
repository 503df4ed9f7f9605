import { UnhuskError } from '../../core/errors.js';
import { normalizeWhitespace } from '../../core/html/walk.js';

export function parseJson(text: string, file: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    const formatLineNumber = (_: string, offset: string) =>
      ` on line ${text.slice(0, Number(offset)).split('\n').length}`;
    const reason = normalizeWhitespace((cause as Error).message)
      .replace(/(?: in JSON)? at position (\d+).*/, formatLineNumber)
      .replace(/ is not valid JSON$/, '');
    throw new UnhuskError('invalid_json', `${file} is not valid JSON: ${reason}`, { cause });
  }
}
