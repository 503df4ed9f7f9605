// css-select only tests single elements. Selectors that depend on related elements are implemented here, in
// linear time.
import { compile, type Options } from 'css-select';
import { isTraversal, type PseudoSelector, parse, type Selector, SelectorType } from 'css-what';
import type { Element, Node } from '../../html/tree.js';
import { getTextContent } from '../../html/walk.js';
import { isElement } from '../nodes.js';
import { COMBINATORS, type ElementPredicate, getNextElement, getPreviousElement } from './combinators.js';
import { compileNthPredicate } from './sibling-index.js';

const adapter: Options<Node, Element>['adapter'] = {
  isTag: isElement,
  getName: (element) => element.tag,
  getAttributeValue: (element, name) => element.attribute(name),
  hasAttrib: (element, name) => element.hasAttribute(name),
  getText: getTextContent,
  getParent: (element) => element.parent,
  getChildren: (node) => (node.type === 'element' ? node.children : []),
  getSiblings: (node) => node.parent?.children ?? [node],
  // Only css-select's own traversal calls this, and that traversal is not used.
  removeSubsets: (nodes) => nodes,
};

const CSS_SELECT_OPTIONS = { adapter, cacheResults: false, relativeSelector: false };

const combinePredicates =
  (first: ElementPredicate, second: ElementPredicate): ElementPredicate =>
  (element) =>
    first(element) && second(element);
const negatePredicate =
  (predicate: ElementPredicate): ElementPredicate =>
  (element) =>
    !predicate(element);

export interface CompiledSelectorList {
  matches: ElementPredicate;
  /** The tag of every match, or `*`. */
  tag: string;
  /** Whether an alternative begins with `:scope`, so that the matches depend on the element searched. */
  usesScope: boolean;
}

/** Throws a plain `Error` whose message is the reason that `selector` is invalid. */
export function compileSelectorList(selector: string, scope?: Element): CompiledSelectorList {
  const list = parse(selector);
  const matches = compileAlternatives(list, (tokens) => compileComplex(tokens, scope));
  const [tag, ...otherTags] = new Set(list.map(getSubjectTag));
  return { matches, tag: otherTags.length > 0 ? '*' : tag, usesScope: list.some(startsWithScope) };
}

function startsWithScope([first, second]: Selector[]): boolean {
  return first.type === SelectorType.Pseudo && first.name === 'scope' && second && isTraversal(second);
}

function getSubjectTag(tokens: Selector[]): string {
  const lastCompound = tokens.slice(tokens.findLastIndex(isTraversal) + 1);
  return lastCompound.find((token) => token.type === SelectorType.Tag)?.name.toLowerCase() ?? '*';
}

function compileAlternatives(
  list: Selector[][],
  compileAlternative: (tokens: Selector[]) => ElementPredicate,
): ElementPredicate {
  if (list.length === 0) throw new Error('it is empty');
  const predicates = list.map((tokens) => compileAlternative(tokens));
  return predicates.length === 1
    ? predicates[0]
    : (element) => predicates.some((predicate) => predicate(element));
}

/** A compound selector, such as `a.next`, and the combinator that precedes it. */
interface CompoundSelector {
  combinator: SelectorType | undefined;
  tokens: Selector[];
}

function splitCompounds(tokens: Selector[]): CompoundSelector[] {
  const compounds: CompoundSelector[] = isTraversal(tokens[0]) ? [] : [{ combinator: undefined, tokens: [] }];
  for (const token of tokens) {
    if (isTraversal(token)) compounds.push({ combinator: token.type, tokens: [] });
    else compounds[compounds.length - 1].tokens.push(token);
  }
  if (compounds.some((compound) => compound.tokens.length === 0)) throw new Error('it ends in a combinator');
  return compounds;
}

function getRelations({ combinator = SelectorType.Descendant }: CompoundSelector) {
  const relations = COMBINATORS[combinator];
  if (!relations) throw new Error('its combinators must be a space, >, + or ~');
  return relations;
}

/** Without `scope`, `:scope` is the root element. */
function compileComplex(tokens: Selector[], scope?: Element): ElementPredicate {
  const [first, ...rest] = splitCompounds(tokens);
  if (first.combinator) throw new Error('it begins with a combinator');
  return rest.reduce(
    (earlier, compound) =>
      combinePredicates(compileCompound(compound), getRelations(compound).backwards(earlier)),
    scope && startsWithScope(tokens) ? (element) => element === scope : compileCompound(first),
  );
}

/** Compiles an argument of `:has()`. A leading `:scope` refers to the element itself. */
function compileRelative(tokens: Selector[]): ElementPredicate {
  return splitCompounds(startsWithScope(tokens) ? tokens.slice(1) : tokens).reduceRight<ElementPredicate>(
    (later, compound) => getRelations(compound).forwards(combinePredicates(compileCompound(compound), later)),
    () => true,
  );
}

function compileCompound({ tokens }: CompoundSelector): ElementPredicate {
  const pseudoPredicates = tokens.map((token) =>
    token.type === SelectorType.Pseudo ? compilePseudo(token) : undefined,
  );
  const delegatedTokens = tokens.filter((_, index) => !pseudoPredicates[index]);
  // The cheap predicates run first.
  return pseudoPredicates
    .filter((predicate) => predicate !== undefined)
    .reduce(combinePredicates, compile<Node, Element>([delegatedTokens], CSS_SELECT_OPTIONS));
}

const NTH_PSEUDO_CLASS = /^nth-(last-)?(child|of-type)$/;
const EDGE_PSEUDO_CLASS = /^(first|last|only)-(child|of-type)$/;
const OF_SELECTOR_CLAUSE = /\sof\s(.*)/is;

const getTag = (element: Element) => element.tag;

/** Returns `undefined` for a pseudo-class that css-select must evaluate or reject. */
function compilePseudo({ name, data }: PseudoSelector): ElementPredicate | undefined {
  if (Array.isArray(data)) {
    if (name === 'has') return compileAlternatives(data, compileRelative);
    if (name === 'not') return negatePredicate(compileAlternatives(data, compileComplex));
    return ['is', 'where', 'matches'].includes(name) ? compileAlternatives(data, compileComplex) : undefined;
  }
  const [, side, siblingGroup] = (data === null ? EDGE_PSEUDO_CLASS : NTH_PSEUDO_CLASS).exec(name) ?? [];
  if (!siblingGroup) return undefined;
  if (data === null) {
    const compileEdge = (fromEnd: boolean): ElementPredicate =>
      siblingGroup === 'child'
        ? (element) => (fromEnd ? getNextElement : getPreviousElement)(element) === null
        : compileNthPredicate('1', getTag, fromEnd);
    return side === 'only'
      ? combinePredicates(compileEdge(false), compileEdge(true))
      : compileEdge(side === 'last');
  }
  if (siblingGroup === 'of-type') return compileNthPredicate(data, getTag, Boolean(side));
  const [formula, selector] = data.split(OF_SELECTOR_CLAUSE);
  const isCounted = selector === undefined ? () => true : compileSelectorList(selector).matches;
  return compileNthPredicate(formula, (element) => (isCounted(element) ? '' : undefined), Boolean(side));
}
