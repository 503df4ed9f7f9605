// From any context node, the matches on a `following` or `preceding` axis, or on their sibling forms, are a slice
// of one list: all matches in the page, or among the siblings. The list is built once, and predicates narrow the
// slice, so that `//p/following::p[last() - 1]` does not traverse the page once per paragraph.

import type { Element, Node } from '../../html/tree.js';
import { walkTree } from '../../html/walk.js';
import { appendToMultimap } from '../../multimap.js';
import { MemoCache } from '../memo.js';
import type { QueryNode } from '../nodes.js';
import { getRootNode, getTreeNode, sortInDocumentOrder } from '../nodes.js';
import { isPositional } from './analysis.js';
import type { AxisName } from './axes.js';
import { isReverseAxis } from './axes.js';
import type { IndexRange, IndexRanges } from './positions.js';
import {
  compileOffsets,
  compileOffsetTest,
  complementRanges,
  countIndexes,
  selectOffsets,
} from './positions.js';
import type { NodeSetTransform } from './predicates.js';
import { combineWithAnd, compilePredicates } from './predicates.js';
import type { XPathExpression } from './syntax.js';
import type { EvaluationScope, Evaluator, XPathCompiler } from './values.js';

/** The nodes on the axis of one context node. */
interface AxisSlice {
  /** The page's root or the siblings' parent. It identifies `nodes`. */
  readonly root: QueryNode;
  /** In the direction of the axis. */
  readonly nodes: readonly QueryNode[];
  readonly ranges: IndexRanges;
}

type SliceTransform = (slice: AxisSlice, scope: EvaluationScope) => AxisSlice;

interface MatchList {
  readonly nodes: QueryNode[];
  /** The number of matches before each node, in document order. */
  readonly starts: Map<Node, number>;
  /** The number of matches before the end of each node's subtree. */
  readonly ends: Map<Node, number>;
}

function listMatches(root: Element, axis: AxisName, isMatch: (node: Node) => boolean): MatchList {
  const list: MatchList = { nodes: [], starts: new Map(), ends: new Map() };
  const { nodes, starts, ends } = list;
  const entersElements = !axis.endsWith('-sibling');
  walkTree(
    root,
    (node) => {
      starts.set(node, nodes.length);
      if (isMatch(node)) nodes.push(node);
      ends.set(node, nodes.length);
      return entersElements;
    },
    (element) => ends.set(element, nodes.length),
  );
  if (isReverseAxis(axis)) nodes.reverse();
  return list;
}

function compileAxisSlice(axis: AxisName, isMatch: Evaluator<boolean>): Evaluator<AxisSlice> {
  const memo = new MemoCache<MatchList>();
  const isSiblingAxis = axis.endsWith('-sibling');
  return (context, scope) => {
    const node = getTreeNode(context);
    if (!node.parent || (isSiblingAxis && context.type === 'attribute'))
      return { root: context, nodes: [], ranges: [] };
    const root = isSiblingAxis ? node.parent : (getRootNode(node) as Element);
    const { nodes, starts, ends } =
      memo.get(root) ??
      memo.set(
        root,
        listMatches(root, axis, (other) => isMatch(other, scope)),
      );
    const start = starts.get(node) as number;
    if (!isReverseAxis(axis)) {
      // An element's content follows its attributes.
      const first =
        context.type === 'attribute' ? start + Number(nodes[start] === node) : (ends.get(node) as number);
      return { root, nodes, ranges: [[first, nodes.length]] };
    }
    const skipped: IndexRange[] = [[0, nodes.length - start]];
    for (let ancestor = node.parent; ancestor !== root; ancestor = ancestor.parent as Element) {
      const index = nodes.length - 1 - (starts.get(ancestor) as number);
      if (nodes[index] === ancestor) skipped.push([index, index + 1]);
    }
    return { root, nodes, ranges: complementRanges([...skipped, [nodes.length, Infinity]]) };
  };
}

function createPositionTransform(getOffsets: Evaluator<IndexRanges>): SliceTransform {
  return ({ root, nodes, ranges }, scope) => {
    const offsets = getOffsets(root, { ...scope, size: countIndexes(ranges) });
    return { root, nodes, ranges: selectOffsets(ranges, offsets) };
  };
}

/** Filters the whole list once, and maps the ranges of each slice to the filtered list. */
function createFilterTransform(isMatch: Evaluator<boolean>): SliceTransform {
  const memo = new MemoCache<{ matches: QueryNode[]; matchCounts: number[] }>();
  const filterList = (nodes: readonly QueryNode[], scope: EvaluationScope) => {
    const [matches, matchCounts]: [QueryNode[], number[]] = [[], [0]];
    for (const node of nodes) matchCounts.push(isMatch(node, scope) ? matches.push(node) : matches.length);
    return { matches, matchCounts };
  };
  return (slice, scope) => {
    const { root, nodes, ranges } = slice;
    if (ranges.length === 0) return slice;
    const { matches, matchCounts } = memo.get(root) ?? memo.set(root, filterList(nodes, scope));
    return {
      root,
      nodes: matches,
      ranges: ranges.map(([start, end]) => [matchCounts[start], matchCounts[end]]),
    };
  };
}

/** Returns `undefined` if `predicate` must be evaluated for each position, as `position() mod 2` must. */
function compileTransforms(
  predicate: XPathExpression,
  compiler: XPathCompiler,
): SliceTransform[] | undefined {
  if (!isPositional(predicate)) return [createFilterTransform(compiler.boolean(predicate))];
  const getOffsets = compileOffsets(predicate, compiler);
  if (getOffsets) return [createPositionTransform(getOffsets)];
  if (predicate.kind !== 'and') return undefined;
  // `[position() > 1 and @id]` is `[position() > 1][@id]`.
  const filters = predicate.operands.filter((operand) => !isPositional(operand));
  const positional = compileOffsetTest(
    { ...predicate, operands: predicate.operands.filter(isPositional) },
    compiler,
  );
  return (
    positional && [
      createPositionTransform(positional),
      createFilterTransform(combineWithAnd(filters.map(compiler.boolean))),
    ]
  );
}

/** Returns the nodes in `ranges`, which may overlap, once each. */
function collectNodes(nodes: readonly QueryNode[], ranges: IndexRanges): QueryNode[] {
  const found: QueryNode[] = [];
  let index = 0;
  for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0]))
    for (index = Math.max(index, start); index < end; index++) found.push(nodes[index]);
  return found;
}

export interface SlicedStep {
  readonly select: NodeSetTransform;
  /** Returns the number of nodes that the step selects from one context node. */
  readonly count: Evaluator<number>;
}

/** Compiles a step whose candidates satisfy `isMatch`, and which then applies `predicates`. */
export function compileSlicedStep(
  axis: AxisName,
  isMatch: Evaluator<boolean>,
  predicates: XPathExpression[],
  compiler: XPathCompiler,
): SlicedStep {
  const transforms: SliceTransform[] = [];
  const remaining = [...predicates];
  for (; remaining.length > 0; remaining.shift()) {
    const compiled = compileTransforms(remaining[0], compiler);
    if (!compiled) break;
    transforms.push(...compiled);
  }
  const applyRemaining = compilePredicates(remaining, compiler);
  const getAxisSlice = compileAxisSlice(axis, isMatch);
  const getSlice: Evaluator<AxisSlice> = (context, scope) =>
    transforms.reduce((slice, transform) => transform(slice, scope), getAxisSlice(context, scope));
  const listNodes: Evaluator<QueryNode[]> = (context, scope) => {
    const { nodes, ranges } = getSlice(context, scope);
    return applyRemaining(collectNodes(nodes, ranges), scope);
  };
  const select: NodeSetTransform = (contexts, scope) => {
    if (contexts.length === 1) {
      const found = listNodes(contexts[0], scope);
      return isReverseAxis(axis) ? found.reverse() : found;
    }
    const found = new Set<QueryNode>();
    const rangesByList = new Map<readonly QueryNode[], IndexRange[]>();
    for (const context of contexts) {
      if (remaining.length > 0) for (const node of listNodes(context, scope)) found.add(node);
      else {
        const { nodes, ranges } = getSlice(context, scope);
        for (const range of ranges) appendToMultimap(rangesByList, nodes, range);
      }
    }
    return sortInDocumentOrder([
      ...found,
      ...[...rangesByList].flatMap(([nodes, ranges]) => collectNodes(nodes, ranges)),
    ]);
  };
  const count: Evaluator<number> = (context, scope) =>
    remaining.length > 0 ? listNodes(context, scope).length : countIndexes(getSlice(context, scope).ranges);
  return { select, count };
}
