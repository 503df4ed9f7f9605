const toHeaderBlock = (headers) =>
  Object.entries(headers)
    .map(([name, value]) => `${name}: ${value}\r\n`)
    .join('');

/** Creates an email with a text body. `attachments` maps file names to their bytes or text. */
export function createEmail(subject: string, attachments = {}, text = `The body of ${subject}.`): string {
  const boundary = `boundary-${subject.replace(/\W/g, '')}`;
  const headers = toHeaderBlock({
    From: '=?utf-8?Q?Ren=C3=A9e_Okafor?= <renee@example.com>',
    To: 'board@example.com',
    Subject: subject,
    Date: 'Tue, 05 Mar 2024 09:30:00 +0100',
    'MIME-Version': '1.0',
    'Content-Type': `multipart/mixed; boundary="${boundary}"`,
  });
  const parts = Object.entries(attachments).map(([name, content]) => {
    const partHeaders = toHeaderBlock({
      'Content-Type': 'application/octet-stream',
      'Content-Disposition': `attachment; filename="${name}"`,
      'Content-Transfer-Encoding': 'base64',
    });
    return `${partHeaders}\r\n${Buffer.from(content).toString('base64')}`;
  });
  const body = [`Content-Type: text/plain\r\n\r\n${text}`, ...parts].map(
    (part) => `--${boundary}\r\n${part}\r\n`,
  );
  return `${headers}\r\n${body.join('')}--${boundary}--\r\n`;
}

export const createMailbox = (emails: string[]) =>
  emails.map((email) => `From renee@example.com Tue Mar  5 09:30:00 2024\n${email}\n`).join('');

/** Creates an MHTML file as Chromium saves it, with a second page for a frame. */
export function createWebArchive(html: string, url: string): Buffer {
  const createPart = (location, content) =>
    `------part\r\n${toHeaderBlock({ 'Content-Type': 'text/html', 'Content-Transfer-Encoding': 'binary', 'Content-Location': location })}\r\n${content}\r\n`;
  const headers = toHeaderBlock({
    From: '<Saved by Blink>',
    'MIME-Version': '1.0',
    'Content-Type': 'multipart/related;\r\n\tboundary="----part"',
  });
  const frame = createPart('https://ads.example/frame', '<p>Advertisement in a frame</p>');
  return Buffer.from(`${headers}\r\n${createPart(url, html)}${frame}------part--\r\n`, 'latin1');
}
