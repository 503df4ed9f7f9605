import { readFileSync } from 'node:fs';
import { crc32, deflateSync } from 'node:zlib';
import type { MockResponse, RecordedRequest } from './site.js';

/** Reads a generated image: coloured circles, or one that is nearly blank. */
export const readImageFixture = (name: string) =>
  readFileSync(new URL(`../src/jobs/preview/fixtures/${name}`, import.meta.url));

/**
 * Creates a valid greyscale PNG. Every `noiseInterval`-th pixel is noise, which controls the compressed size.
 */
export function createPng(width: number, height: number, noiseInterval = 3): Buffer {
  const rows = Buffer.alloc((width + 1) * height);
  for (let offset = 0, seed = 1; offset < rows.length; offset += noiseInterval) {
    seed = (seed * 48271) % 2147483647;
    if (offset % (width + 1) !== 0) rows[offset] = seed;
  }
  const encodeUint32 = (value: number) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const createChunk = (name: string, ...data: Buffer[]) => {
    const body = Buffer.concat([Buffer.from(name), ...data]);
    return Buffer.concat([encodeUint32(body.length - name.length), body, encodeUint32(crc32(body))]);
  };
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    createChunk('IHDR', encodeUint32(width), encodeUint32(height), Buffer.from([8, 0, 0, 0, 0])),
    createChunk('IDAT', deflateSync(rows, { level: 1 })),
    createChunk('IEND'),
  ]);
}

/** Inserts `kilobytes` of comment segments into `jpeg`, before the header that holds its dimensions. */
export function withMetadata(jpeg: Buffer, kilobytes: number): Buffer {
  const comment = Buffer.concat([Buffer.from('fffe03fe', 'hex'), Buffer.alloc(1020)]);
  return Buffer.concat([jpeg.subarray(0, 2), ...Array(kilobytes).fill(comment), jpeg.subarray(2)]);
}

/** Creates a route that returns the start of `bytes`, up to the end offset of the `Range` header. */
export const createRangeRoute =
  (bytes: Buffer) =>
  ({ headers }: RecordedRequest): MockResponse => {
    const body = bytes.subarray(0, Number(headers.range?.split('-')[1]) + 1);
    return { status: 206, headers: { 'content-range': `bytes 0-${body.length - 1}/${bytes.length}` }, body };
  };

export const FIRST_PARAGRAPH =
  'The north pier reopens on Monday after eight months of repairs to its deck, its lamps and its railings.';

/** Creates an intranet page whose only metadata is its title and `head`. */
export function createIntranetPage({ head = '', lead = '', before = '', after = '' } = {}): string {
  return `<!doctype html><html><head><title>Pier reopens | Harbour Wiki</title>${head}</head><body>
    <nav><a href="/">Home</a> <a href="/news">News</a> <a href="/people">People</a></nav>${before}
    <article><h1>Pier reopens</h1><p class="byline">By Mara Lindqvist</p><p>${FIRST_PARAGRAPH}</p>${lead}
    <p>Crews replaced four hundred planks, and the harbour master says that the work came in under budget, although the winter storms cost them three weeks.</p>
    <p>Anglers may use the far end from dawn, and the ferry will call there again from the first of next month, twice a day.</p></article>
    ${after}<footer><p>Copyright Harbour Trust</p></footer></body></html>`;
}
