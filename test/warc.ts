import { gzipSync } from 'node:zlib';

type HeaderFields = Record<string, string>;

const serializeHeaders = (firstLine: string, fields: HeaderFields) =>
  Buffer.from([firstLine, ...Object.entries(fields).map((field) => field.join(': ')), '', ''].join('\r\n'));

export function createWarcRecord(
  type: string,
  block: string | Uint8Array,
  fields: HeaderFields = {},
): Buffer {
  const bytes = Buffer.from(block);
  const head = serializeHeaders('WARC/1.1', {
    'WARC-Type': type,
    ...fields,
    'Content-Length': String(bytes.length),
  });
  return Buffer.concat([head, bytes, Buffer.from('\r\n\r\n')]);
}

export function createWarcResponse(
  url: string,
  body: string | Uint8Array,
  headers: HeaderFields = {},
  status = 200,
): Buffer {
  const head = serializeHeaders(`HTTP/1.1 ${status} Status`, {
    'Content-Type': 'text/html; charset=utf-8',
    ...headers,
  });
  const fields = { 'WARC-Target-URI': url, 'Content-Type': 'application/http; msgtype=response' };
  return createWarcRecord('response', Buffer.concat([head, Buffer.from(body)]), fields);
}

/** Compresses each record as a separate gzip member, as crawlers do. */
export function gzipRecords(records: readonly Uint8Array[]): Buffer {
  return Buffer.concat(records.map((record) => gzipSync(record)));
}
