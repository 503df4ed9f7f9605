import { BlockDecision } from '../decisions.js';
import type { LayoutBlock } from '../layout.js';
import type { BlockSelection } from './block-selection.js';

/** Quotation marks and a final period, which may differ in the source paragraph. */
const EDGE_PUNCTUATION = /^["'«»„“‘「 ]+|["'«»“”’」 .。]{1,3}$/g;
const EDGE_PUNCTUATION_LENGTH = 3;
const MIN_QUOTE_LENGTH = 30;
const MAX_QUOTE_LENGTH = 300;
/** The source paragraph of a pull quote is within this many blocks of it. */
const MAX_SOURCE_DISTANCE_BLOCKS = 20;
/** Bounds the work on a page that lists quotes. Such a page has no pull quotes. */
const MAX_QUOTES = 12;

/** Excludes quotes that only duplicate a sentence of a nearby paragraph. */
export function excludePullQuotes(selection: BlockSelection): void {
  const { blocks, structure } = selection;
  const quotes = blocks.filter((block) => selection.isKept(block.index) && isQuote(block));
  if (quotes.length > MAX_QUOTES) return;
  for (const { index, text, length, box } of quotes) {
    const quotedText = text.replace(EDGE_PUNCTUATION, '');
    // A reply that quotes a post is in a different repeated item, and is kept.
    const item = structure.repeatedItems[box.index];
    const containsQuote = (other: LayoutBlock) =>
      other.length >= length - EDGE_PUNCTUATION_LENGTH &&
      selection.isKept(other.index) &&
      structure.repeatedItems[other.box.index] === item &&
      !isQuote(other) &&
      other.text.includes(quotedText);
    const nearbyBlocks = blocks.slice(
      Math.max(0, index - MAX_SOURCE_DISTANCE_BLOCKS),
      index + MAX_SOURCE_DISTANCE_BLOCKS,
    );
    if (quotedText.length >= MIN_QUOTE_LENGTH && nearbyBlocks.some(containsQuote))
      selection.excludeRange(index, index + 1, BlockDecision.Duplicate);
  }
}

function isQuote({ box, length }: LayoutBlock): boolean {
  if (length < MIN_QUOTE_LENGTH || length > MAX_QUOTE_LENGTH) return false;
  return box.element.tag === 'blockquote' || box.parent?.element.tag === 'blockquote';
}
