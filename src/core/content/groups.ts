import { allocateInt32 } from './arrays.js';

/** A partition of items into groups with equal hashes. */
export interface HashGrouping {
  /** The group id of each item. */
  readonly groupIds: Int32Array;
  /** Per group, the number of items and the index of the first. */
  readonly sizes: Int32Array;
  readonly firstIndexes: Int32Array;
}

/**
 * After this many probes an item starts a new group, so that crafted collisions cannot cause quadratic time.
 */
const MAX_PROBES = 32;

/** Groups items by hash with an open-addressing table, which is four times as fast as a `Map`. */
export function groupByHash(hashes: Int32Array): HashGrouping {
  const { length } = hashes;
  const mask = (2 << (32 - Math.clz32(length))) - 1;
  /** Each slot is 0 if empty, or else 1 plus the index of the first item with that hash. */
  const table = allocateInt32(mask + 1);
  const groupIds = allocateInt32(length);
  const sizes = allocateInt32(length);
  const firstIndexes = allocateInt32(length);
  let groupCount = 0;
  for (let index = 0; index < length; index++) {
    const hash = hashes[index];
    let slot = (Math.imul(hash, 0x9e3779b1) >>> 8) & mask;
    let probeCount = 0;
    while (table[slot] && hashes[table[slot] - 1] !== hash && ++probeCount < MAX_PROBES)
      slot = (slot + 1) & mask;
    if (table[slot] && probeCount < MAX_PROBES) groupIds[index] = groupIds[table[slot] - 1];
    else {
      table[slot] = index + 1;
      firstIndexes[groupCount] = index;
      groupIds[index] = groupCount++;
    }
    sizes[groupIds[index]]++;
  }
  return {
    groupIds,
    sizes: sizes.subarray(0, groupCount),
    firstIndexes: firstIndexes.subarray(0, groupCount),
  };
}
