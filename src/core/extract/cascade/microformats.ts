import type { LayoutBox } from '../../content/layout.js';
import { PhraseFlag } from '../../content/phrase-flags.js';
import { getParagraphLength, isHeading } from '../../content/structure.js';
import { createClassPredicate } from '../../html/class-names.js';
import type { Element } from '../../html/tree.js';
import { resolveUrl } from '../../html/urls.js';
import { findClosest, findElements, hasClass } from '../../html/walk.js';
import type { PageAnalysis } from '../analysis.js';
import { ContentRegion, RegionMembership } from './region.js';

const hasEntryClass = createClassPredicate('hentry', 'h-entry', 'hnews');
const hasContentClass = createClassPredicate('entry-content', 'e-content');
const TRAILING_ELLIPSIS = /(?:…|\.\.\.)\]?$/;
/** With more of the expected content than this inside the entry, its marked body is only a part, such as the lead. */
const MAX_ENTRY_COVERAGE = 0.5;

export interface MarkedBody {
  readonly source: string;
  readonly nodes: Element[];
  /** The element of the whole entry, with its title and byline. */
  readonly entry: Element | undefined;
}

function isEntry({ element }: LayoutBox): boolean {
  const { tag } = element;
  return (
    (tag === 'div' || tag === 'article' || tag === 'section' || tag === 'main') && hasEntryClass(element)
  );
}

/**
 * Finds the elements that microformats or microdata mark as the article body. Among several entries, one shorter than
 * `minLength` is a teaser.
 */
export function findMarkedBody({ markup, layout }: PageAnalysis, minLength: number): MarkedBody | undefined {
  const entries = layout.boxes.filter(isEntry);
  const isOnlyEntry = entries.every(({ first, end }) => first >= entries[0].first && end <= entries[0].end);
  const entry = entries.find(({ length }) => length >= minLength)?.element;
  const bodies = markup.findItemprops('articleBody').filter(({ firstChild }) => firstChild);
  const shortEntry = isOnlyEntry && bodies.length === 0 ? entries[0]?.element : undefined;
  return (
    readEntry(entry ?? shortEntry) ??
    (bodies.length > 0
      ? {
          source: 'microformat articleBody',
          nodes: bodies,
          entry: findClosest(bodies[0], (element) => element.hasAttribute('itemscope')),
        }
      : undefined)
  );
}

function readEntry(entry: Element | undefined): MarkedBody | undefined {
  const nodes = entry ? findElements(entry, hasContentClass) : [];
  if (!entry || nodes.length === 0) return undefined;
  return { source: `microformat ${hasClass(entry, 'h-entry') ? 'h-entry' : 'hNews'}`, nodes, entry };
}

/**
 * Whether the marked `body` is the content although the model prefers text outside its entry. It is, unless it is
 * empty or a teaser for another page.
 */
export function isShortEntry(analysis: PageAnalysis, { entry }: MarkedBody, body: ContentRegion): boolean {
  const { layout, structure, scores, baseUrl } = analysis;
  if (!entry) return false;
  const region = new ContentRegion(layout, [entry], body.stripped);
  const selectBlocks = ({ blocks }: ContentRegion) =>
    layout.blocks.filter(({ index, box }) => blocks[index] === RegionMembership.Inside && !box.hiddenBy);
  const [entryBlocks, lastBlock] = [selectBlocks(region), selectBlocks(body).at(-1)];
  if (!lastBlock || region.computeCoverage(scores) > MAX_ENTRY_COVERAGE) return false;

  const isTruncated =
    lastBlock.linkLength > lastBlock.length / 2 ||
    (structure.phraseFlags[lastBlock.index] & PhraseFlag.Promotion) !== 0 ||
    TRAILING_ELLIPSIS.test(lastBlock.text);
  const hasLinkedHeadline = entryBlocks.some(
    (block) =>
      isHeading(block) && block.link && resolveUrl(block.link.attribute('href') ?? '', baseUrl) !== baseUrl,
  );
  // The page's title heads other text if a paragraph follows it before the entry does.
  const { titleIndex } = structure;
  const nextBlock = layout.blocks.find(
    (block) => block.index >= titleIndex && (entryBlocks[0] === block || getParagraphLength(block) > 0),
  );
  const isBesideArticle =
    titleIndex >= 0 && region.blocks[titleIndex] !== RegionMembership.Inside && nextBlock !== entryBlocks[0];
  return !isTruncated && !hasLinkedHeadline && !isBesideArticle;
}
