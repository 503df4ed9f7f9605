import type { LayoutBlock } from '../content/layout.js';
import { isHeading } from '../content/structure.js';
import { countDaysBetween } from './dates.js';
import { Hint } from './hints.js';
import { isRoleWord } from './job-titles.js';
import { AUTHOR, BY, MODIFIED, PUBLISHED, WEAK_BY, WEEKDAY, WRITTEN } from './keywords.js';
import type { MetadataLines } from './lines.js';
import { splitIntoWords, toAlternation, toComparisonKey } from './text.js';
import { createNameFilter } from './words.js';

/** A byline below more paragraph text than a summary and a caption belongs to quoted material. */
const MAX_PARAGRAPH_LENGTH_ABOVE = 700;
/** Maximum number of unrecognized letters, such as a section name or job title, in a byline block. */
const MAX_OTHER_LETTERS = 3;
const MAX_OTHER_LETTERS_IF_MARKED = 40;

const MAX_VISIBLE_AUTHORS = 200;

const STOP_WORDS =
  toAlternation(`on, at, in, and, last, first, originally, date, am, um, und, zuletzt, datum, stand, uhr, le, à, et, el, y, il, e,
  min(?:ute[ns]?|s)?, read(?:ing)?, time, lesezeit, comments?, kommentare?, no, ago, hours?, days?, share, staff, [ap]\\.?m`);
const BYLINE_WORDS = new RegExp(
  `(?<![a-zà-ÿ])(?:${[PUBLISHED, MODIFIED, WRITTEN, AUTHOR, BY, WEAK_BY, WEEKDAY, STOP_WORDS].join('|')})(?![a-zà-ÿ])|\\d+`,
  'g',
);

const BYLINE_HINTS = Hint.author | Hint.byline | Hint.date | Hint.meta;

/**
 * Returns the blocks near the title that contain only `authors`, the page's dates and their labels. `getDates`
 * is called only if a block shows a date.
 */
export function findBylineBlocks(
  lines: MetadataLines,
  authors: readonly string[],
  getDates: () => readonly string[],
): LayoutBlock[] {
  const { page, headingIndex } = lines;
  // In a thread, the header of the first post is content, like the headers of later posts.
  if (page.kind === 'thread') return [];
  const names = authors.slice(0, MAX_VISIBLE_AUTHORS).map((name) => name.toLowerCase());
  const nameFilter = createNameFilter(authors.slice(0, MAX_VISIBLE_AUTHORS));
  // A UTC time may be displayed as the previous or next day.
  const isPageDate = (iso: string) =>
    getDates().some((pageDate) => Math.abs(countDaysBetween(pageDate, iso)) <= 1);

  const isByline = (block: LayoutBlock): boolean => {
    const blockDates = lines.getDates(block);
    const hasPageDate = blockDates.some(
      ({ isoByOrder }) => isPageDate(isoByOrder.day) || isPageDate(isoByOrder.month),
    );
    if (
      !hasPageDate &&
      (blockDates.length > 0 || names.length === 0 || !nameFilter.mayMatch(block, page.layout)) &&
      !lines.hasTimeElement(block)
    )
      return false;
    if (names.length === 0 && getDates().length === 0) return false;
    let text = lines.getText(block);
    for (const { start, end } of blockDates.toReversed()) text = `${text.slice(0, start)} ${text.slice(end)}`;
    text = text.toLowerCase();
    const rest = names.reduce((remainder, name) => remainder.replace(name, ' '), text);
    if (rest === text && !hasPageDate && !(lines.hasTimeElement(block) && blockDates.length === 0))
      return false;
    const letterCount = countOtherLetters(rest);
    if (letterCount <= MAX_OTHER_LETTERS) return true;
    return (
      letterCount <= MAX_OTHER_LETTERS_IF_MARKED &&
      !/[.!?。]$/.test(text) &&
      (page.hints.getBlockHints(block) & BYLINE_HINTS) !== 0
    );
  };
  const bylines = lines.headerBlocks.filter(
    (block) =>
      page.sumParagraphLength(headingIndex, block.index) <= MAX_PARAGRAPH_LENGTH_ABOVE &&
      isByline(block) &&
      !lines.hasSimilarBlock(block, 1) &&
      !isEntryHeading(block, lines),
  );
  const labels = bylines.flatMap((block) => {
    const label = lines.getLabel(block);
    const isLabel = label && block.index - 1 !== headingIndex && countOtherLetters(label.toLowerCase()) === 0;
    return isLabel ? page.layout.blocks[block.index - 1] : [];
  });
  return [...new Set(bylines.concat(labels))].sort((a, b) => a.index - b.index);
}

const VERSION_NUMBER = /\d\.\d/;

/** Whether `block` heads an entry of a changelog or a diary: it has a version, or the next such heading has a date. */
function isEntryHeading(block: LayoutBlock, lines: MetadataLines): boolean {
  if (!isHeading(block)) return false;
  const [date] = lines.getDates(block);
  if (date && VERSION_NUMBER.test(lines.getText(block).slice(0, date.start))) return true;
  const { tag, className } = block.box.element;
  const next = lines.page.layout.blocks.find(
    ({ index, box: { element } }) =>
      index > block.index && element.tag === tag && element.className === className,
  );
  return date !== undefined && next !== undefined && lines.getDates(next).length > 0;
}

/** Counts the letters of lower-case `text` outside byline words and job titles of one or two words. */
function countOtherLetters(text: string): number {
  if (!toComparisonKey(text)) return 0;
  const words = splitIntoWords(text.replace(BYLINE_WORDS, ' '));
  return words.filter((word, index) => !isRoleWord(word) && !isRoleWord(words[index + 1] ?? '')).join('')
    .length;
}
