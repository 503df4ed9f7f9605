import { parseListMarker } from '../write/blocks.js';

import {
  CAPTION,
  CHAPTER_LABEL,
  DOT_LEADER,
  findWeightedMode,
  SECTION_NUMBER,
  splitBetween,
} from './lines.js';
import type { BodyTextStyle, PdfBlock, PdfParagraph } from './paragraphs.js';
import { getParagraphSize, getParagraphText, SENTENCE_END } from './paragraphs.js';
import { findTitle } from './title.js';

/** A number is a heading level. */
export type HeadingRole = 'title' | number;

// Font sizes, relative to the body text.
const MIN_HEADING_SIZE_RATIO = 1.12;
/** Text this large is a heading, whatever follows it. */
const MIN_DISPLAY_SIZE_RATIO = 1.45;
const MIN_BOLD_SIZE_RATIO = 0.88;

const MAX_HEADING_LINES = 3;
const MAX_HEADING_LENGTH = 200;
/** Applies to a heading at body size, which differs only in its font. */
const MAX_BODY_SIZE_HEADING_LENGTH = 100;
const MIN_BODY_PARAGRAPH_LENGTH = 50;
/** A subtitle or a byline may stand between a heading and its text. */
const MAX_SKIPPED_BLOCKS = 2;
const FEW_HEADINGS_THRESHOLD = 8;
/** At least four words, which is more than the label of a chart has. */
const PHRASE = /(?:\p{L}{2,20}\S? ){3}\p{L}/u;
const NOTE = /^(?:sources?|notes?|photo|image|credit) ?:/i;

const getStyleKey = (paragraph: PdfParagraph) => `${getParagraphSize(paragraph)} ${paragraph.lines[0].font}`;
const isUpperCase = (text: string) => /\p{Lu}{3}/u.test(text) && !/\p{Ll}/u.test(text);

function getTaggedLevel({ lines: [{ tag }] }: PdfParagraph): number | undefined {
  return tag && 'headingLevel' in tag ? tag.headingLevel : undefined;
}

/**
 * Detects the title and the headings: short paragraphs that stand out from the body text and introduce some. A
 * larger size gives a higher rank. The headings that a tagged PDF declares take precedence.
 */
export function detectHeadings(
  blocks: readonly PdfBlock[],
  body: BodyTextStyle,
  declaredTitle?: string,
): Map<PdfParagraph, HeadingRole> {
  const paragraphs = blocks.filter((block) => 'lines' in block);
  const tagged = paragraphs.filter(
    (paragraph) => getTaggedLevel(paragraph) && getParagraphText(paragraph).length <= MAX_HEADING_LENGTH,
  );
  const candidates = new Set(paragraphs.filter((paragraph) => isHeadingCandidate(paragraph, body)));
  const introducers = new Set<PdfBlock>();
  for (let index = blocks.length - 1; index >= 0; index--) {
    const block = blocks[index];
    if (
      'lines' in block &&
      candidates.has(block) &&
      introducesText(block, blocks.slice(index + 1, index + 2 + MAX_SKIPPED_BLOCKS), introducers, body)
    )
      introducers.add(block);
  }
  // Authors, dates and figure labels also have distinct styles, but those rarely introduce text.
  const inferred = [...Map.groupBy(candidates, getStyleKey).values()].flatMap((group) => {
    const introducing = group.filter((candidate) => introducers.has(candidate));
    const sizeRatio = getParagraphSize(group[0]) / body.size;
    if (sizeRatio >= MIN_DISPLAY_SIZE_RATIO && (group.length < 3 || introducing.length > 0)) return group;
    if (introducing.length * 2 > group.length && sizeRatio >= MIN_HEADING_SIZE_RATIO) return group;
    return introducing.length * 3 > group.length ? introducing : introducing.filter(getSectionDepth);
  });
  const title = findTitle([...new Set([...inferred, ...tagged])], blocks, body.size, declaredTitle);
  const titleIndex = title ? blocks.indexOf(title) : 0;
  const bylines = title ? findBylines(blocks.slice(titleIndex + 1), title.page, inferred, body) : [];
  const frontMatter = new Set([...blocks.slice(0, titleIndex), ...bylines]);
  const hasTaggedOutline = tagged.length > inferred.length / 2;
  const roles = assignLevels(
    hasTaggedOutline ? [] : inferred.filter((heading) => heading !== title && !frontMatter.has(heading)),
  );
  const topLevel = Math.min(
    ...new Set(tagged.filter((heading) => heading !== title).map((heading) => getTaggedLevel(heading) ?? 1)),
  );
  for (const heading of tagged) roles.set(heading, (getTaggedLevel(heading) ?? 1) - topLevel + 2);
  return title ? roles.set(title, 'title') : roles;
}

/** Returns the authors and the date, which follow the title on `page` in styles that no later heading has. */
function findBylines(
  followers: readonly PdfBlock[],
  page: number,
  headings: readonly PdfParagraph[],
  body: BodyTextStyle,
): PdfBlock[] {
  const end = followers.findIndex(
    (block, index) =>
      block.page !== page ||
      ('lines' in block && getSectionDepth(block) > 0) ||
      (followers[index + 1]?.page === page && isBodyText(followers[index + 1], body)),
  );
  const frontMatter = followers.slice(0, end < 0 ? undefined : end);
  const laterStyles = new Set(headings.filter((heading) => !frontMatter.includes(heading)).map(getStyleKey));
  return frontMatter.filter((block) => 'lines' in block && !laterStyles.has(getStyleKey(block)));
}

function isBodyText(block: PdfBlock | undefined, body: BodyTextStyle): boolean {
  if (!block || 'rows' in block) return block !== undefined;
  const text = getParagraphText(block);
  return (
    block.lines[0].size < MIN_DISPLAY_SIZE_RATIO * body.size &&
    !CAPTION.test(text) &&
    !NOTE.test(text) &&
    (text.length >= MIN_BODY_PARAGRAPH_LENGTH ||
      block.isCode ||
      (block.lines[0].cells.length > 1 && /\p{L}{3}.* [\divx]+$/u.test(text)) ||
      parseListMarker(text) !== undefined ||
      (SENTENCE_END.test(text) && /\p{Ll}/u.test(text)))
  );
}

/** Whether body text, or a heading that introduces some, is among `followers` and is less prominent. */
function introducesText(
  candidate: PdfParagraph,
  followers: readonly PdfBlock[],
  introducers: ReadonlySet<PdfBlock>,
  body: BodyTextStyle,
): boolean {
  const [line] = candidate.lines;
  const isLarge = line.size >= MIN_HEADING_SIZE_RATIO * body.size;
  for (const follower of followers) {
    if ('rows' in follower) return true;
    const [next] = follower.lines;
    if (CAPTION.test(next.text)) return isLarge && line.isBold;
    if (introducers.has(follower))
      return getStyleKey(follower) !== getStyleKey(candidate) || getSectionDepth(candidate) > 0;
    if (isBodyText(follower, body))
      return (
        next.size < 1.15 * line.size &&
        (getStyleKey(follower) !== getStyleKey(candidate) ||
          next.isBold !== line.isBold ||
          next.color !== line.color ||
          isUpperCase(line.text))
      );
    if (isLarge && next.size < line.size && PHRASE.test(next.text)) return true;
    if (!isLarge && !getSectionDepth(candidate)) break;
  }
  return false;
}

/** Returns 2 for "3.1 Method", and 0 for a heading without a section number. */
function getSectionDepth({ lines }: PdfParagraph): number {
  return SECTION_NUMBER.exec(lines[0].text)?.[0].split('.').filter(Boolean).length ?? 0;
}

/**
 * Section numbers take precedence. Otherwise each font size is one level below the next larger size that is
 * used more than once.
 */
function assignLevels(headings: readonly PdfParagraph[]): Map<PdfParagraph, HeadingRole> {
  const levels = new Map<number, number>();
  let level = 2;
  const bySize = headings.toSorted((a, b) => getParagraphSize(b) - getParagraphSize(a));
  for (const group of splitBetween(bySize, (a, b) => getParagraphSize(a) !== getParagraphSize(b))) {
    const depth = findWeightedMode(group, getSectionDepth) ?? 0;
    if (depth > 0) level = depth + 1;
    levels.set(getParagraphSize(group[0]), level);
    if (group.length > 1 || headings.length < FEW_HEADINGS_THRESHOLD) level++;
  }
  return new Map(
    headings.map((heading) => [
      heading,
      getSectionDepth(heading) > 1
        ? getSectionDepth(heading) + 1
        : (levels.get(getParagraphSize(heading)) ?? level),
    ]),
  );
}

function isHeadingCandidate(paragraph: PdfParagraph, body: BodyTextStyle): boolean {
  const { lines, isCode, isRotated } = paragraph;
  const [line] = lines;
  const sizeRatio = line.size / body.size;
  const isDisplay = sizeRatio >= MIN_DISPLAY_SIZE_RATIO;
  if (isRotated || lines.length > MAX_HEADING_LINES + Number(isDisplay) || (isCode && !isDisplay))
    return false;
  if (
    sizeRatio < MIN_HEADING_SIZE_RATIO &&
    line.font === body.font &&
    !line.isBold &&
    line.color === body.color &&
    !isUpperCase(line.text)
  )
    return false;
  const text = getParagraphText(paragraph);
  const isNumbered = SECTION_NUMBER.test(text);
  if (
    text.length > MAX_HEADING_LENGTH ||
    !/\p{L}{2}/u.test(text) ||
    [DOT_LEADER, CAPTION, NOTE].some((pattern) => pattern.test(text))
  )
    return false;
  // Running headers and the entries of a table of contents have wide gaps.
  if (
    (line.cells.length > 1 &&
      !CHAPTER_LABEL.test(line.cells[0].text) &&
      !/^[\dIVX.]+$/.test(line.cells[0].text)) ||
    (parseListMarker(text) && !isNumbered)
  )
    return false;
  const isSentence =
    /[.,;]["”’]?$/.test(text) || (/:$/.test(text) && text.length > MIN_BODY_PARAGRAPH_LENGTH);
  if (isDisplay) return !isSentence || text.length < MAX_BODY_SIZE_HEADING_LENGTH;
  if (/[=<>{}@]|https?:/.test(text) || (line.cells.length > 1 && /\d$/.test(text))) return false;
  const isBold = lines.every((each) => each.isBold) && !body.isBold;
  if (sizeRatio >= MIN_HEADING_SIZE_RATIO)
    return (!isSentence && (isBold || !/^\p{Ll}.* /u.test(text))) || (isBold && lines.length === 1);
  if (text.length > MAX_BODY_SIZE_HEADING_LENGTH || sizeRatio < MIN_BOLD_SIZE_RATIO || /^\p{Ll}/u.test(text))
    return false;
  if (isBold) return !isSentence || (isNumbered && lines.length === 1);
  if (isSentence || text.endsWith(':') || sizeRatio < 0.97 || lines.length > 1 || paragraph.isPageEdge)
    return false;
  return (
    isUpperCase(text) ||
    (line.font !== body.font && (!line.isItalic || isNumbered || line.color !== body.color))
  );
}
