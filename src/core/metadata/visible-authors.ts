import type { LayoutBlock } from '../content/layout.js';
import { retainHiddenClass } from '../hidden-classes.js';
import type { Element } from '../html/tree.js';
import { getVisibleText } from '../html/walk.js';
import type { AuthorLists } from './declared-authors.js';
import { readElementHints } from './hints.js';
import { AUTHOR, BY, EDITED, OTHER_CREDIT, PUBLISHED, WEAK_BY, WRITTEN } from './keywords.js';
import type { MetadataLines } from './lines.js';
import {
  cleanAuthors,
  computeCommonWordRatio,
  deduplicateNames,
  getAuthorLabelLength,
  isLikelyPerson,
  startsWithAuthorLabel,
} from './names.js';
import type { FieldCandidate } from './ranker.js';
import type { WordFilter } from './words.js';
import { createKeywordFilter, createNameFilter } from './words.js';

const MAX_DISTANT_LINES = 3;
/** In blocks from the title. Only a page that may be an article or a thread is searched further. */
const MAX_NEARBY_DISTANCE = 40;
const MAX_DISTANT_WORDS = 14;
/** Lines more than this many blocks from paragraph text are skipped, which excludes menus. */
const MAX_PARAGRAPH_DISTANCE = 4;

/** Maximum distance from the title, in blocks, of a name that has no label or markup. */
const MAX_UNLABELLED_NAME_DISTANCE = 4;
const MAX_SENTENCE_WORDS = 8;
/** Enough for a link and its wrapper on each name of the longest byline. */
const MAX_INLINES = 300;

/** Built on first use, because hashing words in many scripts takes milliseconds. */
let labelWordFilter: WordFilter | undefined;
/** As in "Written and photographed by". */
const MAX_LABEL_WORDS = 4;
const INLINE_LABEL = new RegExp(`(?<=[ |·•,.)\\d])(?:${BY}[ :：]|${AUTHOR} ?[:：/／])`, 'i');
/** Korean and Japanese put the word for a reporter after the name. */
const REPORTER = /^\S{2,5} ?(?:기자|특파원|記者)(?: |$)/;
const WEAK_LABEL = new RegExp(`^${WEAK_BY}:? `, 'i');
const CREDIT = new RegExp(`(?<!(?:and|&|und) )\\b${OTHER_CREDIT}(?: ${BY})?[ :]*$`, 'i');
const MAX_CREDIT_LENGTH = 30;
const EDIT_NOTICE = new RegExp(`^\\(?${EDITED}(?![a-zà-ÿ])(?!.*(?:${WRITTEN}|${PUBLISHED}))`, 'i');
/** An edit notice, a name and a reputation score. */
const MAX_SIGNATURE_BLOCKS = 4;
/** Lower-case words before "by" make it a preposition in a sentence, unless the last one is "written" or similar. */
const CLAUSE_END = new RegExp(`(?: [a-zà-ÿа-я][^ ]*){2}(?<! ${WRITTEN}|\\b(?:ago|[ap]\\.?m\\.?)) $`);
/** Matches a phrase that starts with two lower-case words and has a third, as no name does. */
const LOWER_CASE_PHRASE = /^(?:[a-zà-ÿа-я][^ A-Z]* ){2}[a-zà-ÿа-я]/;
const PERSON_CLASS = /[aA]ut(?:h?or|eur)|[bB]y-?[lL]ine|[uU]ser-?[nN]ame|[wW]riter|creator|posted-by/;
const PROFILE_URL =
  /[/?](?:authors?|autor(?:en|es|in|e)?|auteurs?|by|profiles?|people|staff|team|contributors?|writers?|journalists?|members?|users?|u)[/=.].|^\/@|member(?:list)?\.php/i;

/** Adds the visible names to `lists`: after "By", in elements with author markup, and near the title. */
export class BylineReader {
  private readonly lists: AuthorLists;
  private readonly declared: FieldCandidate<string[]>[];
  private readonly labelWords: WordFilter;
  private readonly declaredNames: WordFilter;
  private readonly lines: MetadataLines;
  private readonly blockByCandidate = new Map<FieldCandidate<string[]>, LayoutBlock>();
  private lastParsed: { byline: string; names: string[] } | undefined = undefined;
  /** The names in consecutive profile links, and the blocks of the first and last link. */
  private profileLinks: { names: string[]; first: LayoutBlock; last: LayoutBlock } | undefined = undefined;

  constructor(lists: AuthorLists, lines: MetadataLines) {
    this.lists = lists;
    this.declared = [...lists.values()];
    labelWordFilter ??= createKeywordFilter(BY, WEAK_BY, WRITTEN, AUTHOR, '기자 특파원');
    this.labelWords = labelWordFilter;
    this.declaredNames = createNameFilter(this.declared.map(({ value }) => value[0]));
    this.lines = lines;
    retainHiddenClass(this);
  }

  /** Reads the blocks around the title. Returns whether the search must continue with `readRemainingBlocks`. */
  readHeader(): boolean {
    const { lines } = this;
    const unmatched = lines.headerBlocks.filter((block) => this.isMenuItem(block) || !this.readLine(block));
    const { profileLinks } = this;
    if (profileLinks && profileLinks.names.length > 1)
      this.addCandidate(deduplicateNames(profileLinks.names), 'all links to profiles', profileLinks.first);
    const isFound = [...this.blockByCandidate.keys()].some(
      (candidate) => candidate.hasFeature('declared') || candidate.hasFeature('after "By"'),
    );
    if (isFound || !lines.page.mayHaveDistantByline) return false;
    for (const block of unmatched) this.readUnlabelledName(block);
    // A name far from the title does not outrank a declared person.
    const isPerson = ({ features, key, value }: FieldCandidate<string[]>) =>
      !features.has('of another entity') &&
      isLikelyPerson(value[0]) &&
      !lines.page.site.resemblesSiteName(key);
    return !this.declared.some(isPerson);
  }

  readRemainingBlocks(): void {
    const { lines } = this;
    lines.readRemainingBlocks(
      MAX_DISTANT_LINES,
      lines.page.isAuthored ? Infinity : MAX_NEARBY_DISTANCE,
      (block) => this.mayBeByline(block) && this.readLine(block),
    );
  }

  /** Most short blocks are plain links in a list, and can be skipped. */
  private isMenuItem({ box, length, linkLength, link }: LayoutBlock): boolean {
    return (
      linkLength === length &&
      box.element.tag === 'li' &&
      link !== null &&
      !isProfileLink(link) &&
      !hasAuthorMarkup(box.element)
    );
  }

  /** A cheap prefilter, because it runs on most short blocks of the page. */
  private mayBeByline(block: LayoutBlock): boolean {
    const { lines } = this;
    const { index, box, inlines } = block;
    if (
      block.wordCount > MAX_DISTANT_WORDS ||
      !lines.page.sumParagraphLength(index - MAX_PARAGRAPH_DISTANCE, index + MAX_PARAGRAPH_DISTANCE)
    )
      return false;
    if (hasAuthorMarkup(box.element) || (inlines.length > 0 && hasAuthorMarkup(inlines[0]))) return true;
    return (
      (block.linkLength < block.length &&
        this.labelWords.mayMatch(block, lines.page.layout, MAX_LABEL_WORDS) &&
        startsWithAuthorLabel(block.text)) ||
      this.isUnderLabel(block) ||
      (block.link !== null && lines.hasTimeElement(block))
    );
  }

  /** Returns whether `block` produced any candidate. */
  private readLine(block: LayoutBlock): boolean {
    const { lines } = this;
    const { layout } = lines.page;
    const { box } = block;
    const mayHaveLabel = this.labelWords.mayMatch(block, layout);
    const isUnderLabel = this.isUnderLabel(block);
    const isSmallWrapper = box.parent && box.parent.end - box.parent.first <= 3;
    const isMarked = hasAuthorMarkup(box.element) || (isSmallWrapper && hasAuthorMarkup(box.parent.element));
    if (
      !mayHaveLabel &&
      !isUnderLabel &&
      !isMarked &&
      !block.inlines.some(isPersonElement) &&
      !(this.declared.length > 0 && this.declaredNames.mayMatch(block, layout))
    )
      return false;
    const text = lines.getText(block);
    if (EDIT_NOTICE.test(text)) return false;
    let hasCandidate = false;
    const addByline = (byline: string, feature: string, start: number, hints = 0) => {
      const before =
        start > 0 ? text.slice(Math.max(0, start - MAX_CREDIT_LENGTH), start) : lines.getLabel(block);
      const names = before && CREDIT.test(before) ? [] : this.parseNames(byline);
      hasCandidate = this.addCandidate(names, feature, block, hints) || hasCandidate;
      return names;
    };

    const labelStart = mayHaveLabel ? findLabelOffset(text) : -1;
    const isStrongLabel =
      labelStart === 0 ||
      (labelStart > 0 &&
        (/^\S+ ?[:：]/.test(text.slice(labelStart)) ||
          lines.getDates(block).some(({ end }) => Math.abs(end - labelStart) <= 3)));
    let labelledNames: string[] = [];
    if (isStrongLabel || (labelStart > 0 && !CLAUSE_END.test(text.slice(0, labelStart))))
      labelledNames = addByline(
        text.slice(labelStart),
        isStrongLabel ? 'after "By"' : 'after "by" in a line',
        labelStart,
      );
    else if (isUnderLabel) addByline(text, 'under "By"', 0);
    else if (WEAK_LABEL.test(text)) addByline(text.replace(WEAK_LABEL, ''), 'after "de"', 0);
    const labelEnd = labelStart >= 0 ? labelStart + getAuthorLabelLength(text.slice(labelStart)) : -1;

    for (const element of block.inlines.slice(0, MAX_INLINES)) {
      const isProfile = isProfileLink(element);
      const isPerson = isProfile || hasAuthorMarkup(element);
      if (!isPerson && labelEnd < 0) continue;
      const name = getVisibleText(element);
      const start = text.indexOf(name);
      if (start === labelEnd && start > 0 && labelledNames.length < 2)
        addByline(name, 'element after "By"', labelStart);
      if (!isPerson) continue;
      const names = addByline(
        name,
        isProfile ? 'link to a profile' : 'marked element',
        start,
        readElementHints(element),
      );
      if (isProfile && !this.isInEditSignature(block)) this.addProfileLink(names, block);
    }
    if (isMarked) addByline(text, 'marked line', 0);
    for (const { value } of this.declared) {
      const start = text.indexOf(value[0]);
      if (start >= 0) addByline(value.join('; '), 'declared name in a line', start);
    }
    return hasCandidate;
  }

  private readUnlabelledName(block: LayoutBlock): void {
    const { capitalizedWordCount, wordCount, digitCount, index } = block;
    if (
      capitalizedWordCount < 2 ||
      (digitCount === 0 && wordCount > capitalizedWordCount + 1 + Math.floor(wordCount / MAX_SENTENCE_WORDS))
    )
      return;
    const { page, headingIndex } = this.lines;
    const isBesideDate = this.isBesideDate(block);
    const isUnderTitle = index >= headingIndex && index <= headingIndex + MAX_UNLABELLED_NAME_DISTANCE;
    // On other pages, a lone capitalized phrase is a subtitle or a link, but a list is still a byline.
    if (!isBesideDate && !(isUnderTitle && (page.isAuthored || page.hasLongSlug || block.commaCount > 0)))
      return;
    const text = this.lines.getText(block);
    // Most such lines are headings or links, in which no word could be a name.
    if (digitCount === 0 && computeCommonWordRatio(text) === 1) return;
    const names = this.parseNames(text);
    if (names.every(isLikelyPerson))
      this.addCandidate(names, isBesideDate ? 'name beside the date' : 'name under the title', block);
  }

  /**
   * Caches the last result, because one byline is often parsed as a line, as a marked element and as a link.
   */
  private parseNames(byline: string): string[] {
    if (this.lastParsed?.byline !== byline) {
      const names = cleanAuthors(byline);
      this.lastParsed = { byline, names: LOWER_CASE_PHRASE.test(names[0] ?? '') ? [] : names };
    }
    return this.lastParsed.names;
  }

  private addProfileLink(names: readonly string[], block: LayoutBlock): void {
    if (names.length === 0) return;
    this.profileLinks ??= { names: [], first: block, last: block };
    if (Math.abs(block.index - this.profileLinks.last.index) > 2) return;
    this.profileLinks.names.push(...names);
    this.profileLinks.last = block;
  }

  private isUnderLabel(block: LayoutBlock): boolean {
    const label = this.lines.getLabelBlock(block);
    return (
      label !== undefined &&
      this.labelWords.mayMatch(label, this.lines.page.layout) &&
      getAuthorLabelLength(label.text) === label.text.length
    );
  }

  /** Whether `block` follows a notice such as "edited 3 March" in a small box, and so names the editor. */
  private isInEditSignature(block: LayoutBlock): boolean {
    const { blocks } = this.lines.page.layout;
    let box = block.box;
    while (box.parent && box.first === block.index) box = box.parent;
    if (box.end - box.first > MAX_SIGNATURE_BLOCKS || box.first === block.index) return false;
    const { text } = blocks[box.first];
    return EDIT_NOTICE.test(text) && !startsWithAuthorLabel(block.text);
  }

  private isBesideDate({ index }: LayoutBlock): boolean {
    const nearbyBlocks = this.lines.page.layout.blocks.slice(Math.max(0, index - 2), index + 3);
    return nearbyBlocks.some(
      (block) =>
        block.wordCount <= 2 * MAX_SENTENCE_WORDS &&
        (this.lines.hasTimeElement(block) || this.lines.getDates(block).length > 0),
    );
  }

  private addCandidate(names: string[], feature: string, block: LayoutBlock, hints = 0): boolean {
    const candidate =
      names.length > 0 &&
      !this.lines.isInComments(block) &&
      !this.isInEditSignature(block) &&
      this.lists.addNames(names, `byline: ${feature}`);
    if (!candidate) return false;
    if (!this.blockByCandidate.has(candidate)) {
      const { box } = block;
      candidate.addFeature('nearest to the title', this.blockByCandidate.size === 0);
      candidate.addFeature('beside the date', this.isBesideDate(block));
      candidate.addFeature(
        'beside an image',
        [box.parent, box.parent?.parent].some(
          (ancestor) => ancestor?.imageCount === 1 && ancestor.end - ancestor.first <= 4,
        ),
      );

      candidate.addFeature(
        'in a sentence',
        block.wordCount > MAX_SENTENCE_WORDS && /[.!?]$/.test(block.text),
      );
      candidate.addFeature('entirely link text', block.linkLength === block.length);
      this.lines.addFeatures(candidate, block, hints);
      this.blockByCandidate.set(candidate, block);
    }
    candidate.addFeature('visible more than once', this.blockByCandidate.get(candidate) !== block);
    candidate.addFeature(feature);
    return true;
  }
}

function findLabelOffset(text: string): number {
  return startsWithAuthorLabel(text) || REPORTER.test(text) ? 0 : text.search(INLINE_LABEL);
}

function isPersonElement(element: Element): boolean {
  return isProfileLink(element) || hasAuthorMarkup(element);
}

function hasAuthorMarkup(element: Element): boolean {
  return element.hasAttributes() && PERSON_CLASS.test(element.attribute('itemprop') ?? element.className);
}

function isProfileLink(element: Element): boolean {
  return (
    element.tag === 'a' &&
    (PROFILE_URL.test(element.rawAttribute('href') ?? '') || element.attribute('rel') === 'author')
  );
}
