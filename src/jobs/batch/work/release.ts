import { releaseBuffer, trimHeap } from '../../../runtime/workers/heap.js';
import type { BatchTask } from '../task.js';

/** Frees the buffers of finished tasks immediately, because every byte of an archive passes through them. */
export function releaseTaskBuffers(tasks: readonly BatchTask[]): void {
  for (const task of tasks) if (task.kind === 'record') releaseBuffer(task.bytes);
  trimHeap();
}
