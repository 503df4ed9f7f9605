import type { Element } from '../../../core/html/tree.js';
import { createElement } from '../../../core/html/tree.js';
import type { ZipArchive } from '../../archives/zip.js';
import { resolvePartPath } from '../../archives/zip.js';
import type { XmlElement } from '../../xml/xml.js';
import { BlockWriter } from '../write/blocks.js';
import { FootnoteWriter } from '../write/notes.js';
import { writeParagraph } from '../write/paragraphs.js';
import type { TextStyle } from '../write/runs.js';
import { appendElement, appendImage, appendRun, getOrAppendLink } from '../write/runs.js';
import { assertMaxCells, createCell, createTable } from '../write/table.js';
import type { OdtStyles } from './styles.js';

/** Tracked changes, comments, forms, shape descriptions, embedded data and ruby annotations. */
const SKIPPED_ELEMENTS = new Set([
  'tracked-changes',
  'annotation',
  'forms',
  'desc',
  'binary-data',
  'ruby-text',
]);
/** Exceeds both the indentation of a line of code and the column count of a text table. */
const MAX_REPEAT_COUNT = 100;

const getRepeatCount = (node: XmlElement, attribute: string) =>
  Math.min(node.getUnsignedInt(attribute) ?? 1, MAX_REPEAT_COUNT);

/** Converts the body of an OpenDocument text. */
export class OdtBodyConverter {
  readonly notes = new FootnoteWriter();
  private readonly archive: ZipArchive;
  private readonly styles: OdtStyles;
  /** The next number for each list style, used by a list that continues a previous one. */
  private readonly nextNumbers = new Map<string | undefined, number>();
  private cellCount = 0;

  constructor(archive: ZipArchive, styles: OdtStyles) {
    this.archive = archive;
    this.styles = styles;
  }

  convertBlocks(container: XmlElement, writer: BlockWriter, listStyle?: string, level = 0): void {
    for (const node of container.getChildren()) {
      if (node.name === 'p' || node.name === 'h') this.convertParagraph(node, writer);
      else if (node.name === 'list')
        this.convertList(node, writer, node.getAttribute('style-name') ?? listStyle, level + 1);
      else if (node.name === 'table') writer.appendBlock(createTable(this.convertRows(node, false)));
      else if (!SKIPPED_ELEMENTS.has(node.name)) this.convertBlocks(node, writer);
    }
  }

  private convertParagraph(source: XmlElement, writer: BlockWriter): void {
    const paragraph = createElement('p');
    const floats: XmlElement[] = [];
    const role = this.styles.getRole(source);
    const style = this.styles.getTextStyle(source);
    if (style) this.convertInlines(source, paragraph, role ? {} : style, floats);
    writeParagraph(paragraph, role, writer);
    for (const float of floats) this.convertBlocks(float, writer);
  }

  private convertList(list: XmlElement, writer: BlockWriter, style: string | undefined, level: number): void {
    const isContinued =
      level === 1 && (list.isTrue('continue-numbering') || list.getAttribute('continue-list'));
    let number = (isContinued && this.nextNumbers.get(style)) || this.styles.getStartNumber(style, level);
    for (const item of list.getChildren()) {
      const first = item.getChildren().find(({ name }) => name !== 'soft-page-break');
      // Numbered headings are wrapped in lists, as is a nested level that has no parent item.
      if (first?.name !== 'p' || item.name === 'list-header') {
        this.convertBlocks(item, writer, style, level);
        continue;
      }
      if (number !== undefined) number = item.getUnsignedInt('start-value') ?? number;
      const element = createElement('li');
      this.convertBlocks(item, new BlockWriter(element), style, level);
      if (element.firstChild) writer.appendListItem(element, level, number);
      if (number !== undefined) number++;
    }
    if (level === 1 && number !== undefined) this.nextNumbers.set(style, number);
  }

  private convertRows(group: XmlElement, isHeader: boolean): Element[][] {
    return group.getChildren().flatMap((row) => {
      if (row.name !== 'table-row') return this.convertRows(row, row.name === 'table-header-rows');
      return [row.getChildren('table-cell').flatMap((source) => this.convertCell(source, isHeader))];
    });
  }

  private convertCell(source: XmlElement, inHeader: boolean): Element[] {
    const isHeader = inHeader || source.getChild('p')?.getAttribute('style-name') === 'Table_20_Heading';
    const length = getRepeatCount(source, 'number-columns-repeated');
    const text = length > 1 ? source.text : '';
    this.archive.countBytes(text.length * length);
    this.cellCount += length;
    assertMaxCells(this.cellCount);
    return Array.from({ length }, (_, index) => {
      const cell = createCell(
        isHeader,
        source.getUnsignedInt('number-columns-spanned'),
        source.getUnsignedInt('number-rows-spanned'),
      );
      if (index === 0) this.convertBlocks(source, new BlockWriter(cell));
      else appendRun(cell, text, {});
      return cell;
    });
  }

  /** Collects text boxes in `floats`, to be written after their anchor paragraph. */
  private convertInlines(
    container: XmlElement,
    parent: Element,
    style: TextStyle,
    floats: XmlElement[],
  ): void {
    for (const node of container.nodes) {
      if (typeof node === 'string') appendRun(parent, node.replace(/[ \t\r\n]+/g, ' '), style);
      else if (node.name === 's') appendRun(parent, ' '.repeat(getRepeatCount(node, 'c')), style);
      else if (node.name === 'tab') appendRun(parent, '\t', style);
      else if (node.name === 'line-break') appendElement(parent, 'br');
      else if (node.name === 'a')
        this.convertInlines(node, getOrAppendLink(parent, node.getAttribute('href')), style, floats);
      else if (node.name === 'note') this.convertBlocks(node, new BlockWriter(this.notes.addNote(parent)));
      else if (node.name === 'frame') this.convertFrame(node, parent, floats);
      else if (node.getChild('p')) {
        if (!SKIPPED_ELEMENTS.has(node.name)) floats.push(node);
      } else if (!SKIPPED_ELEMENTS.has(node.name)) {
        const innerStyle = node.name === 'span' ? this.styles.getTextStyle(node, style) : style;
        if (innerStyle) this.convertInlines(node, parent, innerStyle, floats);
      }
    }
  }

  private convertFrame(frame: XmlElement, parent: Element, floats: XmlElement[]): void {
    const object = frame.getChild('object')?.getAttribute('href');
    const embedded = object
      ? this.archive.readOptionalXml(resolvePartPath(`${object}/content.xml`, ''))
      : undefined;
    const description = (frame.getChild('desc') ?? frame.getChild('title'))?.text;
    if (embedded?.name === 'math') parent.append(copyMathml(embedded));
    else if (frame.getChild('text-box')) floats.push(frame);
    else appendImage(parent, description, frame.getChild('image')?.getAttribute('href'));
  }
}

/** A formula is stored as MathML. Its annotation, the source in LibreOffice's notation, is dropped. */
function copyMathml(node: XmlElement): Element {
  const children = node.nodes.filter(
    (child) => typeof child === 'string' || /^(?:m[a-z]+|semantics|none)$/.test(child.name),
  );
  return createElement(
    node.name,
    {},
    children.map((child) => (typeof child === 'string' ? child : copyMathml(child))),
  );
}
