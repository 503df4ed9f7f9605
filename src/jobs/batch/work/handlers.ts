import { DEFAULT_MAX_BYTES } from '../../../core/extract/input.js';
import { type ChainSettings, loadPipeline } from '../../filters/index.js';
import type { OutputFormat } from '../store/output.js';
import type { BatchTask, TaskOutcome } from '../task.js';
import { processTask } from './process-task.js';
import { releaseTaskBuffers } from './release.js';

export interface ThreadSettings {
  chain: ChainSettings;
  outputFormat: OutputFormat;
}

/**
 * After this time the rest of a batch is returned unprocessed, so that slow documents are distributed across
 * threads.
 */
const TIME_SLICE_MS = 500;

export type BatchWorkerHandlers = ReturnType<typeof createBatchHandlers>;

/** Starts loading the chain, and returns the tasks that a thread runs with it. */
export function createBatchHandlers({ chain, outputFormat }: ThreadSettings) {
  const maxBytes = chain.maxBytes ?? DEFAULT_MAX_BYTES;
  const pipelinePromise = loadPipeline(chain);

  return {
    async describe(): Promise<{ fingerprint: string; warnings: readonly string[] }> {
      const { fingerprint, warnings } = await pipelinePromise;
      return { fingerprint, warnings };
    },

    /** Returns the outcomes of the leading tasks that fit in the time slice, which may be all of them. */
    async process(batch: BatchTask[]): Promise<TaskOutcome[]> {
      const context = { pipeline: await pipelinePromise, outputFormat, maxBytes };
      const deadlineMs = performance.now() + TIME_SLICE_MS;
      const outcomes: TaskOutcome[] = [];
      for (const task of batch) {
        outcomes.push(await processTask(task, context));
        releaseTaskBuffers([task]);
        if (performance.now() > deadlineMs) break;
      }
      return outcomes;
    },
  };
}
