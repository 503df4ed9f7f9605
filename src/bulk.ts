export { type BulkOptions, runBulk } from './jobs/batch/library.js';
export type { Row } from './jobs/filters/rows.js';
