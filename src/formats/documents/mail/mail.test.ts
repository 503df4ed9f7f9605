import { burn } from '@kenjiuno/msgreader/lib/Burner.js';
import { expect, test } from 'vitest';
import { convertToMarkdown } from '../../../../test/documents.js';
import { runTestChain } from '../../../../test/filters.js';
import { createEmail, createMailbox, createWebArchive } from '../../../../test/mail.js';
import { createNewsPage, createParagraphs } from '../../../../test/news-page.js';
import { MEDIA_TYPES } from '../../../core/media-types.js';
import { extractSource } from '../../../pipeline/read.js';
import { detectType } from '../detect.js';

const extractText = (content) => extractSource({ bytes: Buffer.from(content) }, { format: 'text' });

test.each(['\r\n', '\n', '\r'])(
  'an email with the line end %j gives its sender, date and subject',
  async (lineEnd) => {
    const page = await extractText(createEmail('budget.pdf').replaceAll('\r\n', lineEnd));
    expect(page).toMatchObject({
      title: 'budget.pdf',
      authors: ['Renée Okafor'],
      published: '2024-03-05T09:30:00+01:00',
    });
    expect(page.content).toMatch(
      /^From: Renée Okafor <renee@example.com>\nTo: board@example.com\n\nThe body of/,
    );
    expect(page.partial).toBeUndefined();
  },
);

test('an email is partial when its attachments are not read', async () => {
  expect((await extractText(createEmail('Dues', { 'dues.csv': 'a,b' }))).partial).toContain('dues.csv');
});

test('the HTML of an email is sanitised', async () => {
  const email =
    'From: a@example.com\nMIME-Version: 1.0\nContent-Type: text/html\n\n<p onclick="x()">Hi<script>x()</script>';
  const { content, authors } = await extractSource({ bytes: Buffer.from(email) }, { format: 'html' });
  expect([content, authors]).toEqual(['<p>From: a@example.com</p>\n<p>Hi</p>', ['a@example.com']]);
});

test('an encrypted email is an error', async () => {
  const email =
    'From: a@example.com\nMIME-Version: 1.0\nContent-Type: application/pkcs7-mime; smime-type=enveloped-data\n\nAAAA';
  await expect(extractText(email)).rejects.toMatchObject({ code: 'encrypted_document' });
});

test('a typed memo is plain text', () => {
  expect(detectType(Buffer.from('From: The board\nTo: All\nSubject: Dues\n\nPay them.'))).toBe(
    MEDIA_TYPES.txt,
  );
});

test('a mailbox gives a section for each message, and a "From " line in a body starts none', async () => {
  const mailbox = createMailbox([
    createEmail('One', {}, 'Hi.\n\nFrom here on\n\n>From there'),
    createEmail('Two'),
  ]);
  const markdown = await convertToMarkdown(mailbox);
  expect(markdown.match(/^## .*/gm)).toEqual(['## One', '## Two']);
  expect(markdown).toMatch(/\nFrom here on\n+From there/);
});

test('an Outlook message in a Chinese code page gives its subject, body and attachment', async () => {
  const createStream = (name, bytes) => ({
    name,
    type: 2,
    length: bytes.length,
    binaryProvider: () => Uint8Array.from(bytes),
  });
  const properties = Buffer.concat([
    Buffer.alloc(32),
    Buffer.from('0300fd3f06000000a803000000000000', 'hex'),
  ]);
  const message = burn([
    { name: 'Root Entry', type: 5, length: 0, children: [1, 2, 3, 4] },
    createStream('__properties_version1.0', properties),
    createStream('__substg1.0_0037001E', Buffer.from('c4e3bac3', 'hex')),
    createStream('__substg1.0_1000001E', Buffer.from('cac0bde7', 'hex')),
    { name: '__attach_version1.0_#00000000', type: 1, length: 0, children: [5, 6] },
    createStream('__substg1.0_3707001F', Buffer.from('notes.md', 'utf16le')),
    createStream('__substg1.0_37010102', Buffer.from('# Notes\n\nLow tide.')),
  ]);
  expect(await runTestChain('convert:extract', {}, message)).toMatchObject([
    { title: '你好', content: 'Attachments: notes.md\n\n世界' },
    { title: 'Notes', content: 'Low tide.' },
  ]);
});

test('MHTML is extracted as the page that was saved, alone and in a chain', async () => {
  const url = 'https://example.com/news/ferry';
  const html = createNewsPage(createParagraphs('Café'), { head: '<meta charset="windows-1252">' });
  const bytes = createWebArchive(html, url);
  const expected = await extractSource({ bytes: Buffer.from(html, 'latin1'), url });
  expect(expected.content).toContain('Café-1');
  expect(await extractSource({ bytes })).toEqual(expected);
  expect(await runTestChain('convert:extract', {}, bytes, { url: undefined })).toMatchObject([expected]);
});
