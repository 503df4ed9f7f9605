import { isConsentManager } from '../../content/assembly/consent.js';
import { isKept } from '../../content/decisions.js';
import type { LayoutBlock, PageLayout } from '../../content/layout.js';
import { retainHiddenClass } from '../../hidden-classes.js';
import type { Document } from '../../html/tree.js';
import type { PageMarkup } from '../../metadata/markup.js';
import type { PhrasePatterns } from './phrases.js';
import { CONSENT, matchesPhrases, normalizeForMatching } from './phrases.js';
import { createAncestorPredicate, isSiteBoilerplate } from './regions.js';
import type { PageWidgets } from './widgets.js';
import { findWidgets } from './widgets.js';

export interface StatusInput {
  readonly document: Document;
  readonly markup: PageMarkup;
  readonly layout: PageLayout;
  /** The `BlockDecision` of each block. */
  readonly decisions: Int8Array;
  /**
   * Whether the caller selected the content explicitly. It then counts as content at any position on the
   * page.
   */
  readonly isExplicitSelection?: boolean;
}

/** Non-link text of at least this length is a sentence rather than a label. */
const MIN_SENTENCE_LENGTH = 60;
/** A kept paragraph of this length is content, regardless of its ancestors' classes. */
const MIN_CONTENT_BLOCK_LENGTH = 150;
/** Allows for a site name, a slogan and a greeting. */
const MAX_OFF_TOPIC_LINES = 3;
const TITLE_SEPARATOR = /\s[-–—|·»:]+\s|[|｜_]/;
const HEADING_TAG = /^h[1-3]$/;

export const getPlainTextLength = ({ length, linkLength, controlLength }: LayoutBlock): number =>
  length - linkLength - controlLength;

export const isSentence = (block: LayoutBlock): boolean => getPlainTextLength(block) >= MIN_SENTENCE_LENGTH;

/** Whether the block is a sentence of any length, rather than a name, a label or a copyright line. */
export const isStatement = (block: LayoutBlock): boolean =>
  isSentence(block) || (getPlainTextLength(block) > 0 && /^[^©]*[^.][.!?。]$/.test(block.text));

export const sumBlockLengths = (blocks: readonly LayoutBlock[]): number =>
  blocks.reduce((sum, { length }) => sum + length, 0);

export const getNormalizedText = (block: LayoutBlock): string => normalizeForMatching(block.text);

/** The visible content of a page with little text. `lines` and `widgets` are computed lazily. */
export class VisibleContent {
  readonly page: StatusInput;
  /** The candidate content blocks. Dropped sentences are included, in case the model is wrong. */
  readonly body: readonly LayoutBlock[];
  readonly isInConsentBanner = createAncestorPredicate(isConsentManager);
  private readonly isInBoilerplate = createAncestorPredicate(isSiteBoilerplate);
  private cachedLines: LayoutBlock[] | undefined = undefined;
  private cachedWidgets: PageWidgets | undefined = undefined;

  constructor(page: StatusInput) {
    this.page = page;
    this.body = page.layout.blocks.filter((block) => {
      const kept = this.isKept(block);
      if (kept && page.isExplicitSelection) return true;
      if (!kept && !isSentence(block)) return false;
      if (this.isVisibleLine(block) && !this.isInConsentBanner(block)) return true;
      return (
        kept &&
        getPlainTextLength(block) >= MIN_CONTENT_BLOCK_LENGTH &&
        !matchesPhrases(CONSENT, getNormalizedText(block))
      );
    });
    retainHiddenClass(this);
  }

  isKept({ index }: LayoutBlock): boolean {
    return isKept(this.page.decisions[index]);
  }

  /** Whether the block is visible and outside the site's navigation and footer. */
  isVisibleLine(block: LayoutBlock): boolean {
    return !block.box.hiddenBy && !this.isInBoilerplate(block);
  }

  get lines(): readonly LayoutBlock[] {
    this.cachedLines ??= this.page.layout.blocks.filter((block) => this.isVisibleLine(block));
    return this.cachedLines;
  }

  get widgets(): PageWidgets {
    this.cachedWidgets ??= findWidgets(this.page.document);
    return this.cachedWidgets;
  }

  /** The segments of the title, and the headings before the first sentence. */
  get headlines(): string[] {
    const end = this.body.find(isSentence)?.index ?? Number.POSITIVE_INFINITY;
    const headings = this.lines.filter(({ index, box }) => index <= end && HEADING_TAG.test(box.element.tag));
    return normalizeForMatching(this.page.markup.title ?? '')
      .split(TITLE_SEPARATOR)
      .concat(headings.map(getNormalizedText));
  }

  /**
   * Whether several lines that do not match `phrases`, such as a product's price and features, precede
   * `endIndex`.
   */
  hasOffTopicLinesBefore(endIndex: number, phrases: PhrasePatterns): boolean {
    const isOffTopic = (block: LayoutBlock) =>
      block.index < endIndex &&
      getPlainTextLength(block) > 0 &&
      !matchesPhrases(phrases, getNormalizedText(block));
    return this.body.filter(isOffTopic).length > MAX_OFF_TOPIC_LINES;
  }

  /**
   * Whether the body blocks that do not match `phrases` have a total length of at most `maxOffTopicLength`.
   */
  isOnlyAbout(phrases: PhrasePatterns, maxOffTopicLength: number): boolean {
    let remainingLength = maxOffTopicLength;
    return this.body.every((block) => {
      // Links to suggested pages are not content of this page.
      if (block.linkLength === block.length && phrases.hasSuggestedLinks) return true;
      if (!matchesPhrases(phrases, getNormalizedText(block))) remainingLength -= block.length;
      return remainingLength >= 0;
    });
  }
}
