// Generates a document in every format and three sizes, with pandoc and LibreOffice.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { burn } from '@kenjiuno/msgreader/lib/Burner.js';

/** A section is about half a page of text, a slide, a message, or 50 rows or cues. */
const SECTION_COUNTS = { tiny: 1, typical: 30, large: 600 };
const ROWS_PER_SECTION = 50;
const PANDOC_FORMATS = ['docx', 'odt', 'epub', 'pptx', 'ipynb', 'jats'];
/** The formats that LibreOffice saves, by the format that it opens. */
const OFFICE_FORMATS = { docx: ['pdf', 'doc', 'rtf'], pptx: ['ppt', 'odp'], csv: ['xlsx', 'xls', 'ods'] };
/** Neither program writes XLSB or a scan, so these come from the tests, in one size. */
const FIXTURES = ['dues.xlsb', 'scan.png', 'scan.pdf'];
const FIXTURE_DIRECTORY = 'src/formats/documents/fixtures';

const WORDS =
  `the tide comes in over meadows twice a day and leaves salt on grass where pilots measure depth of
  each channel before ships enter harbour`.split(/\s+/);
const repeat = (count: number, create: (index: number) => string, separator = '\n') =>
  Array.from({ length: count }, (_, index) => create(index)).join(separator);
const createSentence = (seed: number) =>
  `Gauge ${seed} shows ${repeat(14, (index) => WORDS[(seed * (index + 1) + index ** 2) % WORDS.length], ' ')}.`;
const createParagraph = (seed: number) => repeat(5, (index) => createSentence(5 * seed + index), ' ');

function createSection(index: number): string {
  const table = `| Gauge | Depth |\n| --- | --- |\n${repeat(4, (row) => `| North ${row} | ${index}.${row} |`)}`;
  const list = repeat(3, (item) => `- ${createSentence(index + item)}`);
  return `## Survey ${index}\n\n**Depth.** ${createParagraph(2 * index)}\n\n${list}\n\n${createParagraph(2 * index + 1)} [Chart](https://example.com/${index})\n\n${table}\n`;
}

function createEmail(subject: string, type: string, body: string): string {
  return `From: pilot@example.com\nSubject: ${subject}\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: ${type}\nContent-Transfer-Encoding: base64\n\n${Buffer.from(body).toString('base64').replace(/.{76}/g, '$&\n')}\n--b--\n`;
}

function createOutlookMessage(body: string): Uint8Array {
  const streams = Object.entries({
    '__properties_version1.0': Buffer.alloc(32),
    '__substg1.0_1000001F': Buffer.from(body, 'utf16le'),
  }).map(([name, bytes]) => ({
    name,
    type: 2,
    length: bytes.length,
    binaryProvider: () => Uint8Array.from(bytes),
  }));
  return burn([{ name: 'Root Entry', type: 5, length: 0, children: [1, 2] }, ...streams]);
}

/** Returns the content of each format that needs no program to write it, by extension. */
function createSimpleFiles(sectionCount: number): Record<string, string | Uint8Array> {
  const rowCount = sectionCount * ROWS_PER_SECTION;
  const text = repeat(3 * sectionCount, createParagraph, '\n\n');
  const html = `<!doctype html><html lang="en"><title>Tides</title><p>${text.replaceAll('\n\n', '<p>')}`;
  const toTime = (seconds: number) => new Date(seconds * 1000).toISOString().slice(11, 23);
  const cues = repeat(
    rowCount,
    (row) => `${row + 1}\n${toTime(2 * row)} --> ${toTime(2 * row + 2)}\n${createSentence(row)}\n`,
  );
  return {
    md: `---\ntitle: Tides\nlang: en\n---\n\n${repeat(sectionCount, createSection)}`,
    txt: text,
    csv: `Gauge,Depth,Date,Note\n${repeat(rowCount, (row) => `North ${row},${row / 8},2024-03-05,${createSentence(row)}`)}`,
    json: `[${repeat(rowCount, (row) => JSON.stringify({ note: createSentence(row) }), ',\n')}]`,
    xml: `<?xml version="1.0"?>\n<notes>${repeat(rowCount, (row) => `<note>${createSentence(row)}</note>`)}</notes>`,
    py: repeat(rowCount, (row) => `print("${createSentence(row)}")`),
    vtt: `WEBVTT\n\n${cues}`,
    srt: cues.replace(/\.(?=\d{3}\b)/g, ','),
    ass: `[Script Info]\n\n[Events]\nFormat: Start, End, Text\n${repeat(rowCount, (row) => `Dialogue: ${toTime(2 * row)},${toTime(2 * row + 2)},${createSentence(row)}`)}`,
    eml: createEmail('Tides', 'text/html', html),
    mbox: repeat(
      sectionCount,
      (index) =>
        `From pilot@example.com Tue Mar  5 09:30:00 2024\n${createEmail(`Survey ${index}`, 'text/plain', createParagraph(index))}`,
    ),
    mhtml: `Snapshot-Content-Location: https://example.com/\n${createEmail('Tides', 'text/html', html).replace('multipart/mixed', 'multipart/related; type="text/html"')}`,
    msg: createOutlookMessage(text),
  };
}

/** Writes files such as `docx-large.docx` to `directory`. */
export function generateSamples(directory: string): void {
  using temporary = mkdtempDisposableSync(join(tmpdir(), 'unhusk-'));
  const run = (command: string, ...args: string[]) =>
    execFileSync(command, args, { cwd: temporary.path, stdio: 'ignore' });
  const sizes = Object.keys(SECTION_COUNTS);
  const extensions = new Set([...PANDOC_FORMATS, ...Object.values(OFFICE_FORMATS).flat()]);
  for (const [size, sectionCount] of Object.entries(SECTION_COUNTS)) {
    for (const [extension, content] of Object.entries(createSimpleFiles(sectionCount))) {
      writeFileSync(join(temporary.path, `${size}.${extension}`), content);
      extensions.add(extension);
    }
    for (const format of PANDOC_FORMATS)
      run('pandoc', '-s', '-t', format, '-o', `${size}.${format}`, `${size}.md`);
  }
  const profile = `-env:UserInstallation=${pathToFileURL(join(temporary.path, 'profile'))}`;
  for (const [origin, formats] of Object.entries(OFFICE_FORMATS))
    for (const format of formats)
      run(
        'soffice',
        profile,
        '--headless',
        '--convert-to',
        format,
        ...sizes.map((size) => `${size}.${origin}`),
      );
  mkdirSync(directory, { recursive: true });
  for (const extension of extensions)
    for (const size of sizes)
      copyFileSync(
        join(temporary.path, `${size}.${extension}`),
        join(directory, `${extension}-${size}.${extension}`),
      );
  for (const name of FIXTURES) copyFileSync(join(FIXTURE_DIRECTORY, name), join(directory, name));
}
