import type { LayoutBlock, LayoutBox, PageLayout } from '../content/layout.js';
import { retainHiddenClass } from '../hidden-classes.js';
import { type BufferRange, matchesName, sourceBuffer } from '../html/source.js';
import type { Element } from '../html/tree.js';
import type { FieldCandidate } from './ranker.js';

/** Bit flags for the content that an element's tag, class, id, `itemprop` or `rel` suggests. */
export const Hint = {
  author: 1 << 0,
  byline: 1 << 1,
  user: 1 << 2,
  name: 1 << 3,
  date: 1 << 4,
  published: 1 << 5,
  modified: 1 << 6,
  meta: 1 << 7,
  title: 1 << 8,
  post: 1 << 9,
  brand: 1 << 10,
  comment: 1 << 11,
  teaser: 1 << 12,
  aside: 1 << 13,
  footer: 1 << 14,
  menu: 1 << 15,
  header: 1 << 16,
  caption: 1 << 17,
  dialog: 1 << 18,
  role: 1 << 19,
  event: 1 << 20,
} as const;

type HintName = keyof typeof Hint;

const STEMS: Readonly<Record<HintName, string>> = {
  author: 'author autor auteur writer creator contributor verfasser redakteur',
  byline: 'byline by-line posted-by signature firma',
  user: 'user member poster profile',
  name: 'name',
  date: 'date datum time fecha',
  published: 'publi posted created pubdate',
  modified: 'update modif edited lastmod',
  meta: 'meta info submitted detail',
  title: 'title headline heading titel titre',
  post: 'post entry article story topic thread',
  brand: 'logo brand site-title site-name sitename masthead',
  comment: 'comment kommentar comentario reactie reply replies responses reviews',
  teaser: 'related teaser recommend recent popular latest trending card',
  aside: 'aside sidebar',
  footer: 'footer',
  menu: 'nav menu breadcrumb',
  header: 'header hero',
  caption: 'caption credit photo copyright quote testimonial',
  dialog: 'dialog modal popup cookie consent newsletter',
  role: 'role job position bio description',
  event: 'event',
};

const HINT_NAMES = Object.keys(Hint) as HintName[];
const HINT_BY_STEM = new Map(
  HINT_NAMES.flatMap((name) => STEMS[name].split(' ').map((stem) => [stem, Hint[name]] as const)),
);

/** Ignores ASCII case. Different pairs may share a bucket. */
const hashLetterPair = (first: number, second: number) => ((first & 31) << 5) | (second & 31);

/** The stems by their first two letters, longest first. */
const STEMS_BY_PREFIX = new Array<[stem: string, hint: number][] | undefined>(1 << 10).fill(undefined);
for (const entry of [...HINT_BY_STEM].sort(([a], [b]) => b.length - a.length)) {
  const bucket = hashLetterPair(entry[0].charCodeAt(0), entry[0].charCodeAt(1));
  STEMS_BY_PREFIX[bucket] = [...(STEMS_BY_PREFIX[bucket] ?? []), entry];
}

export function readElementHints(element: Element): number {
  const hints = HINT_BY_STEM.get(element.tag) ?? (element.tag === 'figcaption' ? Hint.caption : 0);
  if (!element.hasAttributes()) return hints;
  return (
    hints |
    parseHints(element.getAttributeRange('class')) |
    parseHints(element.getAttributeRange('id') ?? element.getAttributeRange('data-testid')) |
    parseHints(element.getAttributeRange('itemprop') ?? element.getAttributeRange('rel'))
  );
}

function parseHints(range: BufferRange | undefined): number {
  if (!range) return 0;
  const { units } = sourceBuffer;
  let hints = 0;
  for (let offset = range.start; offset < range.end; offset++) {
    const stems = STEMS_BY_PREFIX[hashLetterPair(units[offset], units[offset + 1])];
    if (!stems) continue;
    for (const entry of stems) {
      if (!matchesName(offset, entry[0])) continue;
      hints |= entry[1];
      offset += entry[0].length - 1;
      break;
    }
  }
  return hints;
}

/**
 * A wrapper with more text than this beyond the block's own is a page region, and does not describe the
 * block.
 */
const MAX_WRAPPER_EXTRA_LENGTH = 120;
const MAX_WRAPPER_DEPTH = 3;
/**
 * A class such as "has-sidebar" on a box with a larger ratio of the page's text describes the page, not a
 * region.
 */
const MAX_REGION_RATIO = 0.5;
const MAX_REGION_DEPTH = 12;
/** Hints that also apply when they are on distant ancestors. */
const REGION_HINTS =
  Hint.comment |
  Hint.teaser |
  Hint.aside |
  Hint.footer |
  Hint.menu |
  Hint.header |
  Hint.dialog |
  Hint.post |
  Hint.author;

const BLOCK_FEATURES = HINT_NAMES.map((name) => `block hint ${name}`);
const REGION_FEATURES = HINT_NAMES.map((name) => `region hint ${name}`);

/** Computes hints for a page's blocks. Boxes are read lazily and cached, because most are never queried. */
export class HintIndex {
  private readonly hintsByBox = new Map<LayoutBox, number>();
  private readonly pageLength: number;

  constructor(layout: PageLayout) {
    this.pageLength = layout.boxes[0].length;
    retainHiddenClass(this);
  }

  getBoxHints(box: LayoutBox): number {
    let hints = this.hintsByBox.get(box);
    if (hints === undefined) {
      hints = readElementHints(box.element);
      this.hintsByBox.set(box, hints);
    }
    return hints;
  }

  /** Returns the hints of the boxes that contain little text besides `block`. */
  getBlockHints(block: LayoutBlock): number {
    let hints = 0;
    let box: LayoutBox | null = block.box;
    for (
      let level = 0;
      box && level < MAX_WRAPPER_DEPTH && box.length <= block.length + MAX_WRAPPER_EXTRA_LENGTH;
      level++
    ) {
      hints |= this.getBoxHints(box);
      box = box.parent;
    }
    return hints;
  }

  /** Returns the hints of the page regions that contain `block`. */
  getRegionHints(block: LayoutBlock): number {
    let hints = 0;
    const maxLength = this.pageLength * MAX_REGION_RATIO;
    let box: LayoutBox | null = block.box;
    for (let level = 0; box && level < MAX_REGION_DEPTH && box.length <= maxLength; level++) {
      hints |= this.getBoxHints(box);
      box = box.parent;
    }
    return hints & REGION_HINTS;
  }

  /** Adds the hints of `block`, its regions and `inlineHints` to `candidate` as features. */
  addFeatures(candidate: FieldCandidate<unknown>, block: LayoutBlock, inlineHints = 0): void {
    const blockHints = this.getBlockHints(block) | inlineHints;
    const regionHints = this.getRegionHints(block);
    addHintFeatures(candidate, blockHints, BLOCK_FEATURES);
    addHintFeatures(candidate, regionHints, REGION_FEATURES);
    candidate.addFeature('hidden', block.box.hiddenBy !== null);
  }
}

function addHintFeatures(
  candidate: FieldCandidate<unknown>,
  hints: number,
  features: readonly string[],
): void {
  for (let bit = 0; hints >> bit; bit++) if (hints & (1 << bit)) candidate.addFeature(features[bit]);
}
