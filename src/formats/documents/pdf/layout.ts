import type { Element } from '../../../core/html/tree.js';
import { createElement } from '../../../core/html/tree.js';
import { PAGES_ATTRIBUTE } from '../../../core/render/page-numbers.js';
import { BlockWriter, parseListMarker } from '../write/blocks.js';
import { appendLines, createCell, createTable } from '../write/table.js';
import { moveFootnotesToEnd, splitIntoFlows } from './columns.js';
import type { HeadingRole } from './headings.js';
import { detectHeadings } from './headings.js';
import { LineJoiner } from './line-joiner.js';
import type { PdfLine } from './lines.js';
import { DOT_LEADER, findWeightedMode, getRoundedSize, getTextLength, joinIntoSegments } from './lines.js';
import type { PdfPage, PdfTable } from './page.js';
import { detectBodyTextStyle, groupIntoBlocks } from './paragraphs.js';
import { mirrorIfRtl } from './right-to-left.js';
import { findHeadersAndFooters, findWatermarks } from './running-headers.js';
import { joinContinuedTables } from './tables/continued.js';
import { extractTables } from './tables/tables.js';

/**
 * Infers the structure of a document from text positions.
 */
export function writePdfPages(
  sourcePages: readonly PdfPage[],
  parent: Element,
  declaredTitle?: string,
): void {
  const pages = sourcePages.map(mirrorIfRtl);
  const segments = pages.map(({ directions, rulings }) =>
    directions.map((spans, index) => joinIntoSegments(spans, index === 0 ? rulings.vertical : [])),
  );
  const mainSegments = segments.map(([main = []]) => main);
  const boilerplate = findHeadersAndFooters(
    mainSegments,
    findWeightedMode(mainSegments.flat(), getRoundedSize, getTextLength) ?? 0,
  );
  for (const watermark of findWatermarks(segments.map((directions) => directions.slice(1).flat())))
    boilerplate.add(watermark);
  const flows = segments.map((directions, page) =>
    directions.flatMap((spans, index) => {
      const content = spans.filter((span) => !boilerplate.has(span));
      const isRotated = index > 0;
      const columns = splitIntoFlows(isRotated ? content : extractTables(content, pages[page].rulings));
      return moveFootnotesToEnd(columns).map((lines) => ({ lines, isRotated }));
    }),
  );
  const flowLines = flows.flat().map(({ lines }) => lines);
  const body = detectBodyTextStyle(flowLines);
  const blocks = joinContinuedTables(groupIntoBlocks(flows, body), mainSegments);
  const headings = detectHeadings(blocks, body, declaredTitle);
  const lineJoiner = new LineJoiner(flowLines.flat());

  const writer = new BlockWriter(parent);
  for (const block of blocks) {
    const attributes = {
      [PAGES_ATTRIBUTE]: `${block.page + 1}-${block.lastPage + 1}`,
    };
    if ('rows' in block) {
      const table = convertPdfTable(block, lineJoiner);
      table.attributes.set(PAGES_ATTRIBUTE, attributes[PAGES_ATTRIBUTE]);
      // Without a role, a table with one column is taken for page layout.
      table.attributes.set('role', 'table');
      writer.appendBlock(table);
    } else if (block.isCode && !headings.has(block))
      writer.appendBlock(createElement('pre', attributes, [reconstructCode(block.lines)]));
    else
      writeText(
        lineJoiner.joinLines(block.lines).replace(DOT_LEADER, ' … '),
        headings.get(block),
        block.indentEm,
        attributes,
        writer,
      );
  }
}

function writeText(
  text: string,
  role: HeadingRole | undefined,
  indentEm: number,
  attributes: Record<string, string>,
  writer: BlockWriter,
): void {
  const marker = role ? undefined : parseListMarker(text);
  if (marker) {
    const item = createElement('li', {}, [createElement('p', attributes, [text.slice(marker.length)])]);
    writer.appendListItem(item, Math.round(indentEm), marker.number);
  } else if (role === 'title')
    writer.appendBlock(createElement('h1', { class: 'title', ...attributes }, [text]));
  else if (text.trim())
    writer.appendBlock(createElement(role ? `h${Math.min(role, 6)}` : 'p', attributes, [text]));
}

function convertPdfTable({ rows, headerRowCount }: PdfTable, lineJoiner: LineJoiner): Element {
  return createTable(
    rows.map((row, rowIndex) =>
      row.map(({ spans, columnSpan, rowSpan }) =>
        appendLines(createCell(rowIndex < headerRowCount, columnSpan, rowSpan), lineJoiner.joinLines(spans)),
      ),
    ),
  );
}

const MAX_CODE_WIDTH = 200;
const BLANK_LINE_GAP_EM = 1.8;

/** Restores spaces and blank lines, which a PDF represents only by position. */
function reconstructCode(lines: readonly PdfLine[]): string {
  const margin = lines.reduce((min, { left }) => Math.min(min, left), Number.POSITIVE_INFINITY);
  const [{ left, right, text }] = lines[0].cells;
  const characterWidth = (right - left) / text.length;
  const codeLines = lines.map((line, index) => {
    let code = '';
    for (const cell of line.cells) {
      const column = Math.min(Math.round((cell.left - margin) / characterWidth), MAX_CODE_WIDTH);
      code = (code && `${code} `).padEnd(column) + cell.text;
    }
    return index > 0 && line.y - lines[index - 1].y > BLANK_LINE_GAP_EM * line.size ? `\n${code}` : code;
  });
  return codeLines.join('\n');
}
