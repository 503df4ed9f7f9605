// The interface for other jobs. The public entry point is src/filters.ts.
import type * as pipeline from './pipeline.js';

export { parseChain } from './chain-syntax.js';
export type { Input } from './document.js';
export { Duplicates } from './duplicates.js';
export type { ChainCheckpoint, ChainSettings, Pipeline, SuspendedChain } from './pipeline.js';
export type { FileDetails, Row } from './rows.js';

/** Imports the filters on first use: the main thread of a bulk run imports this module but runs no filter. */
export const loadPipeline: typeof pipeline.loadPipeline = async (...parameters) =>
  (await import('./pipeline.js')).loadPipeline(...parameters);
