import { UnhuskError } from '../../core/errors.js';
import { decodeTextBytes } from '../../core/html/decode.js';
import { isObject } from '../../core/json.js';
import { MEDIA_TYPES, stripMediaTypeParameters } from '../../core/media-types.js';
import { jsonValueToText, quoteLongNumbers } from './numbers.js';

/** The document that a line holds. */
export interface JsonLineContent {
  bytes: Uint8Array;
  url?: string;
  /** The declared media type, which content sniffing may override. */
  mimeType?: string;
  /** A media type that takes precedence over content sniffing. */
  type?: string;
  charset?: string;
  metadata?: Record<string, string[]>;
}

/** A line of JSON Lines input: a document or a URL to fetch. */
export type JsonLine = { id?: unknown } & ({ content: JsonLineContent } | { url: string });

/** The fields that may contain the document, with the media type that each implies. */
const BODY_FIELD_TYPES = {
  html: MEDIA_TYPES.html,
  text: MEDIA_TYPES.txt,
  content: undefined,
  base64: undefined,
};
/** `Buffer.from` would silently skip these characters. */
const INVALID_BASE64_CHARACTER = /[^\w+/=\s-]/;

export function readJsonLine(bytes: Uint8Array, source: string): JsonLine {
  const createLineError = (reason: string) => new UnhuskError('bad_line', `${source} ${reason}`);
  const json = decodeTextBytes(bytes);
  let fields: JsonLineFields;
  try {
    fields = parseFields(json);
  } catch (error) {
    throw createLineError(`is not valid JSON: ${(error as Error).message}`);
  }
  let [id, metadata] = [fields.get('id'), fields.get('metadata')];
  // Preserving all digits requires a second parse, so it is done only when a number was rounded.
  if (hasUnsafeInteger(id) || hasUnsafeInteger(metadata)) {
    const exactFields = parseFields(quoteLongNumbers(json));
    [id, metadata] = [
      hasUnsafeInteger(id) ? jsonValueToText(exactFields.get('id')) : id,
      exactFields.get('metadata'),
    ];
  }
  const getString = (name: string) =>
    typeof fields.get(name) === 'string' ? (fields.get(name) as string) : undefined;
  const url = getString('url')?.trim() || undefined;
  const bodyFields = Object.entries(BODY_FIELD_TYPES).filter(([name]) => getString(name) !== undefined);
  if (bodyFields.length > 0) {
    // Table exports include every column on every line, with the unused ones empty.
    const [name, impliedType] = bodyFields.find(([name]) => getString(name)?.trim()) ?? bodyFields[0];
    const body = getString(name) ?? '';
    const isText = name !== 'base64';
    if (!isText && INVALID_BASE64_CHARACTER.test(body))
      throw createLineError('has a "base64" that is not Base64');
    const mimeType = getString('mimetype') ?? impliedType;
    const content = {
      url,
      bytes: Buffer.from(body, isText ? 'utf8' : 'base64'),
      mimeType,
      // Unlike a `text/plain` response header, the `text` field is authoritative, so type detection is
      // skipped.
      type:
        name === 'text' && stripMediaTypeParameters(mimeType ?? '') === MEDIA_TYPES.txt
          ? MEDIA_TYPES.txt
          : undefined,
      charset: isText ? 'utf-8' : getString('charset'),
      metadata: toMetadataValues(metadata),
    };
    return { id, content };
  }
  if (url) return { id, url };
  throw createLineError(
    `is not an object with "url" or one of "${Object.keys(BODY_FIELD_TYPES).join('", "')}"`,
  );
}

type JsonLineFields = Map<string, unknown>;

function parseFields(json: string): JsonLineFields {
  return new Map(Object.entries(JSON.parse(json) ?? {}).map(([name, field]) => [name.toLowerCase(), field]));
}

/** Whether `value`, or one of its property values, is a number beyond `Number.MAX_SAFE_INTEGER`. */
function hasUnsafeInteger(value: unknown): boolean {
  const values = isObject(value) ? Object.values(value).flat() : [value];
  return values.some((item) => typeof item === 'number' && Math.abs(item) > Number.MAX_SAFE_INTEGER);
}

function toMetadataValues(metadata: unknown): JsonLineContent['metadata'] {
  if (!isObject(metadata)) return undefined;
  return Object.fromEntries(
    Object.entries(metadata).map(([name, value]) => [name, [value ?? []].flat().map(jsonValueToText)]),
  );
}
