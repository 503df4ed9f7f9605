import { createHash } from 'node:crypto';
import { brotliCompressSync, deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { convertToMarkdown } from '../../../../test/documents.js';

const LIMIT_BYTES = 1_000_000;
/** With PDFium's own 18 MB, this exceeds its memory limit: three times `LIMIT_BYTES`, plus 32 MB. */
const EXCESS_BYTES = 20_000_000;
const INITIAL_GLOBAL_NAMES = Object.getOwnPropertyNames(globalThis);
const TOO_LARGE = { code: 'too_large' };
const convertWithLimit = (file) => convertToMarkdown(file, { maxUnpackedBytes: LIMIT_BYTES });
const TEXT_OPERATORS = Buffer.from('BT /F 10 Tf 50 700 Td (Tides) Tj ET');
const createTextContent = (paddingBytes) => Buffer.concat([TEXT_OPERATORS, Buffer.alloc(paddingBytes, ' ')]);

const HELVETICA = '/Subtype/Type1/BaseFont/Helvetica';
const createStream = (dictionary, data) =>
  `<<${dictionary}/Length ${data.length}>>stream\n${data.toString('latin1')}\nendstream`;

/** Creates a one-page PDF whose object 4 is the given stream. */
function createPdf(
  dictionary,
  data,
  { contents = '4 0 R', trailer = '', font = HELVETICA, more: extraObjects = [] } = {},
) {
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    '<</Type/Pages/Count 1/Kids[3 0 R]>>',
    `<</Type/Page/Parent 2 0 R/MediaBox[0 0 800 800]/Resources<</Font<</F<<${font}>>>>>>/Contents ${contents}>>`,
    createStream(dictionary, data),
    ...extraObjects,
  ];
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join('');
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<</Root 1 0 R${trailer}>>\n%%EOF\n`, 'latin1');
}

function encryptRc4(key, data) {
  const state = Array.from({ length: 256 }, (_, index) => index);
  let [i, j] = [0, 0];
  const swap = (added) => {
    j = (j + state[i] + added) % 256;
    [state[i], state[j]] = [state[j], state[i]];
  };
  for (; i < 256; i++) swap(key[i % key.length]);
  [i, j] = [0, 0];
  return Buffer.from(data).map((byte) => {
    i = (i + 1) % 256;
    swap(0);
    return byte ^ state[(state[i] + state[j]) % 256];
  });
}

/** Uses the empty user password, as do files that only restrict copying (ISO 32000-1, 7.6.3). */
function createEncryptedPdf(data) {
  const computeMd5 = (...parts) => createHash('md5').update(Buffer.concat(parts)).digest();
  const padding = Buffer.from('28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a', 'hex');
  const key = computeMd5(padding, padding, Buffer.from('ffffffff00', 'hex')).subarray(0, 5);
  const [owner, user] = [padding, encryptRc4(key, padding)].map((bytes) => bytes.toString('hex'));
  const trailer = `/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -1/O<${owner}>/U<${user}>>>`;
  const objectKey = computeMd5(key, Buffer.from([4, 0, 0, 0, 0])).subarray(0, 10);
  return createPdf('/Filter/FlateDecode', encryptRc4(objectKey, deflateSync(data)), { trailer });
}

const encodeHex = (data) => Buffer.from(`${data.toString('hex')}>`);

test.each([
  ['deflated', (data) => createPdf('/Filter/FlateDecode', deflateSync(data))],
  ['deflated twice', (data) => createPdf('/Filter[/Fl/Fl]', deflateSync(deflateSync(data)))],
  ['missing its checksum', (data) => createPdf('/Filter/Fl', deflateSync(data).subarray(0, -4))],
  ['wrapped in another filter', (data) => createPdf('/Filter[/AHx/Fl]', encodeHex(deflateSync(data)))],

  ['declared as an image', (data) => createPdf('/Subtype/Image/Filter/Fl', deflateSync(data))],
  ['encrypted', createEncryptedPdf],
])(
  'a stream that is %s is read up to the limit, and rejected before it exhausts memory',
  async (_, createFile) => {
    expect(await convertWithLimit(createFile(createTextContent(LIMIT_BYTES)))).toBe('Tides');
    await expect(convertWithLimit(createFile(createTextContent(EXCESS_BYTES)))).rejects.toMatchObject(
      TOO_LARGE,
    );
  },
);

test('never decompresses an image in a glyph', async () => {
  const font = `/Subtype/Type3/FontMatrix[.001 0 0 .001 0 0]/FontBBox[0 0 500 1000]/Encoding<</Differences[84/T]>>
    /FirstChar 84/LastChar 115/Widths[${'500 '.repeat(32)}]/CharProcs<</T 5 0 R>>/Resources<</XObject<</I 6 0 R>>>>`;
  const imageDictionary =
    '/Subtype/Image/Width 5000/Height 4000/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/Fl';
  const extraObjects = [
    createStream('', '500 0 d0 /I Do'),
    createStream(imageDictionary, deflateSync(Buffer.alloc(EXCESS_BYTES))),
  ];
  expect(await convertWithLimit(createPdf('', createTextContent(0), { font, more: extraObjects }))).toBe(
    'Tides',
  );
});

test('applies the limit to the total of the streams of a page', async () => {
  const file = createPdf('/Filter/Fl', deflateSync(createTextContent(LIMIT_BYTES)), {
    contents: `[${'4 0 R '.repeat(20)}]`,
  });
  await expect(convertWithLimit(file)).rejects.toMatchObject(TOO_LARGE);
});

test('concurrent conversions have separate limits', async () => {
  const file = createPdf('/Filter/Fl', deflateSync(createTextContent(EXCESS_BYTES)));
  const results = await Promise.allSettled([convertWithLimit(file), convertToMarkdown(file)]);
  expect(results).toMatchObject([{ reason: TOO_LARGE }, { value: 'Tides' }]);
});

test('rejects Brotli compression, of which PDFium would read nothing', async () => {
  const file = createPdf('/Filter/BrotliDecode', brotliCompressSync(createTextContent(0)));
  await expect(convertToMarkdown(file)).rejects.toMatchObject({
    code: 'unsupported_type',
    message: expect.stringContaining('Brotli'),
  });
});

test('defines no globals', async () => {
  await convertToMarkdown(createPdf('', createTextContent(0)));
  expect(Object.getOwnPropertyNames(globalThis)).toEqual(INITIAL_GLOBAL_NAMES);
});

test('rejects a file with over 10,000 pages', async () => {
  const file = createPdf('', createTextContent(0))
    .toString('latin1')
    .replace('/Count 1/Kids[3 0 R]', `/Count 10001/Kids[${'3 0 R '.repeat(10_001)}]`);
  await expect(convertToMarkdown(file)).rejects.toMatchObject(TOO_LARGE);
});
