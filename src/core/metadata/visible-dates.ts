import { type LayoutBlock, SPACE_NODE } from '../content/layout.js';
import type { Element } from '../html/tree.js';
import { containsNode } from '../html/walk.js';
import type { DateMatch } from './dates.js';
import { findDeclaredDate, ISO_DATE_LENGTH } from './dates.js';
import type { DateMention } from './declared-dates.js';
import { readDateAttribute } from './declared-dates.js';
import { Hint, readElementHints } from './hints.js';
import { MODIFIED, OTHER_DATE, PUBLISHED } from './keywords.js';
import type { MetadataLines } from './lines.js';
import { startsWithAuthorLabel } from './names.js';
import { createBucketizer } from './ranker.js';

/** Returns the dates in the blocks around the title. */
export function readHeaderDates(lines: MetadataLines): DateMention[] {
  return lines.headerBlocks
    .filter(
      (block) => lines.getDates(block).length > 0 || lines.hasTimeElement(block) || isRelativeDate(block),
    )
    .flatMap((block) => readBlockDates(block, lines));
}

/** Whether the block may be a relative date such as "3 days ago", with the absolute date in an attribute. */
function isRelativeDate({ digitCount, wordCount, inlines }: LayoutBlock): boolean {
  return digitCount > 0 && wordCount <= MAX_RELATIVE_WORDS && inlines.some(readDateAttribute);
}

const MAX_RELATIVE_WORDS = 10;
const MAX_DISTANT_LINES = 4;
/** Digit counts, from a short date such as 1.12.24 to two dates with times. */
const DATE_DIGITS = { min: 5, max: 28 };
/** Maximum offset of a dateline in the first paragraph, as in "Berlin, 3 May 2024 – ". */
const MAX_DATELINE_START = 40;
const OPENING_BLOCKS = 4;

/**
 * Returns the dates in the title's own block, at the start of the text, and in short lines outside the
 * header.
 */
export function readDistantDates(lines: MetadataLines): DateMention[] {
  const { headingIndex, page, headerBlocks } = lines;
  const mentions = page.layout.blocks
    .slice(headingIndex, headingIndex + OPENING_BLOCKS)
    .filter((block) => !headerBlocks.includes(block) && lines.getDates(block)[0]?.start <= MAX_DATELINE_START)
    .flatMap((block) => readBlockDates(block, lines).slice(0, 1));
  lines.readRemainingBlocks(MAX_DISTANT_LINES, Infinity, (block) => {
    const { digitCount, currencySignCount } = block;
    const mayBeDate =
      digitCount >= DATE_DIGITS.min && digitCount <= DATE_DIGITS.max && currencySignCount === 0;
    const blockMentions =
      (mayBeDate && lines.getDates(block).length > 0) || lines.hasTimeElement(block)
        ? readBlockDates(block, lines)
        : [];
    mentions.push(...blockMentions);
    return blockMentions.length > 0;
  });
  return mentions;
}

const DATE_LABEL = new RegExp(`(?<published>${PUBLISHED})|(?<modified>${MODIFIED})|${OTHER_DATE}`, 'gi');
/** Maximum number of characters before a date in which its label is searched for. */
const MAX_LABEL_OFFSET = 45;
const MAX_INLINES = 24;
const toSurroundingTextFeature = createBucketizer('characters around the date', [2, 15, 40, 80]);

function findLastLabel(text: string): RegExpExecArray['groups'] {
  let last: RegExpExecArray | undefined;
  const tail = text.slice(-MAX_LABEL_OFFSET).trim();
  // `matchAll` would copy the regular expression on every call.
  for (let match = tail && DATE_LABEL.exec(tail); match; match = DATE_LABEL.exec(tail)) last = match;
  return last?.groups;
}

/** Returns the dates in the attributes and the text of `block`. */
function readBlockDates(block: LayoutBlock, lines: MetadataLines): DateMention[] {
  const mentions: DateMention[] = [];
  if (lines.isInComments(block)) return mentions;
  const inlines = block.inlines.slice(0, MAX_INLINES);
  const addMention = (
    date: DateMatch,
    source: string,
    before: string,
    ancestors: Element[],
    features: string[],
  ) => {
    const hints = ancestors.reduce((bits, element) => bits | readElementHints(element), 0);
    const label = findLastLabel(before);
    if (label && !label.published && !label.modified) return;
    const kind = label
      ? label.published
        ? 'published'
        : 'modified'
      : classifyDateByHints(hints, lines.page.hints.getBoxHints(block.box));
    if (!label && features.includes('in a sentence')) return;
    if (label) features.push('labelled published');
    if (ancestors.some(({ tag }) => tag === 'a')) features.push('in a link');

    mentions.push({ date, source, kind, features, block, hints });
  };
  for (const element of inlines) {
    const value = readDateAttribute(element);
    const date = value && findDeclaredDate(value, lines.language);
    if (!date || date.isoByOrder.day.length < ISO_DATE_LENGTH) continue;
    const ancestors = inlines.filter((inline) => containsNode(inline, element));
    addMention(date, `<${element.tag}> on the page`, getTextBefore(element, block, lines), ancestors, [
      'in an attribute',
    ]);
  }
  let offset = 0;
  for (const date of lines.getDates(block)) {
    const text = lines.getText(block);
    const before = (offset === 0 ? lines.getLabel(block) : '') + text.slice(offset, date.start);
    const datePrefix = text.slice(date.start, Math.min(date.end, date.start + ISO_DATE_LENGTH));
    const part = block.textNodes.find((textPart) => textPart.text.includes(datePrefix));
    const ancestors = part ? inlines.filter((inline) => containsNode(inline, part)) : [];
    addMention(date, 'text of the page', before, ancestors, listPositionFeatures(date, text));
    offset = date.end;
  }
  return mentions;
}

const MAX_DATELINE_WORDS = 4;
const MIN_SENTENCE_LENGTH = 15;

function listPositionFeatures({ start, end }: DateMatch, text: string): string[] {
  const surroundingLength = text.length - (end - start);
  if (surroundingLength <= 2) return ['only text in its block'];
  const features = [toSurroundingTextFeature(surroundingLength)];
  if (startsWithAuthorLabel(text)) return [...features, 'in a byline'];
  // "Berlin, 3 May 2024 – " starts a paragraph without being part of its sentence.
  const isDateline =
    text.slice(0, start).split(' ').length <= MAX_DATELINE_WORDS &&
    /^\)?(?: ?[–—|:]| -|\. |$)/.test(text.slice(end, end + 3));
  const isSentence = surroundingLength > MIN_SENTENCE_LENGTH && /[.!?。]["”]?$/.test(text);
  return isSentence && !isDateline ? [...features, 'in a sentence'] : features;
}

/**
 * hAtom requires the class `updated`, so many themes put it on their only date, along with a class such as
 * `entry-date`.
 */
function classifyDateByHints(inlineHints: number, boxHints: number): DateMention['kind'] {
  const hints = inlineHints & (Hint.published | Hint.modified) ? inlineHints : boxHints;
  if (hints & Hint.published) return 'published';
  return hints & Hint.modified && !(hints & Hint.post) ? 'modified' : undefined;
}

/** Returns the text between the last digit before `element` and the first digit in it. */
function getTextBefore(element: Element, block: LayoutBlock, lines: MetadataLines): string {
  let text = lines.getLabel(block);
  for (const part of block.textNodes) {
    if (part === SPACE_NODE) continue;
    const segments = part.text.trim().split(/\d/);
    if (containsNode(element, part)) return `${text} ${segments[0]}`;
    text = segments.length > 1 ? segments[segments.length - 1] : `${text} ${segments[0]}`;
  }
  return text;
}
