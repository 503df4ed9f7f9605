// PDFium reads a corrupt stream up to the first error and a missing object as empty, and reports neither.
import { inflateRawSync, inflateSync } from 'node:zlib';

/** The streams that hold no text: images, fonts, colour profiles, metadata, attachments and indexes. */
const NON_TEXT_STREAM =
  /\/Subtype\s*\/(?:Image|Type1C|CIDFontType0C|OpenType|XML)\b|\/Type\s*\/(?:EmbeddedFile|XRef)\b|\/(?:Length1|Params|FunctionType|ShadingType)\b|\/N\s+[134]\b/;
const OBJECT_STREAM = /\/Type\s*\/ObjStm\b/;
const OBJECT_HEADER = /(?<!\d)(\d{1,10})\s+\d{1,5}\s+obj/g;
const CONTENTS = /\/Contents\s*(\[[\d\sR]*|\d+\s+\d+\s+R)/g;
const REFERENCE = /(?<!\d)(\d{1,10})\s+\d{1,5}\s+R/g;
const STREAM_START = /^stream[ \t]*(?:\r\n?|\n)/;
const ZLIB_HEADER_BYTES = 2;
/** The white space that may surround the keyword `stream`. */
const MAX_KEYWORD_GAP_BYTES = 64;
const ZERO_RUN = Buffer.alloc(16);

interface RawStream {
  dictionary: string;
  data: Buffer;
}

/**
 * Whether a stream that may hold text is corrupt, or the content of a page is missing. `file` must not be
 * encrypted. Streams are checked until they decompress to `maxBytes` in total.
 */
export function hasDamagedStreams(file: Buffer, maxBytes: number): boolean {
  const definedObjects = new Set<number>();
  const contentObjects = new Set<number>();
  const addContents = (text: string) => {
    for (const [, references] of text.matchAll(CONTENTS))
      for (const [, number] of references.matchAll(REFERENCE)) contentObjects.add(Number(number));
  };
  let remainingBytes = maxBytes;
  for (const { text, data } of splitAtStreams(file)) {
    addContents(text);
    let dictionaryOffset = 0;
    for (const { 1: number, index } of text.matchAll(OBJECT_HEADER)) {
      definedObjects.add(Number(number));
      dictionaryOffset = index;
    }
    const dictionary = text.slice(dictionaryOffset);
    // An `endstream` outside a stream has lost its start.
    if (/\sendstream\s/.test(text)) return true;
    const isObjectStream = OBJECT_STREAM.test(dictionary);
    if (!data || (!isObjectStream && NON_TEXT_STREAM.test(dictionary))) continue;
    let content: Buffer | undefined;
    try {
      content = decodeStream({ dictionary, data }, remainingBytes);
    } catch (error) {
      return (error as NodeJS.ErrnoException).code !== 'ERR_BUFFER_TOO_LARGE';
    }
    remainingBytes -= content?.length ?? 0;
    // The objects of an unread stream are unknown, so none can be called missing.
    if (remainingBytes <= 0 || (isObjectStream && !content)) return false;
    if (!isObjectStream || !content) continue;
    // An object stream starts with the number and offset of each object.
    const objects = content.toString('latin1');
    for (const [, number] of /^[\d\s]*/.exec(objects)?.[0].matchAll(/(\d+)\s*\d*/g) ?? [])
      definedObjects.add(Number(number));
    addContents(objects);
  }
  return !contentObjects.isSubsetOf(definedObjects);
}

/** Yields the data of each stream, with the text between it and the previous stream. */
function* splitAtStreams(file: Buffer): Iterable<{ text: string; data?: Buffer }> {
  let textOffset = 0;
  for (let offset = file.indexOf('stream'); offset >= 0; offset = file.indexOf('stream', offset + 1)) {
    const keyword = STREAM_START.exec(file.toString('latin1', offset, offset + MAX_KEYWORD_GAP_BYTES))?.[0];
    if (
      !keyword ||
      !/>>\s*$/.test(file.toString('latin1', Math.max(0, offset - MAX_KEYWORD_GAP_BYTES), offset))
    )
      continue;
    const text = file.toString('latin1', textOffset, offset);
    const start = offset + keyword.length;
    // The data may itself contain `endstream`, as an attached PDF does.
    const length = Number(/\/Length\s+(\d+)\s*[/>]/.exec(text.slice(text.lastIndexOf('obj')))?.[1] ?? 0);
    const hasLength = file.subarray(start + length, start + length + 12).includes('endstream');
    const end = file.indexOf('endstream', hasLength ? start + length : start);
    if (end < 0) break;
    yield { text, data: file.subarray(start, end) };
    textOffset = offset = end + 'endstream'.length;
  }
  yield { text: file.toString('latin1', textOffset) };
}

/** Returns undefined for a filter that has no checksum. Throws if the stream is corrupt. */
function decodeStream({ dictionary, data }: RawStream, maxOutputLength: number): Buffer | undefined {
  const filters = /\/Filter[\s[]*((?:\/\w+\s*)+)/.exec(dictionary)?.[1] ?? '';
  if (data.length <= ZLIB_HEADER_BYTES) return undefined;
  if (!filters) {
    // Among text operators, only an inline image has binary data.
    if (data.includes(ZERO_RUN) && /\sT[jJ]\s/.test(data.toString('latin1')) && !data.includes('EI'))
      throw new Error('The stream has been partly overwritten');
    return data;
  }
  const isAscii85 = /^\/ASCII85Decode\s*\/FlateDecode/.test(filters);
  if (!isAscii85 && !filters.startsWith('/FlateDecode')) return undefined;
  const compressed = isAscii85 ? decodeAscii85(data) : data;
  try {
    return inflateSync(compressed, { maxOutputLength });
  } catch (error) {
    // Some applications omit the checksum, so only the line end follows the compressed data.
    if ((error as NodeJS.ErrnoException).code !== 'Z_BUF_ERROR') throw error;
    return inflateRawSync(compressed.subarray(ZLIB_HEADER_BYTES), { maxOutputLength });
  }
}

/** Five digits from `!` to `u` encode four bytes, and `z` encodes four zeros. */
function decodeAscii85(data: Buffer): Buffer {
  const digits = data
    .toString('latin1')
    .replace(/^\s*<~|~.*|[^!-uz]/gs, '')
    .replaceAll('z', '!!!!!');
  const bytes = Buffer.alloc(4 * Math.ceil(digits.length / 5));
  for (let group = 0; 5 * group < digits.length; group++) {
    let value = 0;
    for (const digit of digits.slice(5 * group, 5 * group + 5).padEnd(5, 'u'))
      value = 85 * value + digit.charCodeAt(0) - 33;
    bytes.writeUInt32BE(value >>> 0, 4 * group);
  }
  return bytes.subarray(0, Math.floor((4 * digits.length) / 5));
}
