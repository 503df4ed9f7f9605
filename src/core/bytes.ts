/** Decodes a short range of `bytes` as one character per byte, for comparison with a file signature. */
export function decodeLatin1(bytes: Uint8Array, start: number, end?: number): string {
  return Reflect.apply(String.fromCharCode, null, bytes.subarray(start, end));
}

const SNIFF_LENGTH_CHARS = 1024;
/** About 10% of compressed data is control characters; text has an occasional one at most. */
const MAX_CONTROL_RATIO = 0.03;
/** Not counted as a control character, because ANSI colour codes and ISO-2022-JP use it. */
const ESCAPE = 0x1b;

/** Whether `source` was decoded from binary data, judging by its ratio of control characters. */
export function isBinary(source: string): boolean {
  const length = Math.min(source.length, SNIFF_LENGTH_CHARS);
  let controlCount = 0;
  for (let index = 0; index < length; index++) {
    const code = source.charCodeAt(index);
    if (code < 0x09 || (code > 0x0d && code < 0x20 && code !== ESCAPE)) controlCount++;
  }
  return controlCount > Math.max(1, length * MAX_CONTROL_RATIO);
}
