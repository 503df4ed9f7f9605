// Storage can be disabled or full. The page then works from memory, and Reload keeps only what the URL holds.
import { createStore, delMany, get, keys, set } from 'idb-keyval';
import type { Job, JobValues } from './job.js';

export const MAX_STORED_JOBS = 50;
const MAX_AGE_MS = 7 * 24 * 60 * 60 * 1000;

const store = createStore('unhusk', 'jobs');

/** What a history entry, or the tab's session, needs to restore a job. */
export interface JobReference {
  id: string;
  fragment: string;
  isSubmitted: boolean;
}

async function tryStorage<Result>(operation: () => Result | Promise<Result>): Promise<Result | undefined> {
  try {
    return await operation();
  } catch (error) {
    console.warn('The browser’s storage is unavailable', error);
    return undefined;
  }
}

export function loadValues(jobId: string): Promise<JobValues | undefined> {
  return tryStorage(() => get<JobValues>(jobId, store));
}

export function saveValues({ id, values }: Job): Promise<void> {
  return tryStorage(() => set(id, values.peek(), store));
}

export function deleteOldValues(): Promise<void> {
  return tryStorage(async () => {
    const ids = await keys<string>(store);
    const isOld = (id: string, index: number) =>
      index < ids.length - MAX_STORED_JOBS || Number.parseInt(id, 10) < Date.now() - MAX_AGE_MS;
    await delMany(ids.filter(isOld), store);
  });
}

export function loadLatestReference(panelId: string): Promise<JobReference | null | undefined> {
  return tryStorage(() => JSON.parse(sessionStorage.getItem(`unhusk:${panelId}`) ?? 'null'));
}

export function saveLatestReference(panelId: string, reference: JobReference): Promise<void> {
  return tryStorage(() => sessionStorage.setItem(`unhusk:${panelId}`, JSON.stringify(reference)));
}
