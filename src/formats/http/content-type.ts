import { MIMEType } from 'node:util';

/** One value of a comma-separated header. A quoted string may contain commas. */
const LIST_ITEM = /(?:[^",]+|"(?:[^"\\]|\\.)*"?)+/g;

/**
 * Implements "extract a MIME type" of the Fetch standard. Of several values the last valid one wins, and it
 * inherits the charset of an earlier value of the same type.
 */
export function parseContentType(header: string): MIMEType | undefined {
  let result: MIMEType | undefined;
  for (const value of header.match(LIST_ITEM) ?? []) {
    const type = tryParseMimeType(value);
    if (!type || type.essence === '*/*') continue;
    const charset = type.essence === result?.essence && result.params.get('charset');
    if (charset && !type.params.has('charset')) type.params.set('charset', charset);
    result = type;
  }
  return result;
}

/** Combines the values of a repeated `Content-Type` header into one. */
export function mergeContentTypes(values: readonly string[]): string {
  const header = values.join(', ');
  return values.length > 1 ? String(parseContentType(header) ?? header) : header;
}

function tryParseMimeType(value: string): MIMEType | undefined {
  try {
    return new MIMEType(value);
  } catch {
    return undefined;
  }
}
