import { UnhuskError } from '../errors.js';
import { Trait } from '../html/tags.js';
import type { Element } from '../html/tree.js';
import { containsNode } from '../html/walk.js';
import { parseDate, toIsoDay } from '../metadata/dates.js';
import type { Metadata } from '../metadata/metadata.js';
import { cleanAuthors, deduplicateNames } from '../metadata/names.js';
import { cleanDeclaredText, toComparisonKey } from '../metadata/text.js';
import type { Rule } from '../patterns/directives.js';
import { findFieldMatches, readNodeText } from '../patterns/fields.js';
import { RuleMatcher } from '../patterns/match.js';
import { computeCost, createCandidates } from './candidates.js';
import type { Example } from './examples.js';
import { createNotFoundError, resolveReference } from './examples.js';
import type { LearnedRule } from './rules.js';
import { describeNode } from './rules.js';
import type { Sample } from './sample.js';
import { toXPath, toXPathLiteral } from './syntax.js';
import { findElementsByValue } from './values.js';

export const FIELD_NAMES = ['title', 'author', 'date'] as const;
export type FieldName = (typeof FIELD_NAMES)[number];

/** A field's value as the extractor returns it: one title, one ISO date, or the authors' names. */
type FieldValue = readonly string[];

export function getFieldValue(name: FieldName, { title, authors, published }: Metadata): FieldValue {
  return (name === 'author' ? authors : [name === 'title' ? title : published]).filter(
    (value) => value !== null,
  );
}

function parseValue(name: FieldName, texts: readonly string[], { metadata }: Sample): FieldValue {
  if (name === 'author') return deduplicateNames(texts.flatMap(cleanAuthors));
  const [text = ''] = texts;
  const value = name === 'title' ? cleanDeclaredText(text) : parseDate(text, metadata.language ?? undefined);
  return value ? [value] : [];
}

const toKey = (name: FieldName, value: FieldValue) =>
  value
    .map(name === 'date' ? toIsoDay : toComparisonKey)
    .sort()
    .join();

/** An element or attribute that holds a field's value. */
interface Holder {
  readonly element: Element;
  readonly attribute?: string;
}

const VALUE_ATTRIBUTES = ['datetime', 'content'];
/** Longer text is a paragraph that mentions the value. */
const MAX_HOLDER_LENGTH = 300;
const MAX_DATE_LENGTH = 80;
const MAX_HOLDERS = 12;
const SELECTORS_PER_HOLDER = 3;
const MAX_RULES = 3;

const readHolder = ({ element, attribute }: Holder) =>
  attribute ? (element.attribute(attribute) ?? '') : readNodeText(element);

/** A date is written in many formats, so each short text with a digit is parsed. */
function findDateHolders(value: FieldValue, sample: Sample): Holder[] {
  const key = toKey('date', value);
  const holders: Holder[] = [];
  for (const element of sample.elements) {
    const length = sample.getLength(element);
    const attribute = VALUE_ATTRIBUTES.find((name) => element.hasAttribute(name));
    if (!attribute && (length === 0 || length > MAX_DATE_LENGTH)) continue;
    const text = readHolder({ element, attribute });
    if (!/\d\d/.test(text) || toKey('date', parseValue('date', [text], sample)) !== key) continue;
    if (holders.push({ element, attribute }) === 2 * MAX_HOLDERS) break;
  }
  return holders;
}

function findHolders(name: FieldName, value: FieldValue, sample: Sample): Holder[] {
  if (name === 'date') return findDateHolders(value, sample);
  const matches = findElementsByValue(sample.document, value[0])
    .filter(({ element, attribute }) =>
      attribute ? attribute === 'content' : sample.getLength(element) <= MAX_HOLDER_LENGTH,
    )
    .slice(0, MAX_HOLDERS);
  return matches.flatMap((holder) => (holder.attribute ? [holder] : withWrappers(holder.element, sample)));
}

/** Returns `element` and the short elements around it, such as a link, its heading and its byline. */
function withWrappers(element: Element, { getLength, document }: Sample): Holder[] {
  const wrappers = [element.parent, element.parent?.parent].filter(
    (parent) =>
      parent && parent !== document.body && getLength(element) > 0 && getLength(parent) <= MAX_HOLDER_LENGTH,
  );
  return [element, ...(wrappers as Element[])].map((holder) => ({ element: holder }));
}

const NAME_HINTS: Record<FieldName, RegExp> = {
  title: /h1|title|headline/i,
  author: /author|byline|creator|writer/i,
  date: /publish|posted|created|date|time/i,
};
/** Elements that hold the same value as the field only by coincidence. */
const MISLEADING_NAME =
  /modif|updat|edited|comment|related|breadcrumb|share|nav|site.?name|publisher|copyright|caption|credit/i;
/** Markup that has the same meaning on every template of a site. */
const STANDARD_MARKUP = /^\/\/(?:(?:meta|h1|time)\b|\w+\[@(?:rel|itemprop)=)/;
const NAME_HINT_COST = 3;
/** A rule that cuts the value out of a longer text depends on the text around it. */
const SUBSTRING_COST = 6;

interface Candidate {
  readonly xpath: string;
  readonly cost: number;
  readonly holder: Holder;
  /** Whether it is standard markup for the field, so that it can stand in for another rule. */
  readonly isEvident: boolean;
}

const SEPARATOR_AT_START = /^ ?[^\p{L}\p{N} ]{1,2} ?/u;
const SEPARATOR_AT_END = / ?[^\p{L}\p{N} ]{1,2} ?$/u;

/** Returns an expression for the part of the text of `xpath` that is `value`, such as a title before the site's name. */
function cutValue(xpath: string, text: string, value: string): string | undefined {
  const start = text.toLowerCase().indexOf(value.toLowerCase());
  if (start < 0 || /[\p{Cc}\p{Cs}]/u.test(text)) return undefined;
  const [prefix, suffix] = [text.slice(0, start), text.slice(start + value.length)];
  const [before, after] = [SEPARATOR_AT_END.exec(prefix)?.[0], SEPARATOR_AT_START.exec(suffix)?.[0]];
  // Words next to the value may belong to this page alone.
  if ((prefix && !before) || (suffix && !after)) return undefined;
  const tail = before
    ? `substring-after(normalize-space(${xpath}), ${toXPathLiteral(before)})`
    : `normalize-space(${xpath})`;
  return after ? `substring-before(${tail}, ${toXPathLiteral(after)})` : before && tail;
}

function createHolderCandidates(
  name: FieldName,
  holder: Holder,
  value: FieldValue,
  sample: Sample,
): Candidate[] {
  const { element, attribute } = holder;
  const { document, search, getLength } = sample;
  const keys = new Set(value.map((part) => toKey(name, [part])));
  const results = new Map<Element, boolean>();
  const holdsValue = (other: Element) =>
    results.getOrInsertComputed(other, () => {
      if (other === element || getLength(other) > MAX_HOLDER_LENGTH) return other === element;
      const parts = parseValue(name, [readHolder({ element: other, attribute })], sample);
      return parts.length > 0 && parts.every((part) => keys.has(toKey(name, [part])));
    });
  const candidates: Candidate[] = [];
  for (const selector of createCandidates(element, document, { positions: search.positions })) {
    if (!search.selectsOnly(selector, holdsValue)) continue;
    const xpath = toXPath(selector) + (attribute ? `/@${attribute}` : '');
    const names = xpath.replaceAll('normalize-space', '');
    const [isHinted, isMisleading] = [NAME_HINTS[name], MISLEADING_NAME].map((pattern) =>
      pattern.test(names),
    );
    const hintCost = NAME_HINT_COST * (Number(isMisleading) - Number(isHinted));
    const isVisibleTitle = name === 'title' && (element.traits & Trait.Heading) !== 0;
    const cost = computeCost(selector) + hintCost - Number(isVisibleTitle);
    const substring = name !== 'date' && value.length === 1 && cutValue(xpath, readHolder(holder), value[0]);
    candidates.push({
      xpath,
      cost,
      holder,
      isEvident: isHinted && !isMisleading && STANDARD_MARKUP.test(xpath),
    });
    if (substring)
      candidates.push({ xpath: substring, cost: cost + SUBSTRING_COST, holder, isEvident: false });
    if (candidates.length >= SELECTORS_PER_HOLDER) break;
  }
  return candidates;
}

/** Learns the rule of one field. */
export class FieldLearner {
  private readonly name: FieldName;
  private readonly samples: readonly Sample[];
  private readonly matchers = new Map<Sample, RuleMatcher>();

  constructor(name: FieldName, samples: readonly Sample[]) {
    this.name = name;
    this.samples = samples;
  }

  /**
   * Returns the best rule that yields `example`, then rules for other elements with that value, which apply on
   * pages where the first has no match. Throws `no_match` if there is none.
   */
  learnFromExample(example: Example): LearnedRule[] {
    const { name } = this;
    const seeds = typeof example === 'string' ? this.findText(example) : [this.readElement(example)];
    for (const { sample, value, holders } of seeds) {
      const candidates = holders
        .flatMap((holder) => createHolderCandidates(name, holder, value, sample))
        .filter(({ xpath }) => toKey(name, this.evaluate(xpath, sample)) === toKey(name, value));
      // The user corrects the detected values, so on other pages any value is as good as the detected one.
      const ranked = this.rank(candidates, (actual) => actual.length > 0);
      const selected: Candidate[] = [];
      for (const candidate of ranked) {
        const isOther = ({ holder: { element } }: Candidate) =>
          !containsNode(element, candidate.holder.element) &&
          !containsNode(candidate.holder.element, element);
        if (selected.length === 0 || (candidate.isEvident && selected.every(isOther)))
          selected.push(candidate);
      }
      if (selected.length > 0)
        return selected.slice(0, MAX_RULES).map(({ xpath }) => ({ directive: name, value: xpath }));
    }
    if (typeof example === 'string') throw createNotFoundError(name, example);
    throw new UnhuskError('no_match', `No rule can read the ${name} from ${JSON.stringify(example)}`);
  }

  /**
   * Returns a rule that yields the detected value on at least `minPageCount` pages, and on most of those where it
   * yields any.
   */
  learnFromDetected(minPageCount: number): LearnedRule | undefined {
    const { name, samples } = this;
    const getDetected = ({ metadata }: Sample) => getFieldValue(name, metadata);
    const seeds = samples.filter((sample) => getDetected(sample).length > 0);
    if (seeds.length < minPageCount) return undefined;
    const candidates = seeds.slice(0, MAX_SEED_PAGES).flatMap((sample) => {
      const value = getDetected(sample);
      return findHolders(name, value, sample).flatMap((holder) =>
        createHolderCandidates(name, holder, value, sample),
      );
    });
    // The rule replaces detection, so a date must have the same precision, and a title the same punctuation.
    const [best] = this.rank(
      candidates,
      (actual, sample) => actual.length > 0 && `${actual}` === `${getDetected(sample)}`,
    );
    if (!best || best.count < minPageCount) return undefined;
    const conflicts =
      seeds.filter((sample) => this.evaluate(best.xpath, sample).length > 0).length - best.count;
    return conflicts <= MAX_CONFLICT_RATIO * best.count ? { directive: name, value: best.xpath } : undefined;
  }

  private findText(text: string) {
    const { name } = this;
    return this.samples.flatMap((sample) => {
      const value = parseValue(name, [text], sample);
      return value.length > 0 ? { sample, value, holders: findHolders(name, value, sample) } : [];
    });
  }

  private readElement(reference: Exclude<Example, string>) {
    const { name } = this;
    const [{ sample, node: element }] = resolveReference(name, reference, this.samples);
    const attribute = VALUE_ATTRIBUTES.find(
      (other) => element.hasAttribute(other) && (name === 'date' || element.tag === 'meta'),
    );
    const holder = [{ element, attribute }, { element }].find(
      (other) => parseValue(name, [readHolder(other)], sample).length > 0,
    );
    if (!holder) throw new UnhuskError('no_match', `No ${name} can be read from ${describeNode(element)}`);
    const holders = holder.attribute ? [holder] : withWrappers(element, sample);
    return { sample, value: parseValue(name, [readHolder(holder)], sample), holders };
  }

  private evaluate(xpath: string, sample: Sample): FieldValue {
    const rule: Rule = { directive: this.name, argument: '', value: xpath, file: '', line: 0 };
    const matcher = this.matchers.getOrInsertComputed(sample, ({ document }) => new RuleMatcher(document));
    return parseValue(
      this.name,
      findFieldMatches(rule, matcher).map(({ text }) => text),
      sample,
    );
  }

  /** Sorts `candidates` by the number of pages on which their value `isCorrect`, and then by cost. */
  private rank(candidates: readonly Candidate[], isCorrect: (actual: FieldValue, sample: Sample) => boolean) {
    return [...new Map(candidates.map((candidate) => [candidate.xpath, candidate])).values()]
      .map((candidate) => {
        const { xpath } = candidate;
        const count = this.samples.filter((sample) => isCorrect(this.evaluate(xpath, sample), sample)).length;
        return { ...candidate, count };
      })
      .sort((a, b) => b.count - a.count || a.cost - b.cost);
  }
}

/** Candidates come from this many pages, and are evaluated on all. */
const MAX_SEED_PAGES = 3;
/** Detection is wrong on some pages, and there the rule corrects it. */
const MAX_CONFLICT_RATIO = 0.25;
