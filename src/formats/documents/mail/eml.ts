import type { Address, Email } from 'postal-mime';
import PostalMime from 'postal-mime';
import type { Element } from '../../../core/html/tree.js';
import type { DocumentProperties, DocumentSource } from '../converter.js';
import { createDamagedError, createEncryptedError, END_IS_MISSING } from '../errors.js';
import type { Mailbox } from './message.js';
import { writeMessage } from './message.js';

const ENCRYPTED_TYPE = /^multipart\/encrypted|^application\/(?:x-)?pkcs7-mime(?!.*signed-data)/is;
const [CR, LF] = [0x0d, 0x0a];
const SIGNATURE_TYPE = /^application\/(?:(?:x-)?pkcs7|pgp)-signature$/;

export async function parseMime(bytes: Uint8Array): Promise<Email> {
  return PostalMime.parse(bytes, { forceRfc822Attachments: true }).catch((error) => {
    throw createDamagedError(error.message);
  });
}

export function getHeader({ headers }: Email, name: string): string | undefined {
  return headers.find(({ key }) => key === name)?.value;
}

export async function convert(
  { bytes, reportDamage }: DocumentSource,
  body: Element,
): Promise<DocumentProperties> {
  // Mail programs of classic Mac OS end lines with a carriage return alone.
  const message = bytes.includes(LF) ? bytes : bytes.map((byte) => (byte === CR ? LF : byte));
  const email = await parseMime(message);
  if (ENCRYPTED_TYPE.test(getHeader(email, 'content-type') ?? '')) throw createEncryptedError();
  if (isTruncated(email, message)) reportDamage?.(END_IS_MISSING);
  const { subject, from, to, cc, bcc, html, text } = email;
  const attachments = email.attachments
    .filter(
      ({ mimeType, related }) =>
        !(related && mimeType.startsWith('image/')) && !SIGNATURE_TYPE.test(mimeType),
    )
    .map(({ filename, mimeType, content }, index) => ({
      name: filename ?? `attachment-${index + 1}`,
      mimeType,
      read: () => new Uint8Array(content as ArrayBuffer),
    }));
  const addresses = {
    From: flattenGroups(from && [from]),
    To: flattenGroups(to),
    Cc: flattenGroups(cc),
    Bcc: flattenGroups(bcc),
  };
  // Unlike `email.date`, the header has the sender's UTC offset.
  return writeMessage({ subject, date: getHeader(email, 'date'), addresses, html, text, attachments }, body);
}

export const findBoundary = (header: string) => /\bboundary="?([^"\r\n;]+)/i.exec(header)?.[1];

/** A multipart message ends with a delimiter, and Base64 with a group of four. Other bodies have no end marker. */
function isTruncated(email: Email, bytes: Uint8Array): boolean {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const type = getHeader(email, 'content-type') ?? '';
  const boundary = /^\s*multipart\//i.test(type) && findBoundary(type);
  if (boundary) return file.lastIndexOf(`--${boundary}--`) < 0;
  const text = file.toString('latin1');
  const bodyOffset = text.search(/\n\r*\n/);
  if (bodyOffset < 0) return !text.endsWith('\n');
  if (!/base64/i.test(getHeader(email, 'content-transfer-encoding') ?? '')) return false;
  const body = text.slice(bodyOffset).replace(/\s+/g, '');
  // A mailing list may append a footer in plain text.
  return /^[a-z\d+/]*$/i.test(body) && body.length % 4 !== 0;
}

function flattenGroups(addresses: readonly Address[] = []): Mailbox[] {
  return addresses.flatMap((address) => address.group ?? address);
}
