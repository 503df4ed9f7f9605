import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { UnhuskError } from '../../../core/errors.js';
import type { ClientOptions, RequestOptions } from '../../../runtime/net/client.js';
import { HttpClient } from '../../../runtime/net/client.js';
import { redactCredentials } from '../../../runtime/net/errors.js';
import type { BufferedResponse, ResponseHead, StreamedResponse } from '../../../runtime/net/response.js';
import { withFileErrors, writeAtomic } from '../../../runtime/storage/files.js';

interface RecordedResponse extends Omit<ResponseHead, 'setCookies'> {
  size: number;
  /** Base64-encoded. Omitted for PDFs, images and other binary files, of which only `size` is recorded. */
  body?: string;
}

/** Keyed by request. Cookies and request headers are not recorded, because tests are published. */
export type RecordedResponses = Map<string, RecordedResponse>;

const FORMAT_VERSION = 1;
const TEXT_TYPE = /^text\/|xml$|json$|script$/;
const FILLER_CHUNK_BYTES = 1 << 20;

const hasTextBody = ({ mimeType = 'text/html' }: Pick<ResponseHead, 'mimeType'>) => TEXT_TYPE.test(mimeType);

function getRequestKey(url: string | URL, { method = 'GET', body }: RequestOptions): string {
  const bodyHashSuffix = body ? ` ${createHash('sha256').update(body).digest('hex')}` : '';
  return `${method} ${redactCredentials(url)}${bodyHashSuffix}`;
}

/** An HTTP client that records each response whose body is fully read. */
export class RecordingClient extends HttpClient {
  readonly #responses: RecordedResponses;

  constructor(options: ClientOptions, responses: RecordedResponses) {
    super(options);
    this.#responses = responses;
  }

  override async stream(url: string | URL, options: RequestOptions = {}): Promise<StreamedResponse> {
    const response = await super.stream(url, options);
    const { body, close, setCookies, ...head } = response;
    const responses = this.#responses;
    async function* recordBody(): AsyncIterable<Uint8Array> {
      const chunks: Uint8Array[] | undefined = hasTextBody(head) ? [] : undefined;
      let size = 0;
      for await (const chunk of body) {
        size += chunk.length;
        chunks?.push(chunk);
        yield chunk;
      }
      responses.set(getRequestKey(url, options), {
        ...head,
        size,
        body: chunks && Buffer.concat(chunks).toString('base64'),
      });
    }
    return { ...response, body: recordBody() };
  }
}

/** An HTTP client that replays recorded responses without network access. */
export class ReplayingClient extends HttpClient {
  readonly #responses: RecordedResponses;

  constructor(responses: RecordedResponses) {
    super();
    this.#responses = responses;
  }

  override async stream(url: string | URL, options: RequestOptions = {}): Promise<StreamedResponse> {
    const recording = this.#responses.get(getRequestKey(url, options));
    if (!recording)
      throw new UnhuskError('not_saved', `The test has no saved response for ${redactCredentials(url)}`);
    const { size, body, ...head } = recording;
    async function* replayBody(): AsyncIterable<Uint8Array> {
      if (body !== undefined) return yield Buffer.from(body, 'base64');
      for (let remainingBytes = size; remainingBytes > 0; remainingBytes -= FILLER_CHUNK_BYTES)
        yield new Uint8Array(Math.min(remainingBytes, FILLER_CHUNK_BYTES));
    }
    return { ...head, setCookies: [], body: replayBody(), close() {} };
  }
}

/** Records `pages`, which are keyed by requested URL and were fetched without a `RecordingClient`. */
export function recordPages(pages: ReadonlyMap<string, BufferedResponse>): RecordedResponses {
  return new Map(
    Array.from(pages, ([url, { bytes, setCookies, cutShort, ...head }]) => [
      getRequestKey(url, {}),
      { ...head, size: bytes.length, body: hasTextBody(head) ? bytes.toBase64() : undefined },
    ]),
  );
}

export function compressResponses(responses: RecordedResponses): Buffer {
  return gzipSync(JSON.stringify({ version: FORMAT_VERSION, responses: Object.fromEntries(responses) }));
}

export function writeResponses(path: string, responses: RecordedResponses): void {
  writeAtomic(path, compressResponses(responses));
}

export function readResponses(path: string): RecordedResponses {
  const compressed = withFileErrors('read', path, () => readFileSync(path));
  try {
    const { version, responses } = JSON.parse(gunzipSync(compressed).toString());
    if (version === FORMAT_VERSION) return new Map(Object.entries(responses));
  } catch {
    // A damaged file and a version mismatch have the same fix, so they share the error below.
  }
  throw new UnhuskError(
    'bad_state',
    `${path} is damaged or from another version; regenerate it with --update`,
  );
}
