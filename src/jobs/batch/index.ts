// The interface for other jobs. The public entry points are src/bulk.ts and src/crawl.ts.
export { computeKey, computeUrlKey } from './keys.js';
export { type BulkOptions, iterateRows } from './library.js';
export { createEnumerator, UNITS_PER_YIELD } from './read.js';
export { executeRun, type RunContext, type RunOptions } from './run.js';
export type { RunObserver, RunStats } from './stats.js';
export type { StateDatabase } from './store/database.js';
export { replaceFile, writeOrReplaceFile } from './store/replacement.js';
export type { UnitEntry } from './store/units.js';
export type { Discovery, FetchTask, PageDiscovery, RenderMode, TaskOutcome } from './task.js';
