import { workerData } from 'node:worker_threads';
import type { ChainSettings, Input, Pipeline, Row, RunOptions } from '../../jobs/filters/pipeline.js';

const { filters }: { filters: ChainSettings } = workerData;

let pipelinePromise: Promise<Pipeline> | undefined;

/**
 * Runs a posted document through the chain. The server is stateless, so rows are deduplicated per request.
 */
export async function filterDocument({
  input,
  options,
}: {
  input: Input;
  options: RunOptions;
}): Promise<Row[]> {
  const { Duplicates, loadPipeline } = await import('../../jobs/filters/pipeline.js');
  pipelinePromise ??= loadPipeline(filters);
  const rows = await (await pipelinePromise).run(input, options);
  const duplicates = new Duplicates();
  return rows.filter((row) => !duplicates.isRepeat(row));
}
