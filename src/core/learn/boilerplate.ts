import { Trait } from '../html/tags.js';
import type { Element, Node } from '../html/tree.js';
import { findClosest, findElement, getNextNode, walkTree } from '../html/walk.js';
import { appendToMultimap } from '../multimap.js';
import { getConditions, isMeaningful } from './conditions.js';
import type { Target } from './examples.js';
import type { Labels } from './labels.js';
import { createLiteralXPath, getNormalizedText } from './literals.js';
import { describeNode } from './rules.js';
import type { Sample } from './sample.js';
import { collectSubtrees, isPhrase } from './sample.js';
import type { Strip } from './strips.js';
import { createNamedCandidates, selectTargets } from './strips.js';
import type { Step } from './syntax.js';
import { toCss, toXPath } from './syntax.js';

/** The ratio of an element's text that must be links, comments or repeated for it to be stripped by name. */
const MIN_BOILERPLATE_RATIO = 0.6;
/** Shorter text that the model keeps is a label, such as "Parameters", which repeats but belongs to the content. */
const MIN_REPEATED_SENTENCE_LENGTH = 40;
/** Each distinct element costs a search of every page. Templates have far fewer parts than this. */
const MAX_EXAMINED_ELEMENTS = 300;
/** A bar of links to the next and previous pages, with their titles, is shorter than this. */
const MAX_PAGER_LENGTH = 400;
/** A longer text outside a link is a sentence. */
const MAX_LABEL_LENGTH = 100;
/** Keeps a rule from stripping an element that has a sentence on another page. */
const HAS_NO_SENTENCE = `[not(.//text()[string-length(normalize-space()) > ${MAX_LABEL_LENGTH}][not(ancestor::a | parent::script | parent::style)])]`;

const NAVIGATION_NAME = /(?<![a-z])(?:nav|pager|pagination|breadcrumb|prev|share|sharing|social)/i;
/** Names that say that an element is not content, whatever its text. */
const BOILERPLATE_NAME = new RegExp(
  `${NAVIGATION_NAME.source}|(?<![a-z])(?:menu|footer|contentinfo|comments|related|newsletter|promo|advert|cookie)`,
  'i',
);
const CONTROL_TAGS = new Set(['a', 'button', 'summary']);

/** Parts of a text's structure, which are meaningless to strip alone. */
const isStructural = ({ tag, traits }: Element) =>
  (traits & (Trait.Heading | Trait.TablePart)) !== 0 ||
  /^(?:pre|code|dt|dd|dl|li|figcaption|summary)$/.test(tag);

const isInEntry = (element: Element) => findClosest(element, ({ tag }) => /^(?:pre|code|dd|li)$/.test(tag));

const countPages = (targets: readonly Target[]) => new Set(targets.map(({ sample }) => sample)).size;

/** Returns the text nodes in `root`, with whether each is in a link. */
function listTexts(root: Element): { text: string; isLink: boolean }[] {
  const texts = [];
  for (let node: Node | null = root; node; node = getNextNode(node, root)) {
    if (node.type !== 'text' || node.isBlank() || (node.parent as Element).traits & Trait.RawText) continue;
    texts.push({
      text: getNormalizedText(node),
      isLink: findClosest(node, ({ tag }) => tag === 'a') !== undefined,
    });
  }
  return texts;
}

const hasSentence = ({ node }: Target<Element>) =>
  listTexts(node).some(({ text, isLink }) => !isLink && text.length > MAX_LABEL_LENGTH);

/** Whether all `targets` have a link with the same text, such as "Next". */
function shareLink(targets: readonly Target<Element>[]): boolean {
  const linkTexts = targets.map(
    ({ node }) => new Set(listTexts(node).flatMap(({ text, isLink }) => (isLink ? text : []))),
  );
  return linkTexts.reduce((shared, texts) => shared.intersection(texts)).size > 0;
}

/** Finds the parts of the template: named elements that are never content, and text that repeats exactly. */
class BoilerplateFinder {
  readonly strips: Strip[] = [];
  private readonly labels: Labels;
  private readonly samples: readonly Sample[];
  private readonly stripped = new Set<Node>();
  private readonly examined = new Set<string>();
  private readonly repeatedByLength = new Map<number, Target<Element>[]>();
  private readonly controlsByName = new Map<string, Target<Element>[]>();

  constructor(labels: Labels, earlierStrips: readonly Strip[]) {
    this.labels = labels;
    this.samples = labels.template.samples;
    for (const { targets } of earlierStrips) this.markStripped(targets);
    for (const sample of this.samples) {
      for (const node of sample.elements) {
        const target = { sample, node };
        if (this.isRepeated(target)) appendToMultimap(this.repeatedByLength, sample.getLength(node), target);
        const name = CONTROL_TAGS.has(node.tag) && getConditions(node).find(isMeaningful);
        if (name) appendToMultimap(this.controlsByName, node.tag + name.css, target);
      }
    }
  }

  /** Examines the elements of a page from the outside in, until one is stripped. */
  examineBlocks(sample: Sample): void {
    walkTree(sample.document.body, (node) => {
      if (node.type !== 'element' || sample.getLength(node) === 0 || this.stripped.has(node)) return false;
      if (node.traits & Trait.TablePart) return true;
      if (isStructural(node) || isPhrase(node)) return false;
      return !this.add(this.findNamedStrip({ sample, node }) ?? this.findTextStrip({ sample, node }));
    });
  }

  /** Strips each kind of link or button that always has the same text, such as "Edit" or "View source". */
  examineControls(): void {
    for (const targets of this.controlsByName.values()) {
      const remaining = targets.filter(
        ({ sample, node }) => !this.stripped.has(node) && sample.getLength(node) > 0,
      );
      if (countPages(remaining) < this.labels.template.minPageCount) continue;
      const text = getNormalizedText(remaining[0].node);
      const isSameControl = ({ sample, node }: Target<Element>) =>
        sample.getLength(node) < MIN_REPEATED_SENTENCE_LENGTH &&
        this.labels.getPageLabels(sample).getProtectedLength(node) === 0 &&
        getNormalizedText(node) === text &&
        !isPhrase(node) &&
        !isInEntry(node);
      if (/\p{L}/u.test(text) && remaining.every(isSameControl)) this.add(createTextStrip(remaining));
    }
  }

  private add(strip: Strip | undefined): boolean {
    if (!strip) return false;
    this.strips.push(strip);
    this.markStripped(strip.targets);
    return true;
  }

  private markStripped(targets: readonly Target[]): void {
    for (const node of collectSubtrees(targets.map((target) => target.node))) this.stripped.add(node);
  }

  private isRepeated({ sample, node }: Target<Element>): boolean {
    const { getRepeatedLength, getProtectedLength } = this.labels.getPageLabels(sample);
    const length = sample.getLength(node);
    return length > 0 && getRepeatedLength(node) === length && getProtectedLength(node) === 0;
  }

  /**
   * Whether the model drops all of the element, and its text confirms that. If `hasBoilerplateName`, the model may
   * keep what repeats, and labels need no confirmation.
   */
  private isBoilerplate(target: Target<Element>, hasBoilerplateName: boolean): boolean {
    const { sample, node } = target;
    const labels = this.labels.getPageLabels(sample);
    const keptLength = hasBoilerplateName ? labels.getContentLength(node) : labels.getKeptLength(node);
    if (keptLength + labels.getProtectedLength(node) > 0) return false;
    const isConfirmed = labels.getBoilerplateLength(node) >= MIN_BOILERPLATE_RATIO * sample.getLength(node);
    return isConfirmed || (hasBoilerplateName && !hasSentence(target));
  }

  /** Whether `targets` are bars of links to other pages. The model may keep one for the page titles in it. */
  private arePagers(targets: readonly Target<Element>[], name: string): boolean {
    const isContent = (element: Element) =>
      (element.traits & Trait.Heading) !== 0 || this.labels.targets.keptNodes.has(element);
    const isBar = ({ sample, node }: Target<Element>) =>
      sample.getLength(node) <= MAX_PAGER_LENGTH && !isContent(node) && !findElement(node, isContent);
    const isPageLink = (element: Element) => /\b(?:next|prev)\b/.test(element.attribute('rel') ?? '');
    return (
      targets.every(isBar) &&
      (NAVIGATION_NAME.test(name) || targets.some(({ node }) => findElement(node, isPageLink))) &&
      !targets.some(hasSentence) &&
      shareLink(targets)
    );
  }

  private isNew(key: string): boolean {
    if (this.examined.has(key) || this.examined.size >= MAX_EXAMINED_ELEMENTS) return false;
    this.examined.add(key);
    return true;
  }

  private findNamedStrip(target: Target<Element>): Strip | undefined {
    const { sample, node } = target;
    const name = [node.tag, node.className, node.attribute('id'), node.attribute('role')].join(' ');
    const isCandidate =
      this.isBoilerplate(target, BOILERPLATE_NAME.test(name)) || this.arePagers([target], name);
    if (!isCandidate || !this.isNew(name.replace(/\d+/g, ''))) return undefined;
    for (const selector of createNamedCandidates(node, sample)) {
      const targets = selectTargets(selector, this.samples);
      if (countPages(targets) < this.labels.template.minPageCount) continue;
      const subject = toCss([selector.at(-1) as Step]);
      const hasBoilerplateName = BOILERPLATE_NAME.test(subject);
      const isBoilerplate = (other: Target<Element>) => this.isBoilerplate(other, hasBoilerplateName);
      if (!targets.every(isBoilerplate) && !this.arePagers(targets, subject)) continue;
      const hasSentences = targets.some(hasSentence);
      if (hasSentences && !hasBoilerplateName) continue;
      const comment = `Not content on ${countPages(targets)} pages: ${describeNode(node)}`;
      const value =
        toXPath(selector) + (hasSentences || NAVIGATION_NAME.test(subject) ? '' : HAS_NO_SENTENCE);
      return { rule: { directive: 'strip', value, comment }, targets };
    }
    return undefined;
  }

  private findTextStrip(target: Target<Element>): Strip | undefined {
    if (!this.isRepeated(target)) return undefined;
    const { tag } = target.node;
    const length = target.sample.getLength(target.node);
    const text = getNormalizedText(target.node);
    // Pages share a price or a count by coincidence.
    const isValue = length < MIN_REPEATED_SENTENCE_LENGTH && /\d/.test(text);
    if (isValue || !this.isNew(`${tag} ${text}`)) return undefined;
    const targets = (this.repeatedByLength.get(length) ?? []).filter(
      ({ node }) => node.tag === tag && getNormalizedText(node) === text,
    );
    const isKept = targets.some(
      ({ sample, node }) => this.labels.getPageLabels(sample).getKeptLength(node) > 0,
    );
    const isProven = isKept
      ? countPages(targets) === this.samples.length && length >= MIN_REPEATED_SENTENCE_LENGTH
      : countPages(targets) >= this.labels.template.minPageCount;
    return isProven ? createTextStrip(targets) : undefined;
  }
}

function createTextStrip(targets: readonly Target<Element>[]): Strip | undefined {
  const [{ sample, node }] = targets;
  const value = createLiteralXPath(node, sample);
  const comment = `Repeats on ${countPages(targets)} pages: ${describeNode(node)}`;
  return value ? { rule: { directive: 'strip', value, comment }, targets } : undefined;
}

/** Returns the rules that strip the template from the pages. */
export function learnTemplateStrips(labels: Labels, earlierStrips: readonly Strip[]): Strip[] {
  const finder = new BoilerplateFinder(labels, earlierStrips);
  for (const sample of labels.template.samples) finder.examineBlocks(sample);
  finder.examineControls();
  return finder.strips;
}
