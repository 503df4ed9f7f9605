import { workerData } from 'node:worker_threads';
import type { Draft, DraftRequest } from '../../jobs/preview/draft.js';
import { draftPreview as draftWithPatterns } from '../../jobs/preview/draft.js';
import { createPageTasks } from '../../pipeline/tasks.js';
import { loadPatterns } from '../../runtime/storage/patterns.js';
import type { ResolvedSettings } from '../settings.js';

export type ServerWorkerData = Pick<ResolvedSettings, 'patterns'>;

const { patterns: directories }: ServerWorkerData = workerData;
export const patterns = directories && loadPatterns(directories);

export const { readPage, extractPage } = createPageTasks(patterns);

export function draftPreview(request: DraftRequest): Promise<Draft> {
  return draftWithPatterns(request, patterns);
}
