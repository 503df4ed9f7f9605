import type { VisibleDate } from './visible-date.js';
import { findVisibleDates } from './visible-date.js';
import type { VisibleElement, VisibleTree } from './visible-tree.js';

const DATE_NAME = /date|time|author|byline|meta|posted|created/;
const DATE_LABEL = /^\s?(?:posted|submitted|verfasst|geschrieben|posté|publicado)\b/i;
const OTHER_DATE_NAME =
  /join|regist|member-since|user-?(?:info|extras|stats)|post-?profile|edit|modified|last-?(?:seen|visit|active)|signature|post[/-]parent\b/;
const OTHER_DATE_LABEL =
  /(?:join(?:ed| date)?|since|regist\w+|seit|last (?:seen|visit)|edit(?:ed)?|modified)\W{0,3}(?:on\W)?$/i;
const QUOTE_NAME = /\bquote\b/;
const MAX_BYLINE_LENGTH = 100;

/** Finds the publication dates of the posts of one page. */
export class PostDateFinder {
  readonly #tree: VisibleTree;
  readonly #language: string | undefined;
  /** The elements of the dates found so far, one for each template. */
  readonly #examples: VisibleElement[] = [];

  constructor(tree: VisibleTree, language: string | undefined) {
    this.#tree = tree;
    this.#language = language;
  }

  /** Returns the date that markup or a label identifies. `nodes` are the post's element and its descendants. */
  findMarkedDate(nodes: readonly VisibleElement[]): VisibleDate | undefined {
    const shortNodes = nodes.filter(({ textLength }) => textLength < MAX_BYLINE_LENGTH);
    const findMarked = (candidates: readonly VisibleElement[]) =>
      this.findDate(
        nodes[0],
        candidates.filter((node) => this.#isMarkedAsDate(node)),
      );
    // Posts share a template, so most need only the element that an earlier post had its date in.
    const date = findMarked(
      shortNodes.filter((node) => this.#examples.some((example) => isSameField(example, node))),
    );
    if (date) return date;
    const firstDate = findMarked(shortNodes);
    if (firstDate && this.#examples.length < MAX_TEMPLATES) this.#examples.push(firstDate.node);
    return firstDate;
  }

  /** Returns the publication date of `post` among `candidates`. */
  findDate(post: VisibleElement, candidates: readonly VisibleElement[]): VisibleDate | undefined {
    const dates = findVisibleDates(this.#tree, candidates, this.#language).filter(({ node }) =>
      isPublicationDate(this.#tree, node, post),
    );
    // A post's date often links to the post. The date in the user's panel, which comes first, does not.
    return dates.slice(0, 3).find(({ node }) => node.findClosest(({ isLink }) => isLink, 2)) ?? dates[0];
  }

  #isMarkedAsDate(node: VisibleElement): boolean {
    const isMarked =
      node.element.tag.includes('time') ||
      node.hasName(DATE_NAME) ||
      DATE_LABEL.test(this.#tree.text.slice(node.start, node.end));
    return (
      isMarked &&
      !node.findClosest((part) => part.element.tag === 'blockquote' || part.hasName(QUOTE_NAME), 4)
    );
  }
}

const MAX_TEMPLATES = 4;

const isSameField = (a: VisibleElement, b: VisibleElement) =>
  a.depth === b.depth &&
  a.element.tag === b.element.tag &&
  a.kind === b.kind &&
  a.parent?.kind === b.parent?.kind;

/** Whether the date in `node` is not that of an edit, or of the user's registration. */
function isPublicationDate(tree: VisibleTree, node: VisibleElement, post: VisibleElement): boolean {
  const firstDigit =
    node.start + Math.max(0, tree.text.slice(node.start, node.end).search(/(?:\p{L}{3,9}\.? )?\d/u));
  const before = tree.text.slice(Math.max(post.start, firstDigit - 25), firstDigit);
  if (/\b(?:asked|answered|posted)\W*$/i.test(before)) return true;
  const isOther = (ancestor: VisibleElement) => !ancestor.contains(post) && ancestor.hasName(OTHER_DATE_NAME);
  return !OTHER_DATE_LABEL.test(before) && !node.findClosest(isOther, 4);
}
