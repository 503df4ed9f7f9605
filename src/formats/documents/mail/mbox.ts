import type { Element } from '../../../core/html/tree.js';
import { createElement } from '../../../core/html/tree.js';
import { MEDIA_TYPES } from '../../../core/media-types.js';
import type { DocumentProperties, DocumentSource, EmbeddedFile } from '../converter.js';
import { ConversionError } from '../errors.js';
import { appendElement } from '../write/runs.js';
import { convert as convertMessage } from './eml.js';

/** A "From " line starts a message only if a header follows it, as some writers do not escape it in a body. */
const SEPARATOR = /^From .*\r?\n(?=[!-9;-~]+:)/m;
const ESCAPED_FROM = /^>(?=>*From )/gm;

export function splitMailbox(bytes: Uint8Array): EmbeddedFile[] {
  // Latin-1 keeps every byte, and each message declares its own encoding.
  const messages = Buffer.from(bytes).toString('latin1').split(SEPARATOR).slice(1);
  return messages.map((message, index) => ({
    name: `message-${index + 1}.eml`,
    type: MEDIA_TYPES.eml,
    read: () => Buffer.from(message.replace(ESCAPED_FROM, ''), 'latin1'),
  }));
}

/** Writes a section for each message, under its subject and date. */
export async function convert(source: DocumentSource, body: Element): Promise<DocumentProperties> {
  const attachments: EmbeddedFile[] = [];
  const failures: string[] = [];
  for (const { name, read } of splitMailbox(source.bytes)) {
    const section = appendElement(body, 'section', { class: 'message' });
    const reportDamage = (reason: string) => source.reportDamage?.(`contains ${name}, which ${reason}`);
    try {
      const message = await convertMessage(
        { ...source, bytes: read(source.maxUnpackedBytes), reportDamage },
        section,
      );
      section.insert(createElement('p', {}, [message.published ?? '']), section.firstChild);
      section.insert(createElement('h2', {}, [message.title || name]), section.firstChild);
      attachments.push(...(message.attachments ?? []));
    } catch (error) {
      if (!(error instanceof ConversionError)) throw error;
      failures.push(`${name} ${error.message}`);
    }
  }
  const partialReason = `has messages that are omitted: ${failures.join('; ')}`;
  return failures.length > 0 ? { attachments, partialReason } : { attachments };
}
