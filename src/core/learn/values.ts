import { Trait } from '../html/tags.js';
import type { Document, Element, Text } from '../html/tree.js';
import { walkTree } from '../html/walk.js';
import { withoutBreakHints } from '../metadata/text.js';
import { findCommonAncestor } from './records.js';

export interface ValueMatch {
  element: Element;
  /** The attribute that holds the value. Undefined if the element's text does. */
  attribute?: string;
  /** Whether the text or attribute is the value, with nothing around it. */
  isExact: boolean;
}

/** Removes the differences between a text as it is typeset and as a person types or copies it. */
function normalizeValue(text: string): string {
  return withoutBreakHints(text.normalize('NFKC'))
    .toLowerCase()
    .replace(/[‘’‚‛′`´“”„‟″«»"]/g, "'")
    .replace(/[‐-―−]/g, '-')
    .replaceAll('ς', 'σ');
}

const removeWhitespace = (text: string) => text.replace(/\s+/g, '');

const isWordCharacter = (character = '') => /[\p{Script=Latin}\p{N}]/u.test(character);

interface RankedMatch extends ValueMatch {
  /** Whether the value starts or ends in the middle of a word, as "10" does in "2010". */
  readonly splitsWord: boolean;
  /** The length of the text or attribute. */
  readonly length: number;
}

interface TextMatch extends RankedMatch {
  /** The text nodes in which the value starts and ends. */
  readonly first: Text;
  readonly last: Text;
}

/** The text of a page without whitespace, which markup adds and removes freely. */
class TextIndex {
  readonly text: string;
  /** The offset of each text node. */
  private readonly offsets: number[] = [];
  private readonly nodes: Text[] = [];
  /** The offsets at which whitespace was removed or a text node starts. */
  private readonly boundaries = new Set<number>();
  private readonly lengths = new Map<Element, number>();

  constructor(root: Element) {
    let text = '';
    const starts: number[] = [];
    walkTree(
      root,
      (node) => {
        if (node.type === 'element') {
          if (node.traits & Trait.Unrendered && node.tag !== 'head' && node.tag !== 'title') return false;
          starts.push(text.length);
        } else if (node.type === 'text' && !node.isBlank()) {
          this.offsets.push(text.length);
          this.nodes.push(node);
          for (const word of normalizeValue(node.text).split(/\s+/)) {
            this.boundaries.add(text.length);
            text += word;
          }
        }
        return true;
      },
      (element) => this.lengths.set(element, text.length - (starts.pop() as number)),
    );
    this.text = text;
  }

  /** Returns the smallest element around each occurrence of `value`. */
  find(value: string): TextMatch[] {
    const { text, offsets, nodes } = this;
    const matches: TextMatch[] = [];
    const isInsideWord = (offset: number) =>
      !this.boundaries.has(offset) && isWordCharacter(text[offset - 1]) && isWordCharacter(text[offset]);
    let nodeIndex = 0;
    const advanceTo = (offset: number) => {
      while (offsets[nodeIndex + 1] <= offset) nodeIndex++;
      return nodes[nodeIndex];
    };
    for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length)) {
      const end = start + value.length;
      const [first, last] = [advanceTo(start), advanceTo(end - 1)];
      const element =
        first.parent === last.parent
          ? (first.parent as Element)
          : findCommonAncestor([first.parent, last.parent] as Element[]);
      const length = this.lengths.get(element) ?? text.length;
      const splitsWord = isInsideWord(start) || isInsideWord(end);
      matches.push({ element, first, last, isExact: length === value.length, splitsWord, length });
    }
    return matches;
  }
}

/** These hold code or names, and no values. */
const IGNORED_ATTRIBUTE = /^(?:class|style|on[a-z]+)$/;

function findInAttributes(document: Document, value: string): RankedMatch[] {
  const matches: RankedMatch[] = [];
  walkTree(document, (element) => {
    if (element.type !== 'element' || !element.hasAttributes()) return true;
    for (const [attribute, rawText] of element.attributes) {
      const text = IGNORED_ATTRIBUTE.test(attribute) ? '' : removeWhitespace(normalizeValue(rawText));
      if (!text.includes(value)) continue;
      matches.push({ element, attribute, isExact: text === value, splitsWord: false, length: text.length });
    }
    return true;
  });
  return matches;
}

/** Visible text ranks before attributes and the title, and an exact match before one that only holds the value. */
function getRank({ element, attribute, isExact, splitsWord }: RankedMatch): number {
  const isInvisible = attribute !== undefined || element.tag === 'title';
  return (isExact ? 0 : splitsWord ? 4 : 2) + Number(isInvisible);
}

const compareMatches = (a: RankedMatch, b: RankedMatch) => getRank(a) - getRank(b) || a.length - b.length;

/** Returns the occurrences of `value` in the text of `root`, best first. */
export function findInText(root: Element, value: string): TextMatch[] {
  const normalized = removeWhitespace(normalizeValue(value));
  return normalized ? new TextIndex(root).find(normalized).sort(compareMatches) : [];
}

/**
 * Returns the smallest elements whose text or attribute is or contains `value`, best first. Case, whitespace
 * and the style of quotes and dashes are ignored.
 */
export function findElementsByValue(document: Document, value: string): ValueMatch[] {
  const normalized = removeWhitespace(normalizeValue(value));
  if (!normalized) return [];
  const seen = new Set<Element>();
  const matches: RankedMatch[] = findInText(document, value);
  return matches
    .concat(findInAttributes(document, normalized))
    .sort(compareMatches)
    .filter(({ element }) => !seen.has(element) && seen.add(element))
    .map(({ element, attribute, isExact }) => ({ element, isExact, ...(attribute && { attribute }) }));
}
