import { BlockDecision } from '../content/decisions.js';
import type { Element, Node } from '../html/tree.js';
import { findClosest } from '../html/walk.js';
import { computeCost, createCandidates } from './candidates.js';
import { getChildElements } from './conditions.js';
import type { Labels } from './labels.js';
import type { Sample, SampleBlock, SubtreeSums } from './sample.js';
import { isKeptBlock, isVisible } from './sample.js';
import type { Selector } from './syntax.js';
import { toXPath } from './syntax.js';

// A container's error on a page is its weighted wrong text, divided by the length of the page's content.
/** Losing content is worse than keeping boilerplate. */
const LOSS_WEIGHT = 3;
/** Varying text that the model drops may be content that it missed. */
const UNCERTAIN_WEIGHT = 0.25;
/** Text that a rule strips matters only on pages where that rule fails. */
const STRIPPED_WEIGHT = 0.1;
/** The model keeps some tables of contents and links to other pages, which are outside the body. */
const LINK_WEIGHT = 0.1;
/** The error of a container with any text besides the content, which may grow on other pages. */
const NOISE_ERROR = 0.01;
/** The error of a page on which a selector matches nothing, so that the model finds the content. */
const NO_MATCH_ERROR = 0.3;
/** Several matches are probably fragments of the body. */
const MULTIPLE_MATCH_ERROR = 0.05;
const ERROR_PER_SELECTOR_COST = 0.004;
/** Among containers with the same text, an outer one also holds the parts that only other pages have. */
const ERROR_PER_DEPTH = 0.001;
/** A page's `<body>` also holds what only other pages have around the content, such as comments. */
const ROOT_ERROR = 0.01;

/** Candidates come from this many pages, and are evaluated on all. */
const MAX_SEED_PAGES = 5;
const MAX_CONTAINER_DEPTH = 32;
const SELECTORS_PER_CONTAINER = 3;

/** Returns `<body>` and its nested descendants that hold most of the content, outermost first. */
function findContainers({ document }: Sample, getContentLength: SubtreeSums): Element[] {
  const containers: Element[] = [];
  const holdsMost = (element: Element) => 2 * getContentLength(element) > getContentLength(document);
  let container: Element | undefined = document.body;
  for (
    ;
    container && containers.length < MAX_CONTAINER_DEPTH;
    container = getChildElements(container).find(holdsMost)
  )
    containers.push(container);
  return containers;
}

function findUniqueSelectors(container: Element, { document, search }: Sample): Selector[] {
  const selectors: Selector[] = [];
  for (const selector of createCandidates(container, document, { positions: search.positions })) {
    if (search.selectsOnly(selector, (element) => element === container)) selectors.push(selector);
    if (selectors.length === SELECTORS_PER_CONTAINER) break;
  }
  return selectors;
}

function createErrorFunction(sample: Sample, labels: Labels, stripped: ReadonlySet<Node>) {
  const getContentLength = sample.sumLengths((block, node) => {
    if (!labels.isContent(block, node) || stripped.has(node)) return 0;
    return 2 * block.linkLength > block.length ? LINK_WEIGHT : 1;
  });
  const getNoiseWeight = (block: SampleBlock, node: Node) => {
    if (!isVisible(block) || block.decision === BlockDecision.Title) return 0;
    if (stripped.has(node)) return STRIPPED_WEIGHT;
    if (isKeptBlock(block) || labels.isContent(block, node)) return 0;
    return labels.template.isRepeated(block) ? 1 : UNCERTAIN_WEIGHT;
  };
  const getNoiseLength = sample.sumLengths(getNoiseWeight);
  const contentLength = getContentLength(sample.document);
  return (selector: Selector): number => {
    const matches = new Set(sample.search.select(selector));
    if (matches.size === 0) return NO_MATCH_ERROR;
    let [noiseLength, lostLength] = [0, contentLength];
    for (const match of matches) {
      if (findClosest(match.parent as Element, (ancestor) => matches.has(ancestor))) continue;
      noiseLength += getNoiseLength(match);
      lostLength -= getContentLength(match);
    }
    return (
      Math.min((noiseLength + LOSS_WEIGHT * lostLength) / Math.max(contentLength, 1), LOSS_WEIGHT) +
      (noiseLength > 0 ? NOISE_ERROR : 0)
    );
  };
}

/** Returns the selector of the element that best separates the content from the template, on all pages. */
export function learnBody(labels: Labels, stripped: ReadonlySet<Node>): Selector | undefined {
  const samples = labels.template.samples.filter(
    (sample) => labels.getPageLabels(sample).getContentLength(sample.document) > 0,
  );
  const candidates = new Map<string, { selector: Selector; depth: number }>();
  for (const sample of samples.slice(0, MAX_SEED_PAGES)) {
    findContainers(sample, labels.getPageLabels(sample).getContentLength).forEach((container, depth) => {
      for (const selector of findUniqueSelectors(container, sample))
        candidates.set(toXPath(selector), { selector, depth });
    });
  }
  const errorFunctions = samples.map((sample) => createErrorFunction(sample, labels, stripped));
  const ranked = [...candidates.values()].map(({ selector, depth }) => {
    const meanError = errorFunctions.reduce((sum, getError) => sum + getError(selector), 0) / samples.length;
    return {
      selector,
      error:
        meanError +
        (samples.some(({ search }) => search.select(selector).length > 1) ? MULTIPLE_MATCH_ERROR : 0) +
        ERROR_PER_SELECTOR_COST * computeCost(selector) +
        (depth === 0 ? ROOT_ERROR : ERROR_PER_DEPTH * depth),
    };
  });
  return ranked.sort((a, b) => a.error - b.error)[0]?.selector;
}

/** The largest ratio of dropped text to content that a body may have and still be kept whole. */
const MAX_DROPPED_RATIO = 0.1;

/**
 * Whether, on at least half of the pages, the body has much text that the model drops and no rule strips, such as
 * recommended products. A little of it is more likely content that the model missed.
 */
export function needsPruning(labels: Labels, body: ReadonlySet<Node>, stripped: ReadonlySet<Node>): boolean {
  const { samples } = labels.template;
  const isNoisy = (sample: Sample) => {
    const getDroppedLength = sample.sumLengths(
      (block, node) =>
        isVisible(block) &&
        !isKeptBlock(block) &&
        block.decision !== BlockDecision.Title &&
        body.has(node) &&
        !stripped.has(node) &&
        !labels.isContent(block, node),
    );
    const { getContentLength } = labels.getPageLabels(sample);
    return getDroppedLength(sample.document) > MAX_DROPPED_RATIO * getContentLength(sample.document);
  };
  return 2 * samples.filter(isNoisy).length >= samples.length;
}
