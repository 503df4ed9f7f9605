import type { TableBlock, TableCell } from '../content.js';
import { flattenToInlines } from '../inlines.js';
import { expandCellSpans } from '../rows.js';
import { writeInlines } from './inlines.js';

export function writeTable(table: TableBlock): string {
  const { caption, columns, headerRows } = table;
  const lines = expandCellSpans(table).map((row) => `| ${row.map(writeCell).join(' | ')} |`);
  // GFM has no table without a header.
  if (headerRows === 0) lines.unshift(`|${'  |'.repeat(columns)}`);
  lines.splice(1, 0, `|${' --- |'.repeat(columns)}`);
  const grid = lines.join('\n');
  return caption.length > 0 ? `${writeInlines(caption, 'paragraph')}\n\n${grid}` : grid;
}

function writeCell({ blocks }: TableCell): string {
  const markdown = writeInlines(flattenToInlines(blocks), 'line');
  return markdown.includes('|') ? markdown.replaceAll('|', '\\|') : markdown;
}
