import { loadTextRange } from '../html/source.js';
import { Trait } from '../html/tags.js';
import { allocateInt32 } from './arrays.js';
import { CharClass, getCharClass, mixHash } from './characters.js';
import { hashElementNames, hashNameWords } from './element-names.js';
import type { PageHints } from './hints.js';
import { Int32List } from './int32-list.js';
import type { LayoutBlock, LayoutBox, PageLayout } from './layout.js';

export const TOKEN_BITS = 24;

/** A word's meaning depends on where it occurs, so it is hashed together with a namespace. */
enum TokenNamespace {
  SmallBox = 1,
  MediumBox,
  LargeBox,
  OwnBox,
  Inline,
  Shape,
  ShortText,
  LongText,
  FirstWord,
  WordPair,
  Heading,
}

const createToken = (namespace: TokenNamespace, wordHash: number) =>
  mixHash(wordHash, Math.imul(namespace, 0x2c1b3c6d)) & ((1 << TOKEN_BITS) - 1);
export const hashPair = (first: number, second: number) => mixHash(first, 1) ^ second;

/** Concatenated token lists: list `n` is `tokens[starts[n]]` up to `tokens[starts[n + 1]]`. */
export interface TokenLists {
  readonly tokens: Int32Array;
  readonly starts: Int32Array;
}

/** The hashed words of a page, which are the input of the linear model. */
export interface PageTokens {
  /** Per box, the words of its tag, class, id and role. They apply to every block inside it. */
  readonly boxes: TokenLists;
  /** Per block, the same words for its own box and its inline elements. */
  readonly markup: TokenLists;
  /** Per block, its leading words and those of its heading. */
  readonly text: TokenLists;
  /** Per box, a hash of its tag and first class. The items of a list have the same signature. */
  readonly signatures: Int32Array;
}

/**
 * The class `sidebar` marks a sidebar on a small box, but a layout variant on a box with most of the page.
 */
const SMALL_BOX_RATIO = 0.2;
const LARGE_BOX_RATIO = 0.6;
/**
 * Matches the origin and captures the subdomain, such as `docs` or `forum`. The rest is removed so that the
 * model cannot learn sites.
 */
const DOMAIN = /^[^/]*\/\/(?:([^/.]*)\.(?=[^/.]*\.))?[^/]*/;
const ANCESTOR_SEARCH_DEPTH = 8;
const MAX_INLINE_ELEMENTS = 2;
const MAX_SHORT_TEXT_WORDS = 10;
const MAX_WORD_PAIRS = 6;
const MAX_HEADING_WORDS = 6;

export function tokenizePage(layout: PageLayout, hints: PageHints): PageTokens {
  const { boxes } = layout;
  const names = new Int32List(8 * boxes.length);
  const starts = allocateInt32(boxes.length + 1);
  const signatures = allocateInt32(boxes.length);
  // The URL and the declared types count as names of the root box.
  for (const text of [hints.url.replace(DOMAIN, '$1'), hints.declaredTypes])
    hashNameWords(loadTextRange(text), names);
  for (const box of boxes) {
    if (box.first < box.end && !box.hiddenBy) signatures[box.index] = hashElementNames(box.element, names);
    if (box.depth > ANCESTOR_SEARCH_DEPTH && isRecursivelyNested(box, signatures))
      names.length = starts[box.index];
    starts[box.index + 1] = names.length;
  }
  const markup = tokenizeMarkup(layout, { tokens: names.values, starts });
  const tokens = names.toArray();
  for (const { index, length } of boxes) {
    convertToTokens(tokens, starts[index], starts[index + 1], getBoxNamespace(length / boxes[0].length));
  }
  return { boxes: { tokens, starts }, markup, text: tokenizeText(layout), signatures };
}

/** Detects nested lists and replies, whose names would otherwise count once per level. */
function isRecursivelyNested(box: LayoutBox, signatures: Int32Array): boolean {
  let repeatCount = 0;
  for (
    let ancestor = box.parent;
    ancestor && ancestor.depth >= box.depth - ANCESTOR_SEARCH_DEPTH;
    ancestor = ancestor.parent
  ) {
    if (signatures[ancestor.index] === signatures[box.index]) repeatCount++;
  }
  return repeatCount > 1;
}

function getBoxNamespace(lengthRatio: number): TokenNamespace {
  if (lengthRatio < SMALL_BOX_RATIO) return TokenNamespace.SmallBox;
  return lengthRatio < LARGE_BOX_RATIO ? TokenNamespace.MediumBox : TokenNamespace.LargeBox;
}

/** Converts the word hashes from `from` up to `to` into tokens, in place. */
function convertToTokens(words: Int32Array, from: number, to: number, namespace: TokenNamespace): void {
  for (let position = from; position < to; position++)
    words[position] = createToken(namespace, words[position]);
}

function addTokens(
  tokens: Int32List,
  namespace: TokenNamespace,
  words: Int32Array,
  from: number,
  to: number,
): void {
  for (let position = from; position < to; position++) tokens.push(createToken(namespace, words[position]));
}

function tokenizeMarkup({ blocks }: PageLayout, names: TokenLists): TokenLists {
  const tokens = new Int32List(12 * blocks.length);
  const starts = allocateInt32(blocks.length + 1);
  for (const { index, box, inlines } of blocks) {
    addTokens(
      tokens,
      TokenNamespace.OwnBox,
      names.tokens,
      names.starts[box.index],
      names.starts[box.index + 1],
    );
    const from = tokens.length;
    for (
      let position = 0;
      position < inlines.length && position < MAX_INLINE_ELEMENTS && !box.hiddenBy;
      position++
    )
      hashElementNames(inlines[position], tokens);
    convertToTokens(tokens.values, from, tokens.length, TokenNamespace.Inline);
    starts[index + 1] = tokens.length;
  }
  return { tokens: tokens.toArray(), starts };
}

function tokenizeText({ blocks, wordHashes }: PageLayout): TokenLists {
  const tokens = new Int32List(2 * wordHashes.length + 6 * blocks.length);
  const starts = allocateInt32(blocks.length + 1);
  let heading: LayoutBlock | null = null;
  let section: LayoutBox | null = null;
  for (const block of blocks) {
    if (!block.box.hiddenBy) addBlockTextTokens(block, wordHashes, tokens);
    if (block.box.element.traits & Trait.Heading) {
      heading = block.wordCount <= MAX_HEADING_WORDS ? block : null;
      section = block.box;
      while (section.parent && section.end - section.first < 2) section = section.parent;
    } else if (heading && section && block.index < section.end) {
      addTokens(tokens, TokenNamespace.Heading, wordHashes, heading.firstWord, heading.endWord);
    }
    starts[block.index + 1] = tokens.length;
  }
  return { tokens: tokens.toArray(), starts };
}

function addBlockTextTokens(block: LayoutBlock, words: Int32Array, tokens: Int32List): void {
  const { firstWord, endWord, length, lastCharacter } = block;
  const namespace =
    block.wordCount <= MAX_SHORT_TEXT_WORDS ? TokenNamespace.ShortText : TokenNamespace.LongText;
  addTokens(tokens, namespace, words, firstWord, endWord);
  if (firstWord < endWord) tokens.push(createToken(TokenNamespace.FirstWord, words[firstWord]));
  for (
    let position = firstWord + 1;
    position < endWord && position <= firstWord + MAX_WORD_PAIRS;
    position++
  ) {
    tokens.push(createToken(TokenNamespace.WordPair, hashPair(words[position - 1], words[position])));
  }
  const lengthBucket = 32 - Math.clz32(length);
  const ending = getCharClass(lastCharacter) >= CharClass.Comma ? lastCharacter : 1;
  tokens.push(
    createToken(TokenNamespace.Shape, lengthBucket * 8 + Math.floor((4 * block.linkLength) / length)),
  );
  tokens.push(createToken(TokenNamespace.Shape, (ending << 8) + lengthBucket));
}
