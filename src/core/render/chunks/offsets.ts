// Finds chunks in the whole output. A chunk is usually a verbatim slice of it. Otherwise it has markup of its
// own, such as a repeated fence or table header, and its range is that of its text.
import type { Block } from '../content.js';
import { listInlineLeaves } from '../inlines.js';
import { listLeaves, toLeafBlock } from '../leaves.js';
import type { SourceMap, TextRange } from '../source-map.js';
import { isVerbatim, writeVerbatim } from '../verbatim.js';
import type { Piece } from './splitter.js';

/** Returns the ranges of consecutive `pieces`, which start at or after the offset `from`. */
export function locatePieces(
  pieces: readonly (Piece & { text: string })[],
  sourceMap: SourceMap,
  from: number,
): TextRange[] {
  const { output } = sourceMap;
  let cursor = from;
  return pieces.map(({ content, splitLeaf, text }, index) => {
    const blocks = content.blocks.concat(content.footnotes.flatMap((note) => note.blocks));
    let range = sourceMap.getBlocksRange(blocks);
    const leafRange = splitLeaf && sourceMap.getLeafRange(splitLeaf);
    if (leafRange) {
      const isFirst = pieces[index - 1]?.splitLeaf !== splitLeaf;
      const isLast = pieces[index + 1]?.splitLeaf !== splitLeaf;
      const start = isFirst
        ? leafRange.start
        : cursor + countMatchLength(output, cursor, leafRange.end, /^\s*/);
      const slices = listLeaves(blocks).filter((leaf) => !sourceMap.getLeafRange(leaf));
      const rest = output.slice(start, leafRange.end);
      const length = isLast ? rest.length : measureSlice(rest, text, slices.map(toLeafBlock), isFirst);
      range = { start: range?.start ?? start, end: start + length };
    }
    const located = range ? extendToVerbatim(range, text, output) : { start: cursor, end: cursor };
    cursor = located.end;
    return located;
  });
}

/** Returns the range of `chunk`, whose content starts with the `tail` of the chunk at `previous`. */
export function locateOverlap(
  chunk: TextRange & { content: string },
  tail: readonly Block[],
  previous: TextRange,
  sourceMap: SourceMap,
): TextRange {
  const { output } = sourceMap;
  const previousText = output.slice(previous.start, previous.end);
  const offset = listWords(tail).reduceRight((limit, word) => {
    const index = previousText.lastIndexOf(word, limit - word.length);
    return index < 0 ? limit : index;
  }, previousText.length);
  const start = sourceMap.getLeafRange(listLeaves(tail)[0])?.start ?? previous.start + offset;
  return extendToVerbatim({ start, end: chunk.end }, chunk.content, output);
}

/** Returns the range of an occurrence of `text` that covers `range` but for its outer white space, or else `range`. */
function extendToVerbatim(range: TextRange, text: string, output: string): TextRange {
  const slice = output.slice(range.start, range.end);
  const windowStart = Math.max(0, range.start + slice.trimEnd().length - text.length);
  const windowEnd = range.end - slice.trimStart().length + text.length;
  const index = output.slice(windowStart, windowEnd).indexOf(text);
  return index < 0 ? range : { start: windowStart + index, end: windowStart + index + text.length };
}

/** Returns the length of the prefix of `rest` that was written for `slices`, the parts of a split leaf. */
function measureSlice(rest: string, chunkText: string, slices: Block[], isFirst: boolean): number {
  if (rest.startsWith(chunkText)) return chunkText.length;
  const [slice] = slices;
  if (isVerbatim(slice)) {
    const text = writeVerbatim(slices).trim();
    return rest.indexOf(text) + text.length;
  }
  const isTable = slice?.type === 'table';
  const ownBlocks = isTable && !isFirst ? [{ ...slice, rows: slice.rows.slice(slice.headerRows) }] : slices;
  let length = 0;
  for (const word of listWords(ownBlocks)) {
    const index = rest.indexOf(word, length);
    if (index >= 0) length = index + word.length;
  }
  // What follows the last word: the rest of a row, a link's URL, closing tags and punctuation.
  const suffix = isTable ? /^.*/ : /^(?:\]\(\S*\)|<\/\w+>|[^\p{L}\p{N}\s])*/u;
  return length + countMatchLength(rest, length, Math.min(rest.length, length + chunkText.length), suffix);
}

function countMatchLength(text: string, start: number, end: number, pattern: RegExp): number {
  return pattern.exec(text.slice(start, end))?.[0].length ?? 0;
}

/** No format escapes letters or digits, so each word occurs in the output as it is. */
function listWords(blocks: readonly Block[]): string[] {
  return listInlineLeaves(blocks).flatMap((inline) => {
    const text =
      typeof inline === 'string'
        ? inline
        : 'text' in inline
          ? inline.text
          : 'tex' in inline
            ? inline.tex
            : '';
    return text.match(/[\p{L}\p{N}]+/gu) ?? [];
  });
}
