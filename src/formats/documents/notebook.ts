import { decodeTextBytes } from '../../core/html/decode.js';
import { parseFragment } from '../../core/html/parse.js';
import type { Element } from '../../core/html/tree.js';
import { createElement } from '../../core/html/tree.js';
import type { JsonObject } from '../../core/json.js';
import { isObject } from '../../core/json.js';
import type { DocumentProperties, DocumentSource } from './converter.js';
import { toTextSource } from './converter.js';
import { createDamagedError } from './errors.js';
import { convert as convertMarkdown } from './markdown.js';
import { appendElement } from './write/runs.js';

// biome-ignore lint/suspicious/noControlCharactersInRegex: tracebacks contain ANSI colour codes
const ANSI_COLOR = /\x1b\[[\d;]*m/g;

const toObject = (value: unknown): JsonObject => (isObject(value) ? value : {});
const toObjects = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isObject) : []);
/** A notebook stores text as a string or as a list of lines. */
const joinText = (value: unknown, separator = '') =>
  [value]
    .flat()
    .filter((line) => typeof line === 'string')
    .join(separator);

/** Converts a Jupyter notebook of nbformat 3 or 4: its Markdown, its code, and the text and tables that it output. */
export async function convert(
  { bytes, charset }: DocumentSource,
  body: Element,
): Promise<DocumentProperties> {
  const notebook = parseNotebook(decodeTextBytes(bytes, charset));
  const metadata = toObject(notebook.metadata);
  const language = joinText(toObject(metadata.language_info).name ?? toObject(metadata.kernelspec).language);
  const cells = [notebook, ...toObjects(notebook.worksheets)].flatMap((sheet) => toObjects(sheet.cells));
  for (const cell of cells) {
    const source = joinText(cell.source ?? cell.input);
    if (cell.cell_type === 'markdown') await appendMarkdown(source, body);
    else if (cell.cell_type === 'heading')
      await appendMarkdown(`${'#'.repeat(Math.min(Number(cell.level) || 1, 6))} ${source}`, body);
    else appendCode(source, body, cell.cell_type === 'code' ? language || joinText(cell.language) : '');
    for (const output of toObjects(cell.outputs))
      await appendOutput(output, appendElement(body, 'div', { class: 'output' }));
  }
  return {
    title: joinText(metadata.title),
    authors: [metadata.authors ?? []].flat().map((author) => joinText(toObject(author).name ?? author)),
  };
}

function parseNotebook(text: string): JsonObject {
  try {
    return toObject(JSON.parse(text));
  } catch (error) {
    throw createDamagedError((error as Error).message);
  }
}

async function appendMarkdown(text: string, parent: Element): Promise<void> {
  await convertMarkdown(toTextSource(text), appendElement(parent, 'div'));
}

async function appendOutput(output: JsonObject, parent: Element): Promise<void> {
  const data = toObject(output.data);
  const html = joinText(data['text/html'] ?? output.html);
  if (data['text/markdown']) await appendMarkdown(joinText(data['text/markdown']), parent);
  // Other HTML is a widget or a plot, which scripts draw.
  else if (html.includes('<table')) for (const node of parseFragment(html)) parent.append(node);
  else appendCode(joinText(data['text/plain'] ?? output.text) || joinText(output.traceback, '\n'), parent);
}

function appendCode(text: string, parent: Element, language = ''): void {
  const code = createElement('code', language ? { class: `language-${language}` } : {}, [
    text.replace(ANSI_COLOR, ''),
  ]);
  if (text.trim()) parent.append(createElement('pre', {}, [code]));
}
