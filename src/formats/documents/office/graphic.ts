import { createElement } from '../../../core/html/tree.js';
import type { XmlElement } from '../../xml/xml.js';
import type { BlockWriter } from '../write/blocks.js';
import { appendLines, assertMaxCells, createCell, createTable } from '../write/table.js';
import { formatGeneralNumber } from './number.js';
import type { PackagePart } from './part.js';

/** Writes the data of a chart as a table, and the text of a SmartArt diagram as a list. */
export function writeGraphic(graphicData: XmlElement, part: PackagePart, writer: BlockWriter): void {
  const chart = graphicData.getChild('chart');
  const diagram = graphicData.getChild('relIds');
  if (chart)
    writeChart(part.findRelated(chart.getPrefixedAttribute('id'))?.readXml().getChild('chart'), writer);
  for (const point of (diagram &&
    part.findRelated(diagram.getPrefixedAttribute('dm'))?.readXml().findAll('pt')) ??
    []) {
    const text = readShapeText(point);
    if (text) writer.appendListItem(createElement('li', {}, [text]), 0);
  }
}

export function readShapeLines(shape: XmlElement): string[] {
  const readRun = (run: XmlElement) => (run.name === 'br' ? ' ' : (run.getChild('t')?.text ?? ''));
  return shape.findAll('p').map((line) => line.getChildren().map(readRun).join(''));
}

function readShapeText(shape: XmlElement | undefined): string {
  return shape ? readShapeLines(shape).join(' ').trim() : '';
}

function writeChart(chart: XmlElement | undefined, writer: BlockWriter): void {
  const title = readShapeText(chart?.getChild('title'));
  if (title) writer.appendBlock(createElement('p', {}, [title]));
  const series = chart?.findAll('ser') ?? [];
  const labels = readDataPoints(series[0]?.getChild('cat') ?? series[0]?.getChild('xVal'));
  const columns = series.map((entry) => readDataPoints(entry.getChild('val') ?? entry.getChild('yVal')));
  const indexes = [...new Set(columns.flatMap((points) => [...points.keys()]))].sort((a, b) => a - b);
  if (indexes.length === 0) return;
  assertMaxCells(indexes.length * columns.length);
  const names = ['', ...series.map((entry) => entry.getChild('tx')?.findAll('v')[0]?.text ?? '')];
  const rows = [
    names,
    ...indexes.map((index) => [labels, ...columns].map((points) => points.get(index) ?? '')),
  ];
  writer.appendBlock(
    createTable(
      rows.map((row, rowIndex) => row.map((text) => appendLines(createCell(rowIndex === 0), text))),
    ),
  );
}

/** Values are stored with 17 significant digits, so 4.4 is read as 4.4000000000000004 and needs rounding. */
function readDataPoints(values: XmlElement | undefined): Map<number, string> {
  const roundValue = (text: string) =>
    /^-?\d+\.\d{12,}$/.test(text) ? formatGeneralNumber(Number(text)) : text;
  const points = (values?.findAll('lvl')[0] ?? values)?.findAll('pt') ?? [];
  return new Map(points.map((point) => [point.getUnsignedInt('idx') ?? 0, roundValue(point.text.trim())]));
}
