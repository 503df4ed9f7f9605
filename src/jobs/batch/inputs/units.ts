import { redactCredentials } from '../../../runtime/net/errors.js';
import { isWebUrl } from '../../../runtime/net/options.js';
import { computeDocumentKey, computeKey, computeUrlKey } from '../keys.js';
import {
  type BatchTask,
  createFailedTask,
  type FetchTask,
  isFullBatch,
  toTaskFailure,
  type WorkUnit,
} from '../task.js';

/** `probe` is what detecting the kind of the input `url` has found. */
export function createFetchUnit(url: string, probe?: Pick<FetchTask, 'fetched' | 'isNotModified'>): WorkUnit {
  const key = computeUrlKey(url);
  return {
    key,
    documentKey: key,
    isVolatile: true,
    fetchTask: { source: redactCredentials(url), url, ...probe },
  };
}

/** The unit has the `documentKey` of the input `source`, so that the input's stored rows stay in its place. */
export function createFailedUnit(source: string, error: unknown): WorkUnit {
  const tasks = [createFailedTask(source, error)];
  const key = isWebUrl(source) ? computeUrlKey(source) : computeKey('failure', source);
  return { key, documentKey: computeDocumentKey(source), isVolatile: true, tasks };
}

/** Returns the key of slice `index` of the file identified by `fingerprint`. */
export function computeSliceKey(fingerprint: string, index: number): string {
  return computeKey(fingerprint, index);
}

/**
 * Groups the documents of an archive into slices, deterministically across runs. Slices of a local file are
 * keyed by its `fingerprint`, and those of a stream by their bytes. If the archive is truncated or damaged,
 * the last slice ends with a failure task.
 */
export async function* groupIntoSlices(
  items: AsyncIterable<BatchTask | WorkUnit>,
  source: string,
  fingerprint?: string,
): AsyncIterable<WorkUnit> {
  let index = 0;
  let tasks: BatchTask[] = [];
  const flushSlice = (isLast?: true): WorkUnit => {
    const key = fingerprint
      ? computeSliceKey(fingerprint, index++)
      : computeKey(...tasks.flatMap(getTaskKeyParts));
    const unit = { key, tasks, isLast };
    tasks = [];
    return unit;
  };
  try {
    for await (const item of items) {
      if ('key' in item) yield item;
      else if (tasks.push(item) && isFullBatch(tasks)) yield flushSlice();
    }
  } catch (error) {
    // A connection fails at an arbitrary offset, so a slice that ended there would overlap a slice of the
    // next run.
    if (!['cut_off', 'damaged'].includes(toTaskFailure(error).code)) throw error;
    tasks.push(createFailedTask(source, error));
  }
  if (fingerprint || tasks.length > 0) yield flushSlice(true);
}

function getTaskKeyParts(task: BatchTask): (string | Uint8Array)[] {
  return [task.source, 'bytes' in task ? task.bytes : task.kind];
}
