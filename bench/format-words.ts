// Saves a source document in each format with LibreOffice and pandoc, and compares the words that they read back
// with the words that Unhusk reads.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { XmlElement } from '../src/formats/xml/xml.js';
import { parseXml } from '../src/formats/xml/xml.js';
import { extractSource } from '../src/pipeline/read.js';
import { countOverlap, splitLowerCaseWords } from './metrics.js';

/** For each format: the format that LibreOffice saves it from, and the flat XML that it reads it back to. */
const OFFICE_FORMATS = {
  doc: ['docx', 'fodt'],
  rtf: ['docx', 'fodt'],
  ppt: ['pptx', 'fodp'],
  odp: ['pptx', 'fodp'],
  xls: ['csv', 'fods'],
  ods: ['csv', 'fods'],
};
const PANDOC_FORMATS = ['jats', 'ipynb'];

/** `markdownFiles` are joined into the source document. Each of their lines is a row of the spreadsheet. */
export async function printFormatWords(markdownFiles: readonly string[]): Promise<void> {
  const directory = mkdtempSync(join(tmpdir(), 'unhusk-'));
  const run = (command: string, ...args: string[]) =>
    execFileSync(command, args, { cwd: directory, encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'] });
  const profile = `-env:UserInstallation=${pathToFileURL(join(directory, 'profile'))}`;
  const saveAs = (format: string, file: string) =>
    run('soffice', profile, '--headless', '--convert-to', format, file);
  const rows: Record<string, object> = {};
  async function compareWords(format: string, referenceText: string): Promise<void> {
    const bytes = readFileSync(join(directory, `source.${format}`));
    const { title, content } = await extractSource({ bytes }, { format: 'text' });
    const { matched, expected } = countOverlap(
      splitLowerCaseWords(`${title ?? ''} ${content}`),
      splitLowerCaseWords(referenceText),
    );
    rows[format] = { words: expected, kept: Number((matched / expected).toFixed(4)) };
  }
  try {
    const markdown = markdownFiles
      .map((file) => readFileSync(file, 'utf8').replace(/^!\[.*/gm, ''))
      .join('\n');
    writeFileSync(join(directory, 'source.md'), markdown);
    writeFileSync(join(directory, 'source.csv'), markdown.replace(/[,"=]/g, ' ').replaceAll('|', ','));
    for (const format of ['docx', 'pptx', ...PANDOC_FORMATS])
      run('pandoc', '-s', '-f', 'gfm', '-t', format, '-o', `source.${format}`, 'source.md');
    for (const format of PANDOC_FORMATS)
      await compareWords(
        format,
        run('pandoc', '-f', format, '-t', 'plain', '--wrap=none', '--columns=9999', `source.${format}`),
      );
    for (const [format, [origin, flat]] of Object.entries(OFFICE_FORMATS)) {
      saveAs(format, `source.${origin}`);
      saveAs(flat, `source.${format}`);
      const body = parseXml(readFileSync(join(directory, `source.${flat}`), 'utf8')).getChild('body');
      await compareWords(format, body ? readFlatText(body) : '');
    }
    console.table(rows);
  } finally {
    rmSync(directory, { recursive: true });
  }
}

function readFlatText(node: XmlElement | string): string {
  if (typeof node === 'string') return node;
  if (/^(?:binary-data|page-number|image)$/.test(node.name)) return '';
  const text = node.nodes.map(readFlatText).join('');
  return /^(?:span|a|bookmark.*|soft-page-break)$/.test(node.name) ? text : ` ${text} `;
}
