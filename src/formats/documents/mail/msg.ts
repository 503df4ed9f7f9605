import { createRequire } from 'node:module';
import { decompressRTF } from '@kenjiuno/decompressrtf';
import type msgreader from '@kenjiuno/msgreader';
import type { FieldsData } from '@kenjiuno/msgreader';
import type { Element } from '../../../core/html/tree.js';
import { MEDIA_TYPES } from '../../../core/media-types.js';
import { isCompoundFileTruncated } from '../../archives/compound-file.js';
import { decodeCodePage, toEncodingLabel } from '../code-pages.js';
import type { DocumentProperties, DocumentSource } from '../converter.js';
import { createDamagedError, END_IS_MISSING } from '../errors.js';
import { writeMessage } from './message.js';

// Bundlers and Node disagree on what the default import of this CommonJS module is.
const { default: MsgReader }: typeof msgreader = createRequire(import.meta.url)('@kenjiuno/msgreader');

/** The ANSI code page that Windows uses for each Internet code page that differs from it. */
const ANSI_CODE_PAGES: Record<number, number> = {
  20866: 1251,
  28592: 1250,
  50220: 932,
  51932: 932,
  54936: 936,
};

/** Converts an Outlook message. */
export async function convert(source: DocumentSource, body: Element): Promise<DocumentProperties> {
  const { reader, fields } = readFields(source.bytes);
  if (isCompoundFileTruncated(source.bytes)) source.reportDamage?.(END_IS_MISSING);
  const { recipients = [], attachments = [], compressedRtf } = fields;
  const listRecipients = (type: FieldsData['recipType']) =>
    recipients
      .filter(({ recipType = 'to' }) => recipType === type)
      .map(({ name, smtpAddress, email }) => ({ name, address: selectSmtpAddress(smtpAddress, email) }));
  const sender = {
    name: fields.senderName,
    address: selectSmtpAddress(fields.senderSmtpAddress, fields.senderEmail),
  };
  const html = fields.bodyHtml || (fields.html && decodeCodePage(fields.html, fields.internetCodepage));
  const properties = writeMessage(
    {
      subject: fields.subject,
      date: fields.clientSubmitTime ?? fields.messageDeliveryTime,
      addresses: {
        From: [sender],
        To: listRecipients('to'),
        Cc: listRecipients('cc'),
        Bcc: listRecipients('bcc'),
      },
      html,
      text: fields.body,
      attachments: attachments
        .filter(({ attachmentHidden }) => !attachmentHidden)
        .map((attachment, index) => ({
          name: attachment.fileName ?? attachment.name ?? `attachment-${index + 1}`,
          read: () => withDamagedError(() => reader.getAttachment(attachment).content),
        })),
    },
    body,
  );
  if (!html && !fields.body && compressedRtf) {
    const { createAnydocConverter } = await import('../anydoc/anydoc.js');
    const bytes = Uint8Array.from(withDamagedError(() => decompressRTF([...compressedRtf])));
    await createAnydocConverter(MEDIA_TYPES.rtf).convert({ ...source, bytes }, body);
  }
  return properties;
}

/** The code page of a non-Unicode message is one of its fields, so such a message is parsed twice. */
function readFields(bytes: Uint8Array) {
  const parseMessage = (ansiEncoding?: string) => {
    const reader = new MsgReader(new Uint8Array(bytes).buffer);
    reader.parserConfig = { ansiEncoding };
    const fields = reader.getFileData();
    if (fields.error) throw new Error(fields.error);
    return { reader, fields };
  };
  return withDamagedError(() => {
    const parsed = parseMessage();
    const { messageCodepage, internetCodepage = 0 } = parsed.fields;
    const codePage = messageCodepage ?? ANSI_CODE_PAGES[internetCodepage] ?? internetCodepage;
    const isAnsi = codePage >= 874 && codePage <= 1258 && codePage !== 1200;
    return isAnsi ? parseMessage(toEncodingLabel(codePage)) : parsed;
  });
}

/** Within an Exchange organisation, an address may be a directory name instead. */
function selectSmtpAddress(...addresses: (string | undefined)[]): string | undefined {
  return addresses.find((address) => address?.includes('@'));
}

function withDamagedError<Value>(read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw createDamagedError((error as Error).message);
  }
}
