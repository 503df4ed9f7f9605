import { decodeTextBytes } from '../../core/html/decode.js';
import type { Element } from '../../core/html/tree.js';
import { createElement } from '../../core/html/tree.js';
import type { PlainText } from '../../core/render/verbatim.js';
import { isUnderlined } from '../../core/render/verbatim.js';
import type { DocumentProperties, DocumentSource } from './converter.js';
import { BlockWriter, parseListMarker } from './write/blocks.js';
import { appendLines } from './write/table.js';

/** Editors and mail clients wrap between these widths. Outside this range, line breaks are intentional. */
const MIN_WRAP_WIDTH = 50;
const MAX_WRAP_WIDTH = 100;
/** Tools that balance line lengths may break this many characters before the wrap width. */
const WRAP_TOLERANCE = 8;
const COLUMN_GAP = /[^\s.:!?](?: {3,}|\t+)\S|[|+]-{3,}|\S \| \S/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: ANSI colour codes and the DOS end-of-file character
const CONTROL_SEQUENCES = /\x1b\[[\d;]*m|[\0-\x08\x0e-\x1f]/g;

/**
 * Detects paragraphs, lists and underlined headings. Wrapped lines are rejoined, and aligned text is
 * preformatted.
 */
export function convert(source: DocumentSource, body: Element): DocumentProperties {
  const plainText = readPlainText(source, false);
  const lines = plainText.text.split('\n').map((line) => line.trimEnd());
  const writer = new BlockWriter(body);
  const width = estimateWrapWidth(lines);
  let start = 0;
  for (let index = 0; index <= lines.length; index++) {
    if (lines[index]) continue;
    if (index > start) writeLineGroup(lines.slice(start, index), width, writer);
    start = index + 1;
  }
  return { plainText };
}

/** Decodes a file. Only its line endings and control characters change. */
export function readPlainText(
  { bytes, charset }: Pick<DocumentSource, 'bytes' | 'charset'>,
  isMarkdown: boolean,
): PlainText {
  const text = decodeTextBytes(bytes, charset)
    .replace(CONTROL_SEQUENCES, '')
    .replace(/\r\n?|\f/g, '\n');
  return { text, isMarkdown };
}

/**
 * Returns the 90th percentile length of the lines that are followed by a non-blank line, or infinity if that
 * is not a plausible wrap width.
 */
function estimateWrapWidth(lines: readonly string[]): number {
  const lengths = Uint32Array.from(
    lines.filter((line, index) => line && lines[index + 1]),
    (line) => line.length,
  ).sort();
  const width = lengths[Math.floor(lengths.length * 0.9)];
  return width >= MIN_WRAP_WIDTH && width <= MAX_WRAP_WIDTH ? width : Number.POSITIVE_INFINITY;
}

const getIndent = (line: string) => line.length - line.trimStart().length;

/**
 * Whether sentences span the lines, unlike in a log or a list, whose lines mostly start or end the same way.
 */
function isParagraphText(lines: readonly string[]): boolean {
  const matchesMostLines = (pattern: RegExp) =>
    lines.length > 2 && lines.filter((line) => pattern.test(line)).length > 0.8 * lines.length;
  return (
    lines.some((line) => /[a-z][,;] |[.!?:"”]$|\. /.test(line)) &&
    !matchesMostLines(/^[\d[]|^\S+:/) &&
    !matchesMostLines(/[.!?]$/)
  );
}

/** Writes a group of consecutive non-blank lines. */
function writeLineGroup(group: readonly string[], width: number, writer: BlockWriter): void {
  const isHeading = isUnderlined(group[0], group[1] ?? '') && !COLUMN_GAP.test(group[0]);
  if (isHeading)
    writer.appendBlock(createElement(group[1].includes('=') ? 'h2' : 'h3', {}, [group[0].trim()]));
  const lines = isHeading ? group.slice(2) : group;
  const alignedCount = lines.filter(
    (line) => COLUMN_GAP.test(line) || (getIndent(line) > 1 && /[{};]$/.test(line)),
  ).length;
  if (alignedCount > 1 && alignedCount * 3 >= lines.length) {
    writer.appendBlock(createElement('pre', {}, [lines.join('\n')]));
    return;
  }
  const maxLength = lines.reduce((max, line) => Math.max(max, line.length), 0);
  const margin =
    (maxLength >= MIN_WRAP_WIDTH && maxLength <= MAX_WRAP_WIDTH ? Math.min(width, maxLength) : width) -
    WRAP_TOLERANCE;
  const canBeWrapped = isParagraphText(lines);
  const isWrapped = (index: number) =>
    canBeWrapped && lines[index - 1].length + 1 + lines[index].trimStart().split(' ', 1)[0].length > margin;
  for (let index = 0; index < lines.length;) {
    const indent = getIndent(lines[index]);
    const marker = parseListMarker(lines[index].trimStart());
    let text = lines[index].slice(indent + (marker?.length ?? 0));
    for (index++; index < lines.length; index++) {
      const line = lines[index].trimStart();
      const isContinuation = isWrapped(index);
      // A wrapped line may start with a dash or a number by coincidence.
      if (parseListMarker(line) && (marker || !isContinuation || /[.:]$/.test(lines[index - 1]))) break;
      const hasHangingIndent = marker && getIndent(lines[index]) > indent;
      if (!isContinuation && !hasHangingIndent && (marker || lines[index - 1].length > MAX_WRAP_WIDTH)) break;
      text += `${isContinuation || hasHangingIndent ? ' ' : '\n'}${line}`;
    }
    if (marker) writer.appendListItem(appendLines(createElement('li'), text), indent, marker.number);
    else writer.appendBlock(appendLines(createElement('p'), text));
  }
}
