import { expect, test } from 'vitest';
import { createWarcRecord } from '../../../../test/warc.js';
import { parseWarcRecord } from './record.js';

async function parseResponse(message, warcFields = {}) {
  const record = createWarcRecord('response', message, { 'Content-Type': 'application/http', ...warcFields });
  const { content, fields } = await parseWarcRecord(record, 'w#1', 1000);
  return { text: String(Buffer.from(content.bytes)), charset: content.charset, partial: fields.partial };
}

test.each([
  [
    'HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\nHTTP/1.1 200 OK\r\n\r\nHello',
    {},
  ],
  [
    'HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=gbk\r\nContent-Type: text/html\r\n\r\nHello',
    { charset: 'gbk' },
  ],
  ['HTTP/1.1 200 OK\nContent-Type: text/html;\n\tcharset=gbk\n\nHello', { charset: 'gbk' }],
  ['HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n0000000005 \r\nHello\r\n0\r\n\r\n', {}],
  ['HTTP/1.1 206 Partial\r\nContent-Range: bytes 0-4/5\r\n\r\nHello', {}],
  [
    'HTTP/1.1 206 Partial\r\nContent-Range: bytes 0-4/90\r\n\r\nHello',
    { partial: 'The server sent only a range of it (bytes 0-4/90)' },
  ],
])('reads the response %j', async (message, expected) => {
  expect(await parseResponse(message)).toEqual({ text: 'Hello', ...expected });
});

test('marks a first segment as partial', async () => {
  const { partial } = await parseResponse('HTTP/1.1 200 OK\r\n\r\nHello', { 'WARC-Segment-Number': '1' });
  expect(partial).toContain('segments');
});
