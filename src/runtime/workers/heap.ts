import { getHeapStatistics } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** A third of the young generation is available for new objects, which is enough for a typical page. */
export const YOUNG_GENERATION_MB = 36;
/** The heap growth that triggers a minor collection. */
const MINOR_GC_THRESHOLD_BYTES = 6_000_000;
/** The heap growth that triggers a major collection. Typical pages rarely leave this much garbage. */
const MAJOR_GC_THRESHOLD_BYTES = 100_000_000;

let bytesAfterMajorGc = 0;
let bytesAfterMinorGc = 0;
/** V8's `gc`, or `null` if the process has not exposed it. `undefined` until the first lookup. */
let runGc: NodeJS.GCFunction | null | undefined;

function measureUsedBytes(): number {
  const { used_heap_size, external_memory } = getHeapStatistics();
  return used_heap_size + external_memory;
}

function forceCollection(kind: 'minor' | 'major'): number {
  // A context has `gc` only if `--expose-gc` was set before its creation, so look in a new one.
  if (runGc === undefined) runGc = runInNewContext('globalThis.gc ?? null');
  if (!runGc) return measureUsedBytes();
  // V8 retains the last string that any regular expression matched, which is probably a slice of a page.
  /^/.test('');
  if (kind === 'minor') runGc({ type: 'minor' });
  else runGc();
  return measureUsedBytes();
}

/**
 * Collects garbage between two documents, when next to nothing is alive. Left alone, V8 collects in the
 * middle of one and moves it to the old generation. Clearing that also discards much optimised code.
 * Does nothing unless the process has set `--expose-gc`, as the CLI does.
 */
export function trimHeap(): void {
  const usedBytes = measureUsedBytes();
  // Freed buffers are still counted briefly after a collection, so both baselines may initially be too high.
  bytesAfterMajorGc = Math.min(bytesAfterMajorGc, usedBytes);
  bytesAfterMinorGc = Math.min(bytesAfterMinorGc, usedBytes);
  if (usedBytes > bytesAfterMajorGc + MAJOR_GC_THRESHOLD_BYTES)
    bytesAfterMajorGc = bytesAfterMinorGc = forceCollection('major');
  else if (usedBytes > bytesAfterMinorGc + MINOR_GC_THRESHOLD_BYTES)
    bytesAfterMinorGc = forceCollection('minor');
}

/**
 * Transfers a buffer that is no longer needed to a short-lived object, so that a minor collection frees it.
 * Its previous owner would need a major collection.
 */
export function releaseBuffer({ buffer, length }: Uint8Array): void {
  // A partial view shares its buffer with other views, so it must not be detached.
  if (length > 0 && length === buffer.byteLength)
    structuredClone(buffer, { transfer: [buffer as ArrayBuffer] });
}
