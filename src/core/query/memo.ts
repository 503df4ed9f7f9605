// Without memoisation, `h2 ~ p` scans all preceding siblings of each element, which takes minutes on a long
// table. The tree cannot change during a search, so results are cached until the search ends.
import type { QueryNode } from './nodes.js';

const nonEmptyCaches: Map<unknown, unknown>[] = [];
let scopeDepth = 0;

/** Caches the per-node results of one part of a query until the outermost `withMemoScope` returns. */
export class MemoCache<Value> {
  private readonly values = new Map<QueryNode, Value>();

  get(node: QueryNode): Value | undefined {
    return this.values.get(node);
  }

  set(node: QueryNode, value: Value): Value {
    if (this.values.size === 0) nonEmptyCaches.push(this.values);
    this.values.set(node, value);
    return value;
  }
}

/** All queries that `callback` runs share memoised results, so it must not edit a tree that they read. */
export function withMemoScope<Result>(callback: () => Result): Result {
  scopeDepth++;
  try {
    return callback();
  } finally {
    if (--scopeDepth === 0)
      for (let values = nonEmptyCaches.pop(); values; values = nonEmptyCaches.pop()) values.clear();
  }
}
