import { UnhuskError } from '../core/errors.js';

/** Real data is nested a few dozen levels deep at most. */
export const MAX_RECORD_DEPTH = 256;

export const createNestingError = (source: string) =>
  new UnhuskError('too_large', `${source} is nested more than ${MAX_RECORD_DEPTH} levels deep`);
