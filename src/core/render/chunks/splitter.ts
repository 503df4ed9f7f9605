import type { Block, Content, DefinitionEntry, Footnote, Inline, ListBlock, TableBlock } from '../content.js';
import type { Leaf } from '../leaves.js';
import { hasRedundantTitle } from '../markdown/blocks.js';
import { expandCellSpans } from '../rows.js';
import { groupDefinitions, toTermsBlock } from '../sections.js';
import { toPlainText } from '../text.js';
import { joinWords, splitIntoSentences } from './sentences.js';

/** Builds a chunk's content from consecutive `parts`. `index` is the index of the first one. */
type ContentWrapper<Part> = (parts: Part[], index: number) => Content;

const wrapBlocks: ContentWrapper<Block> = (blocks) => ({ blocks, footnotes: [] });

/** The content of one chunk, without overlap. */
export interface Piece {
  content: Content;
  /** The oversized leaf that the piece holds a part of. */
  splitLeaf: Leaf | undefined;
  /** The oversized definitions that the piece holds a part of, outermost first. */
  terms: readonly DefinitionEntry[];
}

/** Splits content into chunks that satisfy `fits`, at the coarsest boundary possible. */
export class ChunkSplitter {
  private readonly fits: (chunk: Content) => boolean;
  private readonly emit: (piece: Piece) => void;
  /** Headings to prepend to the next chunk. */
  private pendingHeadings: Block[] = [];
  private splitLeaf: Leaf | undefined = undefined;
  private terms: readonly DefinitionEntry[] = [];

  constructor(fits: (chunk: Content) => boolean, emit: (piece: Piece) => void) {
    this.fits = fits;
    this.emit = emit;
  }

  splitSection(headings: Block[], body: Block[]): void {
    this.pendingHeadings = headings;
    this.splitBlocks(body, wrapBlocks);
    this.flushHeadings();
  }

  splitFootnotes(notes: readonly Footnote[]): void {
    this.packParts(
      notes,
      (footnotes) => ({ blocks: [], footnotes }),
      (note) => this.splitBlocks(note.blocks, (blocks) => ({ blocks: [], footnotes: [{ ...note, blocks }] })),
    );
  }

  /**
   * Emits the longest sequences of `parts` that fit. An oversized part is passed to `splitPart`, if given.
   */
  private packParts<Part>(
    parts: readonly Part[],
    wrap: ContentWrapper<Part>,
    splitPart?: (part: Part, index: number) => void,
  ): void {
    for (let start = 0, count = 0; start < parts.length;) {
      const buildChunk = (length: number): Content => {
        const { blocks, footnotes } = wrap(parts.slice(start, start + length), start);
        return { blocks: this.pendingHeadings.concat(blocks), footnotes };
      };
      count = findMaxCount(parts.length - start, count || 1, (length) => this.fits(buildChunk(length)));
      if (
        count === 0 &&
        this.pendingHeadings.length > 0 &&
        (!splitPart || this.fits(wrap([parts[start]], start)))
      )
        this.flushHeadings();
      else if (count === 0 && splitPart) splitPart(parts[start], start++);
      else {
        this.emit({ content: buildChunk(count || 1), splitLeaf: this.splitLeaf, terms: this.terms });
        this.pendingHeadings = [];
        start += count || 1;
      }
    }
  }

  private flushHeadings(): void {
    const { pendingHeadings, splitLeaf } = this;
    this.pendingHeadings = [];
    this.splitLeaf = undefined;
    this.splitBlocks(pendingHeadings, wrapBlocks);
    this.splitLeaf = splitLeaf;
  }

  private splitBlocks(blocks: readonly Block[], wrap: ContentWrapper<Block>): void {
    // The enclosing markup is dropped if it leaves no space for text.
    const effectiveWrap = this.fits(wrap([{ type: 'paragraph', content: ['word'] }], 0)) ? wrap : wrapBlocks;
    this.packParts(blocks, effectiveWrap, (block) =>
      this.splitBlock(block, (part) => effectiveWrap([part], 0)),
    );
  }

  private splitBlock(block: Block, wrap: (block: Block) => Content): void {
    switch (block.type) {
      case 'quote':
        this.splitBlocks(block.blocks, (blocks) => wrap({ ...block, blocks }));
        break;
      case 'callout': {
        // A title such as "Note" must not end a chunk.
        const titleCount = hasRedundantTitle(block) ? 1 : 0;
        this.pendingHeadings = this.pendingHeadings.concat(block.blocks.slice(0, titleCount));
        this.splitBlocks(block.blocks.slice(titleCount), (blocks) => wrap({ ...block, blocks }));
        break;
      }
      case 'figure':
        this.splitBlocks(block.blocks.concat(block.caption), wrapBlocks);
        break;
      case 'definitions':
        this.packParts(
          groupDefinitions(block.entries),
          (groups) => wrap({ ...block, entries: groups.flat() }),
          (entries) => this.splitDefinition(entries),
        );
        break;
      case 'list':
        this.splitList(block, wrap);
        break;
      default:
        this.withinLeaf(block, () => this.splitLeafBlock(block, wrap));
    }
  }

  /** `entries` are one or more terms and their common definition. */
  private splitDefinition(entries: readonly DefinitionEntry[]): void {
    const { blocks } = entries[entries.length - 1];
    if (blocks.length === 0) {
      this.packParts(
        entries,
        (part) => wrapBlocks([toTermsBlock(part)], 0),
        ({ term }) => this.withinLeaf(term, () => this.splitBlocks(withCaption(term, []), wrapBlocks)),
      );
      return;
    }
    const { terms } = this;
    this.terms = [...terms, entries.find(({ anchors }) => anchors) ?? entries[0]];
    this.pendingHeadings = [...this.pendingHeadings, toTermsBlock(entries)];
    this.splitBlocks(blocks, wrapBlocks);
    this.terms = terms;
  }

  /** The blocks in a table's cells are not leaves, so the outermost leaf stays current. */
  private withinLeaf(leaf: Leaf, split: () => void): void {
    const outerLeaf = this.splitLeaf;
    this.splitLeaf ??= leaf;
    split();
    this.splitLeaf = outerLeaf;
  }

  private splitLeafBlock(block: Block, wrap: (block: Block) => Content): void {
    switch (block.type) {
      case 'paragraph':
      case 'heading':
        if (block.verbatim)
          this.splitVerbatim(block.verbatim.source ?? toPlainText(block.content), block.verbatim.separator);
        else this.splitInlines(block.content, (content) => wrap({ ...block, content }));
        break;
      case 'table':
        this.splitTable(block, wrap);
        break;
      case 'codeBlock':
        this.splitLines(block.text, (text) => wrap({ ...block, text }));
        break;
      case 'mathBlock':
        this.splitLines(block.tex, (tex) => wrap({ ...block, tex }));
        break;
      default:
        this.packParts([block], () => wrap(block));
    }
  }

  private splitList(list: ListBlock, wrap: (block: Block) => Content): void {
    const wrapItems: ContentWrapper<ListBlock['items'][number]> = (items, index) =>
      wrap(list.start === undefined ? { ...list, items } : { ...list, items, start: list.start + index });
    this.packParts(list.items, wrapItems, (item, index) =>
      this.splitBlocks(item.blocks, (blocks) => wrapItems([{ ...item, blocks }], index)),
    );
  }

  /** Each chunk of a table repeats the header rows, if they fit together with a row. */
  private splitTable(table: TableBlock, wrap: (block: Block) => Content): void {
    const rows = expandCellSpans(table);
    const header = rows.splice(0, Math.min(table.headerRows, rows.length - 1));
    const wrapWithHeader: ContentWrapper<TableBlock['rows'][number]> = (part, index) =>
      wrap({ ...table, caption: index === 0 ? table.caption : [], rows: header.concat(part) });
    const splitRow = (row: TableBlock['rows'][number]) =>
      this.packParts(
        [row],
        (part) => wrap({ ...table, caption: [], headerRows: 0, rows: part }),
        () =>
          this.splitBlocks(
            row.flatMap((cell) => cell.blocks),
            wrapBlocks,
          ),
      );
    if (this.fits(wrapWithHeader([rows[0]], 0))) this.packParts(rows, wrapWithHeader, splitRow);
    else {
      this.splitBlocks(withCaption(table.caption, []), wrapBlocks);
      this.packParts(
        header.concat(rows),
        (part) => wrap({ ...table, caption: [], headerRows: 0, rows: part }),
        splitRow,
      );
    }
  }

  private splitLines(text: string, wrap: (text: string) => Content): void {
    this.packParts(
      text.split('\n'),
      (lines) => wrap(lines.join('\n')),
      (line) => this.splitCharacters(line, wrap),
    );
  }

  private splitVerbatim(text: string, firstSeparator: string): void {
    const wrap = (content: Inline[], separator: string) =>
      wrapBlocks([{ type: 'paragraph', content, verbatim: { separator } }], 0);
    const getSeparator = (index: number) => (index === 0 ? firstSeparator : '\n');
    this.packParts(
      text.split('\n'),
      (lines, index) => wrap([lines.join('\n')], getSeparator(index)),
      (line, index) => {
        // The indentation goes with the separator, as words are trimmed.
        const indentation = line.slice(0, line.length - line.trimStart().length);
        this.splitInlines([line.trim()], (content) => wrap(content, getSeparator(index) + indentation));
      },
    );
  }

  private splitCharacters(text: string, wrap: (text: string) => Content): void {
    this.packParts(Array.from(text), (characters) => wrap(characters.join('')));
  }

  /** Splits between sentences, then between words. An oversized span loses its style. */
  private splitInlines(content: readonly Inline[], wrap: (content: Inline[]) => Content): void {
    const wrapWords = (parts: readonly Inline[]) => wrap(joinWords(parts));
    const splitWord = (word: Inline) => {
      if (typeof word === 'string') this.splitCharacters(word.trim(), (text) => wrap([text]));
      else if ('content' in word) this.splitInlines(word.content, wrap);
      else if (word.type === 'code') this.splitCharacters(word.text, (text) => wrap([{ ...word, text }]));
      else this.packParts([word], wrapWords);
    };
    this.packParts(
      splitIntoSentences(content),
      (sentences) => wrapWords(sentences.flat()),
      (sentence) => this.packParts(sentence, wrapWords, splitWord),
    );
  }
}

/**
 * Returns the largest count up to `limit` that satisfies `predicate`. An exponential search from
 * `initialCount` keeps the cost dependent on the result rather than on `limit`.
 */
export function findMaxCount(
  limit: number,
  initialCount: number,
  predicate: (count: number) => boolean,
): number {
  let low = 0;
  let high = limit + 1;
  for (let count = Math.min(initialCount, limit), step = 1; high - low > 1; step *= 2) {
    if (predicate(count)) [low, count] = [count, count + step];
    else [high, count] = [count, count - step];
    if (count <= low || count >= high) count = (low + high) >> 1;
  }
  return low;
}

function withCaption(caption: Inline[], blocks: Block[]): Block[] {
  return caption.length > 0 ? [{ type: 'paragraph', content: caption }, ...blocks] : blocks;
}
