import type { Element } from '../../../core/html/tree.js';
import { createElement } from '../../../core/html/tree.js';
import type { XmlElement } from '../../xml/xml.js';
import { writeGraphic } from '../office/graphic.js';
import { convertOfficeMath } from '../office/math.js';
import type { PackagePart } from '../office/part.js';
import { BlockWriter } from '../write/blocks.js';
import { isEmptyBlock } from '../write/paragraphs.js';
import { appendElement, appendImage, appendRun, getOrAppendLink, isMonospacedFont } from '../write/runs.js';
import { createCell, createTable } from '../write/table.js';

/** Placeholders that repeat on every slide. */
const BOILERPLATE_PLACEHOLDERS = new Set(['dt', 'ftr', 'hdr', 'sldNum', 'sldImg']);
const BULLET_ELEMENTS = new Set(['buNone', 'buChar', 'buBlip', 'buAutoNum']);

export const getPlaceholder = (shape: XmlElement) => shape.getChildren()[0]?.getChild('nvPr')?.getChild('ph');

/** Returns `undefined` if the shape is not a placeholder. */
export function getPlaceholderType(shape: XmlElement): string | undefined {
  const placeholder = getPlaceholder(shape);
  return placeholder && (placeholder.getAttribute('type') ?? 'body');
}

/** Returns the visible shapes of a slide, with groups flattened, in screen reader order. */
export function listShapes(group: XmlElement): XmlElement[] {
  return group.getChildren().flatMap((node) => {
    if (node.name === 'Fallback' || node.getChildren()[0]?.getChild('cNvPr')?.isTrue('hidden')) return [];
    if (!['sp', 'pic', 'graphicFrame'].includes(node.name)) return listShapes(node);
    return BOILERPLATE_PLACEHOLDERS.has(getPlaceholderType(node) ?? '') ? [] : node;
  });
}

/**
 * `inheritedStyles` are the list styles of the layout and the master, which determine whether a paragraph has
 * a bullet.
 */
export function writeShape(
  shape: XmlElement,
  part: PackagePart,
  parent: Element,
  inheritedStyles: readonly (XmlElement | undefined)[] = [],
): void {
  const writer = new BlockWriter(parent);
  const text = shape.getChild('txBody');
  const graphic = shape.getChild('graphic')?.getChild('graphicData');
  const table = graphic?.getChild('tbl');
  if (text) writeTextBody(text, part, writer, [text.getChild('lstStyle'), ...inheritedStyles]);
  else if (table) writer.appendBlock(convertSlideTable(table, part));
  else if (graphic) writeGraphic(graphic, part, writer);
  else
    appendImage(
      parent,
      shape.findAll('cNvPr')[0]?.getAttribute('descr'),
      part.getExternalUrl(shape.findAll('blip')[0]?.getPrefixedAttribute('link')),
    );
}

function writeTextBody(
  text: XmlElement,
  part: PackagePart,
  writer: BlockWriter,
  styles: readonly (XmlElement | undefined)[],
): void {
  const counters = new Map<number, number>();
  for (const paragraph of text.getChildren('p')) {
    const level = paragraph.getChild('pPr')?.getUnsignedInt('lvl') ?? 0;
    const bullet = [
      paragraph.getChild('pPr'),
      ...styles.map((style) => style?.getChild(`lvl${level + 1}pPr`)),
    ]
      .flatMap((properties) => properties?.getChildren() ?? [])
      .find(({ name }) => BULLET_ELEMENTS.has(name));
    const block = createElement(bullet && bullet.name !== 'buNone' ? 'li' : 'p');
    appendParagraphRuns(paragraph, part, block);
    if (isEmptyBlock(block)) continue;
    const isNumbered = bullet?.name === 'buAutoNum';
    const number = isNumbered ? (counters.get(level) ?? bullet.getUnsignedInt('startAt') ?? 1) : undefined;
    for (const otherLevel of counters.keys()) if (otherLevel >= level) counters.delete(otherLevel);
    if (number !== undefined) counters.set(level, number + 1);
    if (block.tag === 'li') writer.appendListItem(block, level, number);
    else writer.appendBlock(block);
  }
}

export function appendParagraphRuns(paragraph: XmlElement, part: PackagePart, parent: Element): void {
  for (const run of paragraph.getChildren()) {
    if (run.name === 'br') appendElement(parent, 'br');
    for (const math of run.findAll('oMath')) parent.append(convertOfficeMath(math));
    const properties = run.getChild('rPr');
    const baseline = Number.parseInt(properties?.getAttribute('baseline') ?? '', 10);
    const url = part.getExternalUrl(properties?.getChild('hlinkClick')?.getPrefixedAttribute('id'));
    appendRun(getOrAppendLink(parent, url), run.getChild('t')?.text ?? '', {
      strong: properties?.isTrue('b'),
      em: properties?.isTrue('i'),
      s: /^(?:sng|dbl)/.test(properties?.getAttribute('strike') ?? ''),
      sup: baseline > 0,
      sub: baseline < 0,
      code: isMonospacedFont(properties?.getChild('latin')?.getAttribute('typeface') ?? ''),
    });
  }
}

function convertSlideTable(table: XmlElement, part: PackagePart): Element {
  const hasHeader = table.getChild('tblPr')?.isTrue('firstRow') === true;
  const convertCells = (row: XmlElement, rowIndex: number) =>
    row
      .getChildren('tc')
      .filter((source) => !source.isTrue('hMerge') && !source.isTrue('vMerge'))
      .map((source) => {
        const cell = createCell(
          hasHeader && rowIndex === 0,
          source.getUnsignedInt('gridSpan'),
          source.getUnsignedInt('rowSpan'),
        );
        if (source.getChild('txBody')) writeShape(source, part, cell);
        return cell;
      });
  return createTable(table.getChildren('tr').map(convertCells));
}
