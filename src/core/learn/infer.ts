import type { Document, Element } from '../html/tree.js';
import { containsNode } from '../html/walk.js';
import { compileCss } from '../query/css.js';
import type { QueryNode } from '../query/nodes.js';
import { compileXPath } from '../query/xpath/xpath.js';
import { createCandidates, getAncestors, sortByCost } from './candidates.js';
import { getConditions, isMeaningful } from './conditions.js';
import { generalizePath } from './generalize.js';
import { findCommonAncestor, findRecord, findSimilarSiblings } from './records.js';
import { SelectorSearch } from './search.js';
import type { Selector, Step } from './syntax.js';
import { toCss, toXPath } from './syntax.js';

export interface InferredSelector {
  css: string;
  /** Selects the same elements as `css`. With a scope, it begins with `.`. */
  xpath: string;
  /** In document order. */
  matches: Element[];
}

export interface InferOptions {
  /** The element that the selector is evaluated on, such as a record. The examples must be its descendants. */
  scope?: Element;
  /** Elements that the selector must not match. */
  excluded?: readonly Element[];
  /** Also select the elements that are like a single example. Several examples imply it. */
  isRepeated?: boolean;
}

/**
 * Infers a short selector that matches `examples` and is likely to work on other pages of the site. Returns
 * `undefined` if there is none.
 */
export function inferSelector(
  document: Document,
  examples: readonly Element[],
  { scope = document, excluded = [], isRepeated = false }: InferOptions = {},
): InferredSelector | undefined {
  const isInScope = (element: Element) => element !== scope && containsNode(scope, element);
  const distinct = [...new Set(examples)];
  if (
    distinct.length === 0 ||
    !distinct.every((example) => isInScope(example) && !excluded.includes(example))
  )
    return undefined;
  const search = new SelectorSearch(scope);
  const [first] = distinct;
  if (distinct.length === 1 && !isRepeated)
    return findExactSelector(
      createCandidates(first, scope, { positions: search.positions }),
      distinct,
      search,
    );
  const path = generalizePath(distinct, excluded.filter(isInScope), search);
  if (!path) return undefined;
  const candidates = createCandidates(first, scope, { tag: (path.at(-1) as Step).tag });
  return findExactSelector(sortByCost([...candidates, ...shortenPath(path)]), search.select(path), search);
}

/** The longest tail of a path that is tried, besides the whole path. */
const MAX_TAIL_STEPS = 8;

/** Returns `path` and its tails, each alone and below one of the earlier steps. */
function shortenPath(path: Selector): Selector[] {
  const asDescendant = (step: Step): Step => ({ ...step, isChild: false });
  const tails = path.slice(-MAX_TAIL_STEPS).flatMap((_, index): Selector[] => {
    const [head, ...rest] = path.slice(-index - 1);
    const tail = [asDescendant(head), ...rest];
    const anchors = path.slice(0, -index - 1).filter(({ conditions }) => conditions.length > 0);
    return [tail, ...anchors.slice(-MAX_TAIL_STEPS).map((anchor) => [asDescendant(anchor), ...tail])];
  });
  return [...tails, path];
}

/** Returns the first candidate that selects exactly `matches`, which are in document order. */
function findExactSelector(
  candidates: readonly Selector[],
  matches: Element[],
  search: SelectorSearch,
): InferredSelector | undefined {
  const { scope } = search;
  const expected = new Set(matches);
  const isScoped = scope.parent !== null;
  const isExpected = (nodes: readonly QueryNode[]) =>
    nodes.length === matches.length && nodes.every((node, index) => node === matches[index]);
  for (const selector of candidates) {
    if (!search.selectsOnly(selector, (element) => expected.has(element))) continue;
    if (!matches.every((element) => search.matches(element, selector))) continue;
    // Without `:scope`, CSS also matches the first step against the scope and its ancestors. It also ignores
    // the case of some attribute values, so both forms are checked.
    const forms = !isScoped ? [false] : selector[0].isChild ? [true] : [false, true];
    const css = forms
      .map((hasScopePrefix) => toCss(selector, hasScopePrefix))
      .find((text) => isExpected(compileCss(text).all(scope, search.index)));
    const xpath = toXPath(selector, isScoped);
    if (css && isExpected(compileXPath(xpath)(scope) as QueryNode[])) return { css, xpath, matches };
  }
  return undefined;
}

/**
 * Infers a selector for the repeated record that contains `examples`, which may be fields of one record or of
 * several. Returns `undefined` if nothing around them repeats.
 */
export function inferRecordSelector(
  document: Document,
  examples: readonly Element[],
): InferredSelector | undefined {
  if (
    examples.length === 0 ||
    !examples.every((example) => example !== document && containsNode(document, example))
  )
    return undefined;
  const records = findRecords(document, examples);
  const unwrapped = records?.map((record) => unwrapRecord(record, examples));
  return unwrapped && inferSelector(document, unwrapped, { isRepeated: true });
}

/** Returns the named element that fills an unnamed `record`, as a card fills its column of a grid. */
function unwrapRecord(record: Element, examples: readonly Element[]): Element {
  const isNamed = (element: Element) => getConditions(element).some(isMeaningful);
  const [child, ...others] = record.children.filter(
    (node) => node.type === 'element' || (node.type === 'text' && !node.isBlank()),
  );
  const isWrapper =
    record.tag === 'div' && others.length === 0 && !isNamed(record) && !examples.includes(record);
  return isWrapper && child?.type === 'element' && isNamed(child) && !examples.includes(child)
    ? child
    : record;
}

function findRecords(document: Document, examples: readonly Element[]): Element[] | undefined {
  const ancestor = findCommonAncestor(examples);
  const isBelowAncestor = (element: Element) => element !== ancestor && containsNode(ancestor, element);
  const own = examples.map((example) => findRecord(example, document));
  if (own.every((record) => record !== undefined && isBelowAncestor(record) && record.tag === own[0]?.tag))
    return own as Element[];
  const shared = findRecord(ancestor, document);
  if (shared) return [shared];
  // Examples in like children of their common ancestor are in different records.
  const branches = examples
    .filter(isBelowAncestor)
    .map((example) => getAncestors(example, ancestor).at(-1) ?? example);
  if (branches.length < 2) return undefined;
  const similar = findSimilarSiblings(branches[0]);
  return branches.every((branch) => similar.includes(branch)) ? branches : undefined;
}
