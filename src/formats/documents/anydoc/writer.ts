import type * as anydoc from '@firecrawl/anydoc-wasm';
import type { Element } from '../../../core/html/tree.js';
import { createElement } from '../../../core/html/tree.js';
import { replaceSymbolCharacters } from '../symbol-fonts.js';
import { FootnoteWriter } from '../write/notes.js';
import { appendElement, appendImage, appendRun, getOrAppendLink } from '../write/runs.js';
import type { SheetCell } from '../write/sheet.js';
import { writeSheet } from '../write/sheet.js';
import { assertMaxCells, createCell, createTable } from '../write/table.js';

/** Writes anydoc's document model as HTML nodes. */
export class AnydocWriter {
  readonly #blocks: readonly anydoc.Block[];
  readonly #unwrittenNotes: Map<string | undefined, anydoc.Note>;
  readonly #footnotes = new FootnoteWriter();

  constructor({ blocks, notes }: anydoc.Document) {
    this.#blocks = blocks;
    this.#unwrittenNotes = new Map(notes.map((note) => [note.id, note]));
  }

  writeDocument(body: Element): void {
    this.#writeBlocks(this.#blocks, body);
    this.#footnotes.appendTo(body);
  }

  /** Writes a section for each sheet, as for XLSX. A heading holds a sheet's name. */
  writeSheets(body: Element): void {
    let section: Element | undefined;
    let cellCount = 0;
    for (const block of this.#blocks) {
      if (!section || block.kind === 'heading') section = appendElement(body, 'section', { class: 'sheet' });
      if (block.table) cellCount = writeSheet(toSheetRows(block.table), section, cellCount);
      else this.#writeBlocks([block], section);
    }
  }

  #writeBlocks(blocks: readonly anydoc.Block[], parent: Element): Element {
    for (const block of blocks) parent.append(this.#convertBlock(block));
    return parent;
  }

  #convertBlock({
    kind,
    level = 1,
    content = [],
    blocks = [],
    list,
    table,
    text = '',
  }: anydoc.Block): Element {
    if (list) return this.#convertList(list);
    if (table) return this.#convertTable(table);
    if (kind === 'blockQuote') return this.#writeBlocks(blocks, createElement('blockquote'));
    if (kind === 'codeBlock') return createElement('pre', {}, [text]);
    if (kind === 'math') return createElement('script', { type: 'math/tex; mode=display' }, [text]);
    if (kind === 'rule') return createElement('hr');
    return this.#writeInlines(content, createElement(kind === 'heading' ? `h${level}` : 'p'));
  }

  #convertList({ marker, start, items }: anydoc.List): Element {
    // A composite label such as "2.1" cannot be an HTML list marker, so its item is a plain block.
    const hasLabels = items.some(({ markerLabel }) => markerLabel);
    const tag = hasLabels ? 'div' : marker === 'bullet' ? 'ul' : 'ol';
    const list = createElement(tag, tag === 'ol' && start !== 1 ? { start: String(start) } : {});
    for (const { blocks, markerLabel } of items) {
      const item = this.#writeBlocks(blocks, appendElement(list, hasLabels ? 'div' : 'li'));
      const first = item.firstChild?.type === 'element' ? item.firstChild : item;
      if (markerLabel) first.insert(createElement('span', {}, [`${markerLabel} `]), first.firstChild);
    }
    return list;
  }

  #convertTable({ grid, headerRows }: anydoc.Table): Element {
    assertMaxCells(grid.length * (grid[0]?.length ?? 0));
    const convertCell = ({ blocks, colSpan, rowSpan }: anydoc.Cell, rowIndex: number) => {
      // Presentation programs store the paragraph of a cell as a list of one item.
      const items = blocks.length === 1 ? blocks[0].list?.items : undefined;
      const cell = createCell(rowIndex < Math.max(headerRows, 1), colSpan, rowSpan);
      return this.#writeBlocks(items?.length === 1 ? items[0].blocks : blocks, cell);
    };
    return createTable(
      grid.map((row, index) => row.flatMap(({ cell }) => (cell ? convertCell(cell, index) : []))),
    );
  }

  #writeInlines(inlines: readonly anydoc.Inline[], parent: Element): Element {
    for (const { kind, text = '', style, content = [], target, alt, source, noteId, checked } of inlines) {
      if (kind === 'text') {
        const { bold: strong, italic: em, strike: s, code } = style ?? {};
        appendRun(parent, replaceSymbolCharacters(text), { strong, em, s, code });
      } else if (kind === 'link')
        this.#writeInlines(
          content,
          getOrAppendLink(parent, target?.kind === 'anchor' ? undefined : target?.value),
        );
      else if (kind === 'image') appendImage(parent, alt, source?.url);
      else if (kind === 'noteRef') this.#writeNote(noteId, parent);
      else if (kind === 'lineBreak') appendElement(parent, 'br');
      else if (kind === 'math') parent.append(createElement('script', { type: 'math/tex' }, [text]));
      else if (kind === 'checkbox')
        appendElement(parent, 'input', { type: 'checkbox', ...(checked && { checked: '' }) });
    }
    return parent;
  }

  /** Each note is written once, so one that refers to itself does not recurse. */
  #writeNote(id: string | undefined, parent: Element): void {
    const note = this.#unwrittenNotes.get(id);
    this.#unwrittenNotes.delete(id);
    if (note) this.#writeBlocks(note.blocks, this.#footnotes.addNote(parent));
  }
}

function toSheetRows({ grid }: anydoc.Table): SheetCell[][] {
  const toCells = (slots: readonly anydoc.CellSlot[], row: number) =>
    slots.flatMap(({ cell }, column) => {
      const text = cell ? readBlockText(cell.blocks).trim() : '';
      if (!cell || !text) return [];
      return { row, column, text, end: { row: row + cell.rowSpan - 1, column: column + cell.colSpan - 1 } };
    });
  return grid.map(toCells).filter((cells) => cells.length > 0);
}

export function readBlockText(blocks: readonly anydoc.Block[]): string {
  const readInlineText = ({ kind, text, content = [] }: anydoc.Inline): string =>
    kind === 'lineBreak' ? '\n' : (text ?? content.map(readInlineText).join(''));
  return blocks
    .map(({ text, content, blocks = [], list }) => {
      const children = list?.items.flatMap((item) => item.blocks) ?? blocks;
      return text ?? content?.map(readInlineText).join('') ?? readBlockText(children);
    })
    .join('\n');
}
