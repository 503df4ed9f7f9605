export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/**
 * Whether `value` nests deeper than `maxDepth`. `JSON.parse` accepts any depth, but code that recurses
 * through the result would overflow the stack.
 */
export function exceedsDepth(value: unknown, maxDepth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return maxDepth === 0 || Object.values(value).some((child) => exceedsDepth(child, maxDepth - 1));
}

/**
 * Copies plain data, including its strings. In V8 a sliced string references its parent string, so an
 * uncopied title would keep the entire page in memory.
 */
export function deepCopy<Value>(value: Value): Value {
  // Slicing a concatenation flattens it into a newly allocated string.
  if (typeof value === 'string') return ` ${value}`.slice(1) as Value;
  if (Array.isArray(value)) return value.map(deepCopy) as Value;
  if (!isObject(value)) return value;
  const copy = { ...value } as JsonObject;
  for (const key of Object.keys(copy)) copy[key] = deepCopy(copy[key]);
  return copy as Value;
}
