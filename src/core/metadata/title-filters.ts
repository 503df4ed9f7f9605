import type { LayoutBlock } from '../content/layout.js';
import { getHeadingTag } from './headings.js';
import { Hint } from './hints.js';
import type { MetadataPage } from './page.js';
import type { FieldCandidate } from './ranker.js';
import { toComparisonKey } from './text.js';

export interface TitleValue {
  readonly text: string;
  /** The blocks that display the title. */
  readonly blocks: LayoutBlock[];
  /** The number of sources that declare the title, in full or as a segment. */
  sourceCount: number;
}

type TitleCandidate = FieldCandidate<TitleValue>;

/** A tagline may stand between a banner and the title, but not the text of the page. */
const MAX_TAGLINE_LENGTH = 400;

interface TitleHeading {
  readonly key: string;
  readonly block: LayoutBlock;
}

/**
 * If `<title>` is "Chapter - Book" and each end has its own heading, the earlier heading is the banner of the
 * book or site. Removes it and the candidates that contain it.
 */
export function withoutBanner(candidates: TitleCandidate[], page: MetadataPage): TitleCandidate[] {
  const pageTitle = toComparisonKey(page.markup.title ?? '');
  const headings = candidates.flatMap(({ key, value }) => {
    const block = value.sourceCount > 0 && value.blocks.find(getHeadingTag);
    return block ? { key, block } : [];
  });
  if (headings.some(({ key }) => key === pageTitle)) return candidates;
  const banner = headings.find((first) =>
    headings.some((second) => isBanner(first, second, pageTitle, page)),
  );
  if (!banner) return candidates;
  const isSuffix = pageTitle.endsWith(banner.key);
  const remaining = candidates.filter(
    ({ key }) => !(isSuffix ? key.endsWith(banner.key) : key.startsWith(banner.key)),
  );
  return remaining.length > 0 ? remaining : candidates;
}

/** Whether `first` is a banner above the title `second`. `pageTitle` is the comparison key of `<title>`. */
function isBanner(first: TitleHeading, second: TitleHeading, pageTitle: string, page: MetadataPage): boolean {
  if (
    second.block.index <= first.block.index ||
    first.key.length + second.key.length > pageTitle.length ||
    page.sumParagraphLength(first.block.index, second.block.index) > MAX_TAGLINE_LENGTH
  )
    return false;
  if (pageTitle.startsWith(second.key) && pageTitle.endsWith(first.key)) return true;
  // "Book: Chapter" has the order of "Title: Subtitle", but a subtitle is beside its title and lower in level.
  return (
    pageTitle.startsWith(first.key) &&
    pageTitle.endsWith(second.key) &&
    second.block.box.parent !== first.block.box.parent &&
    !page.site.resemblesSiteName(second.key) &&
    (first.block.link !== null || getHeadingTag(first.block) === getHeadingTag(second.block))
  );
}

const DASH = / [-–—]{1,2} /;

/** If an `<h1>` displays a declared title with a dash in it, removes the candidates that are cut at that dash. */
export function withoutFragments(candidates: TitleCandidate[], page: MetadataPage): TitleCandidate[] {
  const whole = candidates.find(
    ({ value }) =>
      value.sourceCount > 0 &&
      DASH.test(value.text) &&
      value.blocks.some((block) => getHeadingTag(block) === 'h1' && DASH.test(block.text)),
  );
  const segments = whole?.value.text.split(DASH).map(toComparisonKey) ?? [];
  if (!whole || segments.some((key) => page.site.isSiteName(key))) return candidates;
  return candidates.filter(
    (candidate) =>
      candidate === whole ||
      !whole.key.includes(candidate.key) ||
      candidate.value.blocks.some((block) => getHeadingTag(block) && !whole.value.blocks.includes(block)),
  );
}

/**
 * Some generators display the title in a `<div>` and use `<h1>` for sections. If a declared title is displayed
 * above several `<h1>` that are not declared, removes the undeclared candidates.
 */
export function withoutSectionHeadings(candidates: TitleCandidate[], page: MetadataPage): TitleCandidate[] {
  const headings = candidates.filter(({ value }) =>
    value.blocks.some((block) => getHeadingTag(block) === 'h1'),
  );
  if (headings.length < 2 || headings.some(({ value }) => value.sourceCount > 0)) return candidates;
  const firstIndex = Math.min(...headings.map(({ value }) => value.blocks[0].index));
  const isTitleBlock = (block: LayoutBlock) =>
    block.index < firstIndex && !block.link && (page.hints.getBlockHints(block) & Hint.title) !== 0;
  const declared = candidates.filter(({ value }) => value.sourceCount > 0);
  return declared.some(({ value }) => value.blocks.some(isTitleBlock)) ? declared : candidates;
}

export const isTruncated = (text: string) => text.endsWith('...') || text.endsWith('…');

/** Merges each declared title that is cut short with an ellipsis into the candidate that completes it. */
export function withoutTruncated(candidates: TitleCandidate[]): TitleCandidate[] {
  return candidates.filter(({ key, value, features }) => {
    if (value.blocks.length > 0 || !isTruncated(value.text)) return true;
    const complete = candidates.find((other) => other.key.startsWith(key) && other.value.blocks.length > 0);
    for (const feature of features) complete?.addFeature(feature);
    return !complete;
  });
}
