import type { Row } from '../filters/index.js';

/** Ranks a document's rows. Stored rows are never replaced by rows of a lower rank. */
export const Quality = {
  Error: 0,
  /** A wall, a challenge, an error page or any other status than `ok`. */
  Unusable: 1,
  Partial: 2,
  Good: 3,
} as const;
export type Quality = (typeof Quality)[keyof typeof Quality];

export interface RowRating {
  quality: Quality;
  /** Why the rows are not good. */
  defect?: string;
}

export function rateRows(allRows: readonly Row[]): RowRating {
  const rows = allRows.filter(({ droppedBy }) => !droppedBy);
  if (rows.length === 0) return { quality: Quality.Unusable, defect: 'The filter chain drops it' };
  const error = rows.find((row) => row.error)?.error?.message;
  if (rows.every((row) => row.error)) return { quality: Quality.Error, defect: error };
  // Only an extracted row has a `method`. In any other, `status` and `partial` may be the user's own fields.
  const unusableRow = rows.find(({ method, status }) => method && status !== 'ok');
  if (unusableRow) return { quality: Quality.Unusable, defect: `Its status is ${unusableRow.status}` };
  const defect = error ?? rows.find(({ method, warc, partial }) => (method || warc) && partial)?.partial;
  return defect ? { quality: Quality.Partial, defect } : { quality: Quality.Good };
}
