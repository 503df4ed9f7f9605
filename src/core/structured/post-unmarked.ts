// Locates posts by their timestamps, for generated or utility classes and layout tables, which mark no names.
import { appendToMultimap } from '../multimap.js';
import type { AuthorMention } from './post-byline.js';
import { parseUserName } from './post-byline.js';
import type { VisibleElement, VisibleTree } from './visible-tree.js';
import { isHeadingElement } from './visible-tree.js';

/** A time of day or an age. A date alone is as likely to be an article's or an episode's. */
const TIME = /\d:\d\d|\d [a-z]{3,7} ago\b|vor \d\d? [A-Z]/g;
/** The start of a date or time. */
const TIMESTAMP_START =
  /(?<=^|[\s\u2063·•|,(])(?:(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? )?(?:vor )?\d|today|yesterday|heute|gestern)/i;
const MAX_TIMESTAMP_LINE_LENGTH = 100;
const MAX_NAME_LENGTH = 30;
const MAX_NAME_WORDS = 3;
/** A post starts with its author's name, or with its number and date and then the name. */
const MAX_LEADING_LINES = 3;
const SEPARATOR_SUFFIX = /(?:[\s·•|,:»–—-]|\b(?:on|at|am|wrote|said|posted|replied|schrieb)\b)+$/iu;

/** The text that shows when something was written. */
interface Timestamp {
  readonly node: VisibleElement;
  /** An offset in the tree's text. */
  readonly start: number;
}

/** Returns the name beside each timestamp of the template whose records hold the most content. */
export function findUnmarkedMentions(tree: VisibleTree): AuthorMention[] {
  let best: AuthorMention[] = [];
  let bestLength = 0;
  const templates = new Map<string, Timestamp[]>();
  const allTimestamps = findTimestamps(tree);
  for (const timestamp of allTimestamps)
    appendToMultimap(templates, `${timestamp.node.depth} ${timestamp.node.element.tag}`, timestamp);
  for (const timestamps of templates.values()) {
    if (timestamps.length < 2) continue;
    const records = timestamps.map(({ node }, index) =>
      findRecord(node, timestamps[index - 1], timestamps[index + 1]),
    );
    const mentions = timestamps.map((timestamp, index) => findName(tree, records[index], timestamp));
    const length = records.reduce(
      (sum, { contentLength }, index) => sum + (mentions[index] ? contentLength : 0),
      0,
    );
    const found = mentions.filter((mention) => mention !== undefined);
    // A label is the same in every record, apart from a number.
    if (length > bestLength && new Set(found.map(({ name }) => name.replace(/\d+/g, ''))).size > 1)
      [best, bestLength] = [found, length];
  }
  // The opening post may have a template of its own.
  const opening =
    best.length > 0 ? allTimestamps.findLast(({ node }) => node.end <= best[0].node.start) : undefined;
  const openingMention = opening && readName(tree, findLineStart(tree, opening.start), opening.start);
  return openingMention ? [openingMention, ...best] : best;
}

/** Returns the first timestamp of each short element, in document order. */
function findTimestamps(tree: VisibleTree): Timestamp[] {
  const timestamps: Timestamp[] = [];
  for (const { index } of tree.text.matchAll(TIME)) {
    const node = tree.getElementAt(index);
    if (node.textLength > MAX_TIMESTAMP_LINE_LENGTH || node === timestamps.at(-1)?.node) continue;
    const lineStart = findLineStart(tree, index);
    const offset = tree.text.slice(lineStart, index + 1).search(TIMESTAMP_START);
    timestamps.push({ node, start: offset < 0 ? index : lineStart + offset });
  }
  return timestamps;
}

/** Returns the start of the line at `offset`. A line that is longer than a byline is truncated, which bounds the search. */
function findLineStart({ text }: VisibleTree, offset: number): number {
  const start = Math.max(0, offset - MAX_TIMESTAMP_LINE_LENGTH);
  return start + Math.max(0, text.slice(start, offset + 1).lastIndexOf('\n'));
}

/** Returns the outermost ancestor of `node` that contains neither of the neighbouring timestamps. */
function findRecord(node: VisibleElement, ...neighbours: (Timestamp | undefined)[]): VisibleElement {
  const hasNeighbour = (ancestor: VisibleElement) =>
    neighbours.some((other) => other && ancestor.contains(other.node));
  return node.findClosest(({ parent }) => !parent || hasNeighbour(parent)) as VisibleElement;
}

/** Returns the name before `timestamp` on its line, or else in one of the first lines of `record`. */
function findName(
  tree: VisibleTree,
  record: VisibleElement,
  timestamp: Timestamp,
): AuthorMention | undefined {
  const { text } = tree;
  const lineStart = Math.max(record.start, findLineStart(tree, timestamp.start));
  let mention = readName(tree, lineStart, timestamp.start);
  for (
    let start = record.start, count = 0;
    !mention && count < MAX_LEADING_LINES && start < record.end;
    count++
  ) {
    const lineEnd = text.indexOf('\n', start + 1);
    const end = lineEnd < 0 ? record.end : Math.min(lineEnd, record.end);
    if (start !== lineStart) mention = readName(tree, start, end);
    start = end;
  }
  return mention;
}

function readName(tree: VisibleTree, start: number, end: number): AuthorMention | undefined {
  if (end - start > 2 * MAX_NAME_LENGTH) return undefined;
  const name = parseUserName(tree.getText({ start, end }).replace(SEPARATOR_SUFFIX, ''));
  const isName =
    name &&
    name.length <= MAX_NAME_LENGTH &&
    name.split(' ').length <= MAX_NAME_WORDS &&
    /^\p{L}.*[^.!?]$/u.test(name);
  if (!isName) return undefined;
  const node = tree.getElementAt(start + Math.max(0, tree.text.slice(start, end).indexOf(name)));
  // A heading replaces the element, which therefore must hold nothing of the post.
  const isByline = node.textLength <= MAX_TIMESTAMP_LINE_LENGTH && tree.getLines(node).length === 1;
  return isByline && !node.findClosest(isHeadingElement, 2) ? { node, name, score: 0 } : undefined;
}
