import type { BatchWorkerHandlers, ThreadSettings } from '../../jobs/batch/work/handlers.js';

interface BatchHandlerCall {
  threadSettings: ThreadSettings;
  name: keyof BatchWorkerHandlers;
  input: unknown;
}

let handlers: BatchWorkerHandlers | undefined;

/** Runs a step of a crawl. Callers cannot change `threadSettings`, so the chain is loaded once. */
export async function runBatchHandler({ threadSettings, name, input }: BatchHandlerCall): Promise<unknown> {
  const { createBatchHandlers } = await import('../../jobs/batch/work/handlers.js');
  handlers ??= createBatchHandlers(threadSettings);
  return handlers[name](input as never);
}
