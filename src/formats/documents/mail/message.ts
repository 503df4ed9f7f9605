import { parseHtml } from '../../../core/html/parse.js';
import type { Element } from '../../../core/html/tree.js';
import { createElement } from '../../../core/html/tree.js';
import type { DocumentProperties, EmbeddedFile } from '../converter.js';
import { toTextSource } from '../converter.js';
import { convert as convertText } from '../text.js';
import { appendLines } from '../write/table.js';

export interface Mailbox {
  name?: string | undefined;
  address?: string | undefined;
}

/** An email, whether it was read from MIME or from Outlook's format. */
export interface MailMessage {
  subject: string | undefined;
  date: string | undefined;
  addresses: Record<'From' | 'To' | 'Cc' | 'Bcc', Mailbox[]>;
  html: string | undefined;
  text: string | undefined;
  /** Images that are displayed within the body are not included. */
  attachments: EmbeddedFile[];
}

/** Writes the addresses and attachment names, then the body. */
export function writeMessage(message: MailMessage, parent: Element): DocumentProperties {
  const { subject, date, addresses, html, text = '', attachments } = message;
  const fields = Object.entries(addresses).map(
    ([label, mailboxes]) => [label, mailboxes.map(formatMailbox).filter(Boolean)] as const,
  );
  const lines = [...fields, ['Attachments', attachments.map(({ name }) => name)] as const]
    .filter(([, values]) => values.length > 0)
    .map(([label, values]) => `${label}: ${values.join(', ')}`);
  parent.append(appendLines(createElement('p', { class: 'mail-header' }), lines.join('\n')));
  if (html) parent.adoptChildren(parseHtml(html).body);
  else convertText(toTextSource(text), parent);
  return {
    title: subject,
    authors: addresses.From.map(({ name, address }) => name || address || ''),
    isExact: true,
    published: date,
    attachments,
  };
}

function formatMailbox({ name, address }: Mailbox): string {
  return name && address && name !== address ? `${name} <${address}>` : name || address || '';
}
