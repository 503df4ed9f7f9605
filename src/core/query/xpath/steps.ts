import type { Node } from '../../html/tree.js';
import { containsNode, getNextNode } from '../../html/walk.js';
import type { QueryNode } from '../nodes.js';
import { getTreeNode, sortInDocumentOrder } from '../nodes.js';
import { getMaxPosition, inferAttributeRequirement, isPositional, usesSearchRoot } from './analysis.js';
import type { Axis } from './axes.js';
import { AXES, compileNodeTest, createAttributeAxis, isExactNameTest, isReverseAxis } from './axes.js';
import { canMemoizeAxis, compileNearestMatch } from './nearest.js';
import type { NodeSetTransform } from './predicates.js';
import { combineWithAnd, compilePredicates } from './predicates.js';
import { compileSlicedStep } from './slices.js';
import type { LocationStep, PathExpression, XPathExpression } from './syntax.js';
import type { Evaluator, XPathCompiler } from './values.js';

/** A step, split at its first positional predicate. */
interface StepPlan {
  step: LocationStep;
  axis: Axis;
  /** Combines the node test with the `nonPositional` predicates. */
  isMatch: Evaluator<boolean>;
  nonPositional: XPathExpression[];
  positional: XPathExpression[];
  applyPositional: NodeSetTransform;
}

function planStep(step: LocationStep, compiler: XPathCompiler): StepPlan {
  const firstPositionalIndex = step.predicates.findIndex(isPositional);
  const nonPositional =
    firstPositionalIndex < 0 ? step.predicates : step.predicates.slice(0, firstPositionalIndex);
  const positional = step.predicates.slice(nonPositional.length);
  return {
    step,
    axis:
      step.axis === 'attribute' && isExactNameTest(step.test)
        ? createAttributeAxis(step.test)
        : AXES[step.axis],
    isMatch: combineWithAnd([compileNodeTest(step.axis, step.test), ...nonPositional.map(compiler.boolean)]),
    nonPositional,
    positional,
    applyPositional: compilePredicates(positional, compiler),
  };
}

/** Whether the first positional predicate of `step` is `[1]`. */
function selectsNearest({ predicates }: LocationStep): boolean {
  const predicate = predicates.find(isPositional);
  return predicate?.kind === 'literal' && predicate.value === 1;
}

const isUnfilteredStep = (step: LocationStep | undefined, axis: LocationStep['axis']) =>
  step?.axis === axis && step.test === 'node()' && step.predicates.length === 0;

/**
 * Each stage maps a node-set to the next. `//name` is a single stage, which avoids listing the entire tree.
 */
export function compileSteps(steps: LocationStep[], compiler: XPathCompiler): NodeSetTransform[] {
  return steps.flatMap((step, index) => {
    if (isUnfilteredStep(step, 'self')) return [];
    if (isUnfilteredStep(step, 'descendant-or-self') && steps[index + 1]?.axis === 'child') return [];
    const plan = planStep(step, compiler);
    if (step.axis === 'child' && isUnfilteredStep(steps[index - 1], 'descendant-or-self')) {
      return plan.positional.length > 0
        ? [compileDescendantStage(plan), compileSiblingStage(plan.applyPositional)]
        : compileDescendantStage(plan);
    }
    if (plan.positional.length > 0 && canMemoizeAxis(step)) {
      return selectsNearest(step)
        ? compileNearestStage(plan)
        : compileSlicedStep(step.axis, plan.isMatch, plan.positional, compiler).select;
    }
    return step.axis === 'descendant' && plan.positional.length === 0
      ? compileDescendantStage(plan)
      : compileAxisStage(plan);
  });
}

/** Returns the only step of `expression`, if it is a relative path with one. */
const getOnlyStep = (expression: XPathExpression) =>
  expression.kind === 'path' && expression.from === 'context' && expression.steps.length === 1
    ? expression.steps[0]
    : undefined;

/** Compiles `count(expression)`. The nodes on a sibling, `following` or `preceding` axis are not listed. */
export function compileCount(expression: XPathExpression, compiler: XPathCompiler): Evaluator<number> {
  const step = getOnlyStep(expression);
  if (step && canMemoizeAxis(step)) {
    const { isMatch, positional } = planStep(step, compiler);
    return compileSlicedStep(step.axis, isMatch, positional, compiler).count;
  }
  const selectNodes = compiler.nodes(expression);
  return (node, scope) => selectNodes(node, scope).length;
}

/** Compiles an existence test that stops at the first match, or returns `undefined` if `path` has none. */
export function compileExists(path: PathExpression, compiler: XPathCompiler): Evaluator<boolean> | undefined {
  const [step, ...laterSteps] = path.steps;
  if (path.from !== 'context' || !step) return undefined;
  const isMemoized = canMemoizeAxis(step);
  if (laterSteps.length > 0) {
    // `a/b` exists if `a[b]` does, and the results of that predicate are memoised with the step.
    const predicates = [...step.predicates, { ...path, steps: laterSteps }];
    const canFold = isMemoized && !selectsNearest(step) && !usesSearchRoot(path);
    return canFold ? compileExists({ ...path, steps: [{ ...step, predicates }] }, compiler) : undefined;
  }
  if (step.predicates.some(isPositional)) {
    if (!isMemoized || selectsNearest(step)) return undefined;
    const count = compileCount(path, compiler);
    return (node, scope) => count(node, scope) > 0;
  }
  const { axis, isMatch } = planStep(step, compiler);
  if (!isMemoized) return (node, scope) => axis(node, (found) => isMatch(found, scope));
  const findNearest = compileNearestMatch(step.axis, isMatch);
  return (node, scope) => findNearest(node, scope) !== null;
}

function compileDescendantStage({ step: { test }, isMatch, nonPositional }: StepPlan): NodeSetTransform {
  const canUseIndex = test === '*' || isExactNameTest(test);
  const requirement = nonPositional.map(inferAttributeRequirement).find(Boolean);
  return (contexts, scope) => {
    const found: QueryNode[] = [];
    const { index } = scope;
    if (canUseIndex && index && index.root === contexts[0] && contexts.length === 1) {
      const candidates = requirement
        ? index.findByAttributeSubstring(test, requirement.name, requirement.substrings)
        : index.getElementsByTag(test);
      for (const element of candidates) {
        if (isMatch(element, scope) && containsNode(index.root, element)) found.push(element);
      }
      return found;
    }
    const roots = contexts.filter((context) => context.type === 'element');
    for (let nextRootIndex = 0; nextRootIndex < roots.length;) {
      const root = roots[nextRootIndex++];
      for (let node: Node | null = root.firstChild; node; node = getNextNode(node, root)) {
        // The descendants of a nested context node are already covered.
        if (node === roots[nextRootIndex]) nextRootIndex++;
        if (isMatch(node, scope)) found.push(node);
      }
    }
    return found;
  };
}

/** In `//p[1]`, positions are relative to the children of each parent. */
function compileSiblingStage(applyPositional: NodeSetTransform): NodeSetTransform {
  return (nodes, scope) => {
    const siblingsByParent = new Map<Node | null, QueryNode[]>();
    for (const node of nodes) {
      const { parent } = getTreeNode(node);
      const siblings = siblingsByParent.get(parent);
      if (siblings) siblings.push(node);
      else siblingsByParent.set(parent, [node]);
    }
    const kept = new Set(
      [...siblingsByParent.values()].flatMap((siblings) => applyPositional(siblings, scope)),
    );
    return nodes.filter((node) => kept.has(node));
  };
}

function compileNearestStage({ step, isMatch, applyPositional }: StepPlan): NodeSetTransform {
  const findMatch = compileNearestMatch(step.axis, isMatch);
  return (contexts, scope) => {
    const found = contexts.flatMap((context) => {
      const match = findMatch(context, scope);
      return match ? applyPositional([match], scope) : [];
    });
    return found.length > 1 ? sortInDocumentOrder(found) : found;
  };
}

function compileAxisStage({ step, axis, isMatch, positional, applyPositional }: StepPlan): NodeSetTransform {
  const isReversed = isReverseAxis(step.axis);
  const keepsOrder = step.axis === 'attribute' || step.axis === 'self';
  // Once the axes of two context nodes reach the same node they coincide, so the second traversal can stop
  // there.
  const canStopAtVisited = positional.length === 0 && !keepsOrder && step.axis !== 'child';
  const [firstPositional] = positional;
  const maxPosition = getMaxPosition(firstPositional);
  return (allContexts, scope) => {
    // A node that precedes any context node also precedes the last one.
    const contexts = canStopAtVisited && step.axis === 'preceding' ? allContexts.slice(-1) : allContexts;
    const seen = canStopAtVisited && contexts.length > 1 ? new Set<QueryNode>() : undefined;
    const found: QueryNode[] = [];
    let candidates: QueryNode[] = [];
    let matchedContextCount = 0;
    const visit = (node: QueryNode) => {
      if (seen?.has(node)) return true;
      seen?.add(node);
      return isMatch(node, scope) && candidates.push(node) >= maxPosition;
    };
    for (const context of contexts) {
      axis(context, visit);
      if (candidates.length === 0) continue;
      matchedContextCount++;
      for (const node of firstPositional ? applyPositional(candidates, scope) : candidates) found.push(node);
      candidates = [];
    }
    if (matchedContextCount > 1 && !keepsOrder) return sortInDocumentOrder(found);
    return isReversed ? found.reverse() : found;
  };
}
