import type { Block, Content, Inline, TableBlock } from './content.js';
import { flattenToInlines } from './inlines.js';
import type { LeafListener } from './leaves.js';
import { reportLeaf } from './leaves.js';

/** Writes the visible text only, with no link targets, alt text or markup. */
export function writeText({ blocks, footnotes }: Content, onLeaf?: LeafListener): string {
  const body = writeBlocks(blocks, '\n\n', onLeaf);
  const notes = footnotes.map((note) => `[${note.number}] ${writeBlocks(note.blocks, '\n', onLeaf)}`);
  return joinNonEmpty([body, notes.join('\n')], '\n\n');
}

function joinNonEmpty(parts: readonly string[], separator: string): string {
  let text = '';
  for (const part of parts) if (part) text += text ? separator + part : part;
  return text;
}

function writeBlocks(blocks: readonly Block[], separator: string, onLeaf?: LeafListener): string {
  return joinNonEmpty(
    blocks.map((block) => writeBlock(block, separator, onLeaf)),
    separator,
  );
}

function writeBlock(block: Block, separator: string, onLeaf?: LeafListener): string {
  switch (block.type) {
    case 'quote':
    case 'callout':
      return writeBlocks(block.blocks, separator, onLeaf);
    case 'figure':
      return writeBlocks(block.blocks.concat(block.caption), separator, onLeaf);
    case 'definitions':
      return joinNonEmpty(
        block.entries.flatMap(({ term, blocks }) => [
          reportLeaf(term, toPlainText(term), onLeaf),
          writeBlocks(blocks, '\n', onLeaf),
        ]),
        '\n',
      );
    case 'list':
      return writeBlocks(
        block.items.flatMap((item) => item.blocks),
        '\n',
        onLeaf,
      );
    default:
      return reportLeaf(block, writeLeaf(block), onLeaf);
  }
}

function writeLeaf(block: Block): string {
  switch (block.type) {
    case 'paragraph':
    case 'heading':
      return toPlainText(block.content);
    case 'table':
      return writeTable(block);
    case 'codeBlock':
      return block.text;
    case 'mathBlock':
      return block.tex;
    default:
      return '';
  }
}

/** Writes one line per row, with tabs that keep every cell in its column. */
function writeTable({ caption, rows }: TableBlock): string {
  const lines = rows.map((row) => {
    let line = '';
    let column = 0;
    for (const cell of row) {
      line +=
        '\t'.repeat(cell.column - column) +
        toPlainText(flattenToInlines(cell.blocks)).replace(/[\n\t]/g, ' ');
      column = cell.column;
    }
    return line.trimEnd();
  });
  return joinNonEmpty([toPlainText(caption)].concat(lines), '\n');
}

/** Returns the text of inline `content`. */
export function toPlainText(content: readonly Inline[]): string {
  if (content.length === 1 && typeof content[0] === 'string') return content[0];
  const text = writeInlines(content);
  if (!text.includes(IMAGE_PLACEHOLDER)) return text;
  return text
    .split('\n')
    .map((line) => line.replace(/ ?\0[\0 ]*/g, ' ').trim())
    .filter(Boolean)
    .join('\n');
}

/**
 * Marks an image's position until the surrounding spaces are known. Content never contains this character.
 */
const IMAGE_PLACEHOLDER = '\0';

function writeInlines(content: readonly Inline[]): string {
  let text = '';
  let last = '';
  for (const inline of content) {
    last = typeof inline === 'string' ? inline : writeInline(inline, last);
    text += last;
  }
  return text;
}

function writeInline(inline: Exclude<Inline, string>, before: string): string {
  switch (inline.type) {
    case 'code':
    case 'ruby':
      return inline.text;
    case 'math':
      return inline.tex;
    case 'image':
      return IMAGE_PLACEHOLDER;
    case 'footnote':
      return `[${inline.number}]`;
    case 'break':
      return '\n';
    case 'superscript':
      return writeScript(writeInlines(inline.content), before, SUPERSCRIPT_CHARACTERS, '^');
    case 'subscript': {
      // "H2O" is unambiguous. A subscript is misleading only after a digit.
      const text = writeInlines(inline.content);
      return /\d/.test(before.slice(-1)) ? writeScript(text, before, SUBSCRIPT_CHARACTERS, '_') : text;
    }
    default:
      return writeInlines(inline.content);
  }
}

const BASELINE_CHARACTERS = '0123456789+-−';
const SUPERSCRIPT_CHARACTERS = '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻';
const SUBSCRIPT_CHARACTERS = '₀₁₂₃₄₅₆₇₈₉₊₋₋';

/**
 * Prevents 10⁶ from being written as 106. Ordinal suffixes and trademark signs are unambiguous, so they are
 * unchanged.
 */
function writeScript(text: string, before: string, alphabet: string, prefix: string): string {
  if (/^[\d+−-]+$/.test(text))
    return text.replace(/./g, (character) => alphabet[BASELINE_CHARACTERS.indexOf(character)]);
  return /\d/.test(before.slice(-1)) && /^(?:[\d+−-]|[b-df-np-z]$)/.test(text) ? prefix + text : text;
}
