import type { Interval, PdfCell, PdfSpan } from '../page.js';
import { overlaps } from '../page.js';
import type { PdfBlock, PdfTableBlock } from '../paragraphs.js';
import { getParagraphText } from '../paragraphs.js';

/** A table that ends higher, relative to the height of the page's text, had room for more rows. */
const MIN_END_POSITION_RATIO = 0.8;
/** A note between the parts of a table, such as "Table 2 (continued)" or "Continued on next page". */
const CONTINUATION_NOTE =
  /^(?:table\s\S+\W*)?\W*(?:continued|continues|cont['’.]?d?)(?: (?:on|from) (?:the )?(?:next|previous|following) page)?\W*$/i;

/** Joins each table that starts a page to the one that ends the previous page, if it continues it. */
export function joinContinuedTables(
  blocks: readonly PdfBlock[],
  pageSpans: readonly PdfSpan[][],
): PdfBlock[] {
  const joined: PdfBlock[] = [];
  /** The last table, if only continuation notes follow it, and its part on its last page. */
  let open: { table: PdfTableBlock; lastPart: PdfTableBlock; index: number } | undefined;
  for (const block of blocks) {
    if (!('rows' in block)) {
      if (!CONTINUATION_NOTE.test(getParagraphText(block))) open = undefined;
      joined.push(block);
      continue;
    }
    const rows = open && findContinuedRows(open.table, open.lastPart, block, pageSpans);
    if (open && rows) {
      for (const row of rows) open.table.rows.push(row);
      open.table.lastPage = block.page;
      open.lastPart = block;
      joined.length = open.index + 1;
    } else {
      open = { table: { ...block, rows: [...block.rows] }, lastPart: block, index: joined.length };
      joined.push(open.table);
    }
  }
  return joined;
}

/** Returns the rows that `next` adds to `table`, without a repeated header, or undefined if it is another table. */
function findContinuedRows(
  table: PdfTableBlock,
  lastPart: PdfTableBlock,
  next: PdfTableBlock,
  pageSpans: readonly PdfSpan[][],
): PdfCell[][] | undefined {
  if (next.page !== lastPart.page + 1 || countColumns(next) !== countColumns(table)) return undefined;
  const headerRowCount = Math.max(table.headerRowCount, 1);
  const getHeaderText = ({ rows }: PdfTableBlock) =>
    listSpans(rows.slice(0, headerRowCount))
      .map(({ text }) => text.replace(/\s/g, ''))
      .join('');
  if (table.headerRowCount > 0 && getHeaderText(table) === getHeaderText(next))
    return next.rows.slice(headerRowCount);
  const isContinued =
    endsPage(lastPart, pageSpans) && hasSameColumns(lastPart, next) && !hasStyledHeader(next, lastPart);
  return isContinued ? next.rows : undefined;
}

const listSpans = (rows: readonly PdfCell[][]) => rows.flat().flatMap(({ spans }) => spans);
const countColumns = ({ rows }: PdfTableBlock) =>
  rows[0].reduce((sum, { columnSpan }) => sum + columnSpan, 0);

/** The height of a page's text is measured on this page and the next, because either may be short. */
function endsPage({ rows, page }: PdfTableBlock, pageSpans: readonly PdfSpan[][]): boolean {
  const sortPositions = (spans: PdfSpan[]) => spans.map(({ y }) => y).sort((a, b) => a - b);
  const positions = sortPositions(pageSpans.slice(page, page + 2).flat());
  const [top, bottom] = [positions[0], positions[positions.length - 1]];
  return (sortPositions(listSpans(rows)).at(-1) ?? top) >= top + MIN_END_POSITION_RATIO * (bottom - top);
}

function hasSameColumns(first: PdfTableBlock, second: PdfTableBlock): boolean {
  const [columns, otherColumns] = [first, second].map(measureColumns);
  return columns.every(
    (column, index) => !column || !otherColumns[index] || overlaps(column, otherColumns[index]),
  );
}

/** Returns the extent of each column's text, from the rows without merged cells. */
function measureColumns(table: PdfTableBlock): (Interval | undefined)[] {
  const columnCount = countColumns(table);
  const columns: (Interval | undefined)[] = [];
  for (const row of table.rows.filter(({ length }) => length === columnCount))
    for (const [index, { spans }] of row.entries())
      for (const { left, right } of spans)
        columns[index] = {
          left: Math.min(left, columns[index]?.left ?? left),
          right: Math.max(right, columns[index]?.right ?? right),
        };
  return columns;
}

/** Whether the first row of `table` has a font or colour that the last row of `previous` lacks, in every cell. */
function hasStyledHeader(table: PdfTableBlock, previous: PdfTableBlock): boolean {
  const getStyle = ({ font, isBold, color, size }: PdfSpan) => [font, isBold, color, Math.round(size)].join();
  const bodyStyles = new Set(listSpans(previous.rows.slice(-1)).map(getStyle));
  return listSpans(table.rows.slice(0, 1)).every((span) => !bodyStyles.has(getStyle(span)));
}
