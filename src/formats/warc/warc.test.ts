import { Readable } from 'node:stream';
import { gunzipSync, gzipSync, zstdCompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { createWarcRecord, createWarcResponse, gzipRecords } from '../../../test/warc.js';
import { isGzip } from '../archives/gzip.js';
import { ByteReader } from '../streams/byte-reader.js';
import { readWarc } from './warc.js';

const RECORDS = [
  createWarcRecord('warcinfo', 'a: b'),
  createWarcResponse('https://a.test/', 'first'),
  createWarcRecord('request', 'GET'),
  createWarcResponse('https://b.test/', 'second'),
];
const DICTIONARY = Buffer.concat(RECORDS);

function compressWithDictionary(records, storedDictionary) {
  const frameHeader = Buffer.from([0x5d, 0x2a, 0x4d, 0x18, 0, 0, 0, 0]);
  frameHeader.writeUInt32LE(storedDictionary.length, 4);
  const frames = records.map((record) => zstdCompressSync(record, { dictionary: DICTIONARY }));
  return Buffer.concat([frameHeader, storedDictionary, ...frames]);
}

const ENCODERS = {
  zstd: (records) => Buffer.concat(records.map((record) => zstdCompressSync(record))),
  zstdWithDictionary: (records) => compressWithDictionary(records, DICTIONARY),
  zstdWithCompressedDictionary: (records) => compressWithDictionary(records, zstdCompressSync(DICTIONARY)),
  plain: Buffer.concat,
  packed: gzipRecords,
  singleMember: (records) => gzipSync(Buffer.concat(records)),
};

async function readTasks(file, { step: chunkBytes = 50, maxBytes = 1e6 } = {}) {
  const chunks = Array.from({ length: Math.ceil(file.length / chunkBytes) }, (_, index) =>
    file.subarray(index * chunkBytes, (index + 1) * chunkBytes),
  );
  const tasks = [];
  try {
    for await (const warcRecord of readWarc(new ByteReader(Readable.from(chunks)), 'w', maxBytes))
      tasks.push(warcRecord);
    return { tasks };
  } catch ({ code }) {
    return { tasks, code };
  }
}

const decodeRecord = ({ bytes }) => String(isGzip(bytes) ? gunzipSync(bytes) : Buffer.from(bytes)).trimEnd();

test.each(Object.keys(ENCODERS))(
  'a %s file yields its documents, and truncation is always reported',
  async (encoding) => {
    const file = ENCODERS[encoding](RECORDS);
    const { tasks, code } = await readTasks(file);
    expect(code).toBeUndefined();
    expect(tasks.map(({ source }) => source)).toEqual(['w#2', 'w#4']);
    expect(tasks.map(decodeRecord)).toEqual(
      [RECORDS[1], RECORDS[3]].map((expectedRecord) => String(expectedRecord).trimEnd()),
    );
    expect(tasks.map(({ bytes }) => isGzip(bytes))).toEqual([encoding === 'packed', encoding === 'packed']);

    // Truncation at a record boundary leaves a valid file.
    const recordEnds =
      encoding === 'singleMember'
        ? []
        : RECORDS.map((_, index) => ENCODERS[encoding](RECORDS.slice(0, index + 1)).length);
    for (let length = encoding.startsWith('zstd') ? 4 : 3; length < file.length; length += 3) {
      if (recordEnds.some((end) => length <= end && length >= end - (encoding === 'plain' ? 4 : 0))) continue;
      expect((await readTasks(file.subarray(0, length))).code, `truncated at ${length}`).toBe('cut_off');
    }
  },
);

test('a complete Zstandard frame may end in the first byte of the magic number', async () => {
  const file = zstdCompressSync('WARC/1.1\nWARC-Type: resource\nContent-Length: 1\n\n(');
  expect(file.at(-1)).toBe(0x28);
  expect(await readTasks(file)).toEqual({ tasks: [expect.objectContaining({ source: 'w#1' })] });
});

test('an archive nested in a record is not parsed as records', async () => {
  const outer = createWarcResponse('https://a.test/inner.warc.gz', gzipRecords(RECORDS));
  const { tasks } = await readTasks(
    Buffer.concat([gzipSync(outer, { level: 0 }), gzipRecords([RECORDS[1]])]),
  );
  expect(tasks.map(({ source }) => source)).toEqual(['w#1', 'w#2']);
  expect(gunzipSync(tasks[0].bytes)).toEqual(outer);
});

test.each(Object.keys(ENCODERS))(
  'an oversized record does not affect other records in a %s file',
  async (encoding) => {
    const file = ENCODERS[encoding]([createWarcResponse('https://a.test/', 'x'.repeat(5000)), RECORDS[1]]);
    const { tasks } = await readTasks(file, { maxBytes: 1000 });
    expect(tasks).toMatchObject([
      { source: 'w#1', error: { code: 'too_large' } },
      { source: 'w#2', bytes: expect.any(Uint8Array) },
    ]);
  },
);

test('zeros or garbage between records are reported', async () => {
  for (const encoding of [ENCODERS.plain, gzipRecords, ENCODERS.zstd]) {
    for (const fill of [0, 'garbage\n\n']) {
      const { tasks, code } = await readTasks(
        Buffer.concat([encoding(RECORDS), Buffer.alloc(2000, fill), encoding(RECORDS)]),
      );
      expect([tasks[0].source, code]).toEqual(['w#2', 'damaged']);
    }
  }
});
