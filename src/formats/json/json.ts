import { UnhuskError } from '../../core/errors.js';
import { exceedsDepth } from '../../core/json.js';
import { createNestingError, MAX_RECORD_DEPTH } from '../nesting.js';
import { quoteLongNumbers } from './numbers.js';
import { parseJson } from './parse.js';

/** Parses a JSON document. JSON Lines is returned as an array. */
export function readJsonDocument(json: string, source: string): unknown {
  const data = parseJsonOrJsonLines(json, source);
  if (exceedsDepth(data, MAX_RECORD_DEPTH)) throw createNestingError(source);
  return data;
}

function parseJsonOrJsonLines(json: string, source: string): unknown {
  const text = quoteLongNumbers(json);
  try {
    return parseJson(text, source);
  } catch (error) {
    const lines = text.split(/\r\n?|\n/);
    if (!/^\s*(?:\{.*\}|\[.*\])\s*$/.test(lines.find((line) => line.trim()) ?? '')) throw error;
    return lines.flatMap((line, index) => (line.trim() ? [parseLine(line, index + 1, source)] : []));
  }
}

function parseLine(line: string, lineNumber: number, source: string): unknown {
  try {
    return JSON.parse(line);
  } catch (cause) {
    const message = `Line ${lineNumber} of ${source} is not valid JSON: ${(cause as Error).message}`;
    throw new UnhuskError('invalid_json', message, { cause });
  }
}
