import type { PdfLine } from '../lines.js';
import { ALPHANUMERIC, CAPTION, findWeightedMode, SECTION_NUMBER } from '../lines.js';
import type { PdfTable } from '../page.js';
import { overlaps } from '../page.js';
import { findAlignedColumns } from './columns.js';
import { computeFillRatio, Grid, getLineCells, hasFullHeader, isTableOfContents } from './grid.js';
import { splitIntoRows } from './rows.js';

// Distances between baselines.
const MAX_ROW_GAP_EM = 3.2;
const MAX_WRAP_GAP_EM = 1.45;

/** A line whose font size exceeds that of the row above by more than this factor is a heading. */
const MAX_FONT_SIZE_RATIO = 1.15;
/** The first lines of a vertically centred row have one cell each. */
const MAX_LABEL_LINES = 2;
const FORMULA = /[=≈≤≥∑∫∂]| [−+] |^\(\d+(?:\.\d+)*\)$/;
/** The labels of a chart align too, but leave most cells empty. */
const MIN_FILL_RATIO = 0.65;

/** Replaces each sequence of lines whose gaps align with a table. */
export function detectAlignedTables(lines: readonly PdfLine[]): (PdfLine | PdfTable)[] {
  const parts: (PdfLine | PdfTable)[] = [];
  for (let start = 0; start < lines.length;) {
    const candidateLines = lines.slice(start, findTableEnd(lines, start));
    const table =
      candidateLines[0].table ?? (candidateLines.length > 1 ? buildTable(candidateLines) : undefined);
    for (const part of table ? [table] : candidateLines) parts.push(part);
    start += candidateLines.length;
  }
  return parts;
}

/** A single-cell line is included if it is the wrapped text of a cell, or a label between rows. */
function findTableEnd(lines: readonly PdfLine[], start: number): number {
  const first = lines[start];
  if (first.cells.length < 2 || first.isMonospaced || CAPTION.test(first.text)) return start + 1;
  let row = first;
  let widestRow = first;
  let end = start + 1;
  for (let index = end; index < lines.length; index++) {
    const line = lines[index];
    const gap = (line.y - lines[index - 1].y) / line.size;
    if (
      line.table ||
      gap > MAX_ROW_GAP_EM ||
      line.size > MAX_FONT_SIZE_RATIO * Math.max(row.size, first.size) ||
      CAPTION.test(line.text)
    )
      break;
    if (line.cells.length > 1) row = line;
    else if (
      line.left < widestRow.cells[1].left &&
      widestRow.cells.filter((cell) => overlaps(cell, line)).length > 1
    )
      break;
    if (line.cells.length > widestRow.cells.length) widestRow = line;
    if (line === row || (end === index && gap < MAX_WRAP_GAP_EM)) end = index + 1;
    else if (index > end + MAX_LABEL_LINES) break;
  }
  return end;
}

function buildTable(lines: readonly PdfLine[]): PdfTable | undefined {
  const rows = lines.filter(({ cells }) => cells.length > 1);
  const getCellCount = ({ cells }: PdfLine) => cells.length;
  const columnCount = findWeightedMode(rows, getCellCount, getCellCount) ?? 0;
  if (rows.filter(({ cells }) => cells.length >= columnCount).length < 2 || isTableOfContents(lines))
    return undefined;
  const columns = findAlignedColumns(lines);
  const cells = getLineCells(lines);
  const formulaRatio =
    cells.filter(({ text }) => FORMULA.test(text) || !ALPHANUMERIC.test(text)).length / cells.length;
  const isFormula = formulaRatio > (cells.some(({ text }) => text.includes('=')) ? 0.3 : 0.5);
  const isParagraphText = rows.length < 3 && cells.every(({ text }) => /^\p{Ll}\S*$/u.test(text));
  const isList =
    columnCount === 2 &&
    rows.every(
      ({ cells: [{ text }] }) => SECTION_NUMBER.exec(text)?.[0] === text || /^\W?\w{1,3}[\].)]$/.test(text),
    );
  // The wide spaces of justified text do not align.
  if (isFormula || isParagraphText || isList || columns.length < columnCount) return undefined;
  const table = new Grid(splitIntoRows(lines, columns).map(getLineCells), columns).toTable();
  const hasBoldHeader = lines[0].isBold && hasFullHeader(table);
  return table.rows.length > 1 && (hasBoldHeader || computeFillRatio(table) >= MIN_FILL_RATIO)
    ? table
    : undefined;
}
