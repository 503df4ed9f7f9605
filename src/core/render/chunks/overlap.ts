import type { Block, Content, Inline } from '../content.js';
import { toPlainText } from '../text.js';
import { joinWords, splitIntoSentences } from './sentences.js';
import type { Piece } from './splitter.js';
import { findMaxCount } from './splitter.js';

type TailPredicate = (tail: Block[]) => boolean;

/**
 * Prepends to `piece` the longest tail of `previous` that `fits`, if there is one. `gap` is the text between
 * the two in the whole output.
 */
export function prependOverlap(
  previous: Piece,
  piece: Piece,
  gap: string,
  fits: (tail: Content, whole: Content) => boolean,
): { tail: Block[]; content: Content } | undefined {
  const { blocks } = piece.content;
  if (blocks.length === 0) return undefined;
  const isSameLeaf = piece.splitLeaf !== undefined && piece.splitLeaf === previous.splitLeaf;
  const toContent = (blocks: Block[]): Content => ({ blocks, footnotes: [] });
  const join = (tail: Block[]) => {
    const merged = mergeBlocks(tail[tail.length - 1], blocks[0], isSameLeaf ? gap : undefined);
    return toContent(merged ? [...tail.slice(0, -1), merged, ...blocks.slice(1)] : tail.concat(blocks));
  };
  const tail = takeTail(previous.content.blocks, (candidate) => fits(toContent(candidate), join(candidate)));
  return tail.length > 0 ? { tail, content: join(tail) } : undefined;
}

/** Rejoins the two parts of a list, or of a leaf that was split at `gap`. */
function mergeBlocks(first: Block, second: Block, gap: string | undefined): Block | undefined {
  if (first.type === 'list' && second.type === 'list') {
    const nextNumber = first.start === undefined ? undefined : first.start + first.items.length;
    return nextNumber === second.start ? { ...first, items: first.items.concat(second.items) } : undefined;
  }
  if (gap === undefined) return undefined;
  if (first.type === 'codeBlock' && second.type === 'codeBlock')
    return { ...first, text: first.text + (gap.includes('\n') ? '\n' : '') + second.text };
  if (first.type !== 'paragraph' || second.type !== 'paragraph') return undefined;
  if (first.verbatim)
    return { ...first, content: [toPlainText(first.content) + gap + toPlainText(second.content)] };
  const separator: Inline = gap.includes('\n') ? { type: 'break' } : gap ? ' ' : '';
  return { ...first, content: joinWords([...first.content, separator, ...second.content]) };
}

/** Takes whole blocks from the end, and then the end of the block before them. */
function takeTail(blocks: readonly Block[], fits: TailPredicate): Block[] {
  const whole = takeLast(blocks, (last) => last, fits);
  const before = blocks.at(-whole.length - 1);
  if (!before) return whole;
  return takeBlockEnd(before, (end) => fits(end.concat(whole)), whole.length === 0).concat(whole);
}

/** A table has no partial tail: its repeated header is the context of its rows. */
function takeBlockEnd(block: Block, fits: TailPredicate, maySplitSentence: boolean): Block[] {
  switch (block.type) {
    case 'paragraph': {
      const toBlocks = (words: Inline[]) => [{ ...block, content: joinWords(words) }];
      const sentences = splitIntoSentences(block.content);
      const end = takeLast(sentences, (last) => toBlocks(last.flat()), fits);
      return end.length === 0 && maySplitSentence ? takeLast(sentences.flat(), toBlocks, fits) : end;
    }
    case 'codeBlock':
      return takeLast(block.text.split('\n'), (lines) => [{ ...block, text: lines.join('\n') }], fits);
    case 'list': {
      const { start, items } = block;
      const toBlocks = (last: typeof items) => [
        { ...block, items: last, ...(start !== undefined && { start: start + items.length - last.length }) },
      ];
      const end = takeLast(items, toBlocks, fits);
      return end.length === 0 && maySplitSentence ? takeTail(items[items.length - 1].blocks, fits) : end;
    }
    case 'definitions':
      return takeTail(block.entries[block.entries.length - 1].blocks, fits);
    case 'quote':
    case 'callout':
      return takeTail(block.blocks, fits);
    default:
      return [];
  }
}

/** Returns the blocks for as many of the last `parts` as fit. */
function takeLast<Part>(
  parts: readonly Part[],
  toBlocks: (last: Part[]) => Block[],
  fits: TailPredicate,
): Block[] {
  const count = findMaxCount(parts.length, 1, (length) => fits(toBlocks(parts.slice(-length))));
  return count > 0 ? toBlocks(parts.slice(-count)) : [];
}
