import type { Element } from '../../../core/html/tree.js';
import { createElement, Text } from '../../../core/html/tree.js';
import type { XmlElement } from '../../xml/xml.js';
import { writeGraphic } from '../office/graphic.js';
import { convertOfficeMath } from '../office/math.js';
import type { PackagePart } from '../office/part.js';
import { replaceSymbolCharacters } from '../symbol-fonts.js';
import { BlockWriter } from '../write/blocks.js';
import { isEmptyBlock, writeParagraph } from '../write/paragraphs.js';
import { appendElement, appendImage, appendRun, getOrAppendLink } from '../write/runs.js';
import type { Numbering } from './numbering.js';
import type { DocxStyles } from './styles.js';
import { convertDocxTable } from './table.js';

export interface DocxContext {
  styles: DocxStyles;
  numbering: Numbering;
  /** Adds the note that a `w:footnoteReference` or `w:endnoteReference` refers to. */
  addNote(reference: XmlElement, parent: Element): void;
  /** The reason why some content was omitted, if any. */
  partialReason?: string;
}

/** Tracked deletions, property elements, and the fallback copy of a drawing for older applications. */
const SKIPPED_ELEMENTS = new Set(['del', 'moveFrom', 'Fallback', 'pPr', 'sdtPr']);
/** Applications that export to Word may embed HTML or another document, which only Word converts. */
const ALT_CHUNK_REASON = 'contains an embedded file whose text is omitted: open it in Word and save it again';
const SPECIAL_CHARACTERS = new Map([
  ['tab', '\t'],
  ['ptab', '\t'],
  ['noBreakHyphen', '-'],
]);

/** Converts a story, which is Word's term for a sequence of paragraphs and tables: the body or a note. */
export class StoryConverter {
  private readonly part: PackagePart;
  private readonly context: DocxContext;
  /**
   * The stack of open fields. Each has an instruction, such as `HYPERLINK "…"`, followed by its display text.
   */
  private fields: { instruction: string; url?: string | undefined }[] = [];
  /** Text boxes and charts, which are written after their anchor paragraph. */
  private floats: XmlElement[] = [];

  constructor(part: PackagePart, context: DocxContext) {
    this.part = part;
    this.context = context;
  }

  write(container: XmlElement, parent: Element): void {
    this.convertBlocks(container, new BlockWriter(parent));
  }

  private convertBlocks(container: XmlElement, writer: BlockWriter): void {
    for (const node of container.getChildren()) {
      if (node.name === 'p') this.convertParagraph(node, writer);
      else if (node.name === 'tbl')
        writer.appendBlock(convertDocxTable(node, (source, cell) => this.write(source, cell)));
      else if (node.name === 'altChunk') this.context.partialReason = ALT_CHUNK_REASON;
      else if (!SKIPPED_ELEMENTS.has(node.name)) this.convertBlocks(node, writer);
    }
  }

  private convertParagraph(source: XmlElement, writer: BlockWriter): void {
    const { styles, numbering } = this.context;
    const properties = source.getChild('pPr');
    const paragraph = createElement('p');
    this.convertInlines(source, paragraph);
    const role = styles.getRole(properties);
    const { id, level } = styles.getListLevel(properties);
    const isDeleted = properties?.getChild('rPr')?.getChild('del') && isEmptyBlock(paragraph);
    const nextMarker = isDeleted ? undefined : numbering.nextMarker(id, level);
    const marker = nextMarker && !isEmptyBlock(paragraph) ? nextMarker : undefined;
    const isListItem = marker?.isPlain && typeof role !== 'number';
    if (isListItem) writer.appendListItem(createElement('li', {}, paragraph.children), level, marker.number);
    else {
      if (marker?.label) paragraph.insert(new Text(`${marker.label} `), paragraph.firstChild);
      writeParagraph(paragraph, role, writer);
    }
    for (const float of this.floats.splice(0)) {
      if (float.name === 'graphicData') writeGraphic(float, this.part, writer);
      else this.convertBlocks(float, writer);
    }
    this.fields = [];
  }

  private convertInlines(container: XmlElement, parent: Element): void {
    for (const node of container.getChildren()) {
      if (node.name === 'r') this.convertRun(node, parent);
      else if (node.name === 'hyperlink')
        this.convertInlines(node, getOrAppendLink(parent, this.getLinkTarget(node)));
      else if (node.name === 'fldSimple')
        this.convertInlines(node, getOrAppendLink(parent, parseHyperlinkField(node.getAttribute('instr'))));
      else if (node.name === 'oMath') parent.append(convertOfficeMath(node, container.name === 'oMathPara'));
      else if (!SKIPPED_ELEMENTS.has(node.name)) this.convertInlines(node, parent);
    }
  }

  private getLinkTarget(link: XmlElement): string | undefined {
    const url = this.part.getExternalUrl(link.getPrefixedAttribute('id'));
    const anchor = link.getAttribute('anchor');
    return url && anchor ? `${url}#${anchor}` : url;
  }

  private convertRun(run: XmlElement, parent: Element): void {
    const properties = run.getChild('rPr');
    const style = this.context.styles.getTextStyle(properties);
    const font = this.context.styles.getFont(properties);
    for (const node of run.getChildren()) {
      const { name } = node;
      const text = readRunText(node, font);
      if (name === 'fldChar' || name === 'instrText') this.updateField(node);
      else if (!style || name === 'rPr') continue;
      else if (text !== undefined) appendRun(getOrAppendLink(parent, this.fields.at(-1)?.url), text, style);
      else if (name === 'br' || name === 'cr') appendElement(parent, 'br');
      else if (name === 'footnoteReference' || name === 'endnoteReference')
        this.context.addNote(node, parent);
      else this.convertDrawing(node, parent);
    }
  }

  private updateField(node: XmlElement): void {
    const charType = node.getAttribute('fldCharType');
    const field = this.fields.at(-1);
    if (charType === 'begin') this.fields.push({ instruction: '' });
    else if (charType === 'end') this.fields.pop();
    else if (field && !charType) field.instruction += node.text;
    else if (field) [field.url, field.instruction] = [parseHyperlinkField(field.instruction), ''];
  }

  private convertDrawing(node: XmlElement, parent: Element): void {
    if (
      node.name === 'txbxContent' ||
      (node.name === 'graphicData' && (node.getChild('chart') ?? node.getChild('relIds')))
    )
      this.floats.push(node);
    else if (node.name === 'rubyBase') this.convertInlines(node, parent);
    else if (!SKIPPED_ELEMENTS.has(node.name)) {
      const picture = node.getChild('docPr');
      if (picture)
        appendImage(
          parent,
          picture.getAttribute('descr'),
          this.part.getExternalUrl(node.findAll('blip')[0]?.getPrefixedAttribute('link')),
        );
      for (const child of node.getChildren()) this.convertDrawing(child, parent);
    }
  }
}

function readRunText(node: XmlElement, font: string): string | undefined {
  if (node.name === 't') return replaceSymbolCharacters(node.text, font);
  if (node.name !== 'sym') return SPECIAL_CHARACTERS.get(node.name);
  const code = Number.parseInt(node.getAttribute('char') ?? '', 16);
  return code ? replaceSymbolCharacters(String.fromCharCode(code), node.getAttribute('font') ?? font) : '';
}

function parseHyperlinkField(instruction = ''): string | undefined {
  return /^\s*HYPERLINK\s+"([^"]+)"/.exec(instruction)?.[1];
}
