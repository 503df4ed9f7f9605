import { mergeContentTypes } from '../http/content-type.js';

/** The header of a WARC record, or of the HTTP message inside one. */
export interface MessageHeader {
  firstLine: string;
  /** Keyed by lowercase name. The last value of a repeated field wins, but `Content-Type` keeps its charset. */
  fields: Map<string, string>;
  /** Includes the terminating empty line. */
  byteLength: number;
}

export const MAX_HEADER_BYTES = 262_144;

/**
 * Returns undefined if the header does not end within `bytes`. Accepts folded lines and LF without CR, which old
 * servers send.
 */
export function parseMessageHeader(bytes: Uint8Array): MessageHeader | undefined {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, Math.min(bytes.length, MAX_HEADER_BYTES));
  const lines: string[] = [];
  for (let offset = 0, lineEnd = buffer.indexOf(10); lineEnd >= 0; lineEnd = buffer.indexOf(10, offset)) {
    const line = buffer.toString('utf8', offset, lineEnd).trimEnd();
    offset = lineEnd + 1;
    if (!line && lines.length > 0)
      return { firstLine: lines[0], fields: parseFields(lines.slice(1)), byteLength: offset };
    if (lines.length > 1 && /^[ \t]/.test(line)) lines[lines.length - 1] += ` ${line.trimStart()}`;
    else lines.push(line);
  }
  return undefined;
}

function parseFields(lines: readonly string[]): Map<string, string> {
  const fields = new Map<string, string>();
  const contentTypes: string[] = [];
  for (const line of lines) {
    const colonIndex = line.indexOf(':');
    if (colonIndex <= 0) continue;
    const [name, value] = [line.slice(0, colonIndex).trim().toLowerCase(), line.slice(colonIndex + 1).trim()];
    fields.set(name, value);
    if (name === 'content-type') contentTypes.push(value);
  }
  return contentTypes.length > 1 ? fields.set('content-type', mergeContentTypes(contentTypes)) : fields;
}
