// Maps history entries to jobs. A link from outside only fills in a form: if it also submitted it, any site
// could make the server fetch a URL with the operator's credentials.
import { signal } from '@preact/signals';
import type { JobParameters, JobValues } from './job.js';
import { createJobId, Job, parseFragment } from './job.js';
import type { JobReference } from './storage.js';
import {
  deleteOldValues,
  loadLatestReference,
  loadValues,
  MAX_STORED_JOBS,
  saveLatestReference,
  saveValues,
} from './storage.js';

/** Browsers limit the rate of history updates, and a held key exceeds that limit. */
const SAVE_DEBOUNCE_MS = 150;

export const currentJob = signal<Job | undefined>();
/** The job that each panel showed last, by panel ID. */
export const latestJobs = signal<Record<string, Job>>({});

const jobsById = new Map<string, Job>();
const savedValues = new WeakMap<Job, JobValues>();
const saveTimers = new WeakMap<Job, ReturnType<typeof setTimeout>>();

function cacheJob(job: Job): Job {
  jobsById.delete(job.id);
  jobsById.set(job.id, job);
  if (jobsById.size > MAX_STORED_JOBS) jobsById.delete([...jobsById.keys()][0]);
  return job;
}

function toReference({ id, fragment, isSubmitted }: Job): JobReference {
  return { id, fragment, isSubmitted };
}

async function restoreJob({ id, fragment, isSubmitted }: JobReference): Promise<Job> {
  const cachedJob = jobsById.get(id);
  if (cachedJob) return cachedJob;
  const { panelId, parameters } = parseFragment(fragment);
  const job = Object.assign(new Job(panelId, parameters, await loadValues(id)), { id, isSubmitted });
  savedValues.set(job, job.values.peek());
  return cacheJob(job);
}

/** Writes `job` to the URL, the history entry and the browser's storage. */
export async function saveJob(job: Job): Promise<void> {
  clearTimeout(saveTimers.get(job));
  const reference = toReference(job);
  if (history.state?.id === job.id) history.replaceState(reference, '', job.fragment);
  if (latestJobs.peek()[job.panelId] === job) void saveLatestReference(job.panelId, reference);
  const values = job.values.peek();
  if (savedValues.get(job) === values || Object.keys(values).length === 0) return;
  savedValues.set(job, values);
  await saveValues(job);
}

function showJob(job: Job, method: 'pushState' | 'replaceState'): void {
  const previousJob = currentJob.peek();
  if (previousJob && previousJob !== job) void saveJob(previousJob);
  history[method](toReference(job), '', job.fragment);
  latestJobs.value = { ...latestJobs.peek(), [job.panelId]: cacheJob(job) };
  currentJob.value = job;
  void saveJob(job);
}

/**
 * Applies `edit` to the input of `job`. A submitted job first moves to a new history entry, and leaves a copy
 * for Back. The object stays the same, so its panel keeps the focus.
 */
export function editJob(job: Job, edit: () => void): void {
  if (job.isSubmitted && job === currentJob.peek()) {
    const copy = new Job(job.panelId, job.parameters.peek(), job.values.peek());
    cacheJob(Object.assign(copy, { id: job.id, isSubmitted: true }));
    Object.assign(job, { id: createJobId(), isSubmitted: false });
    savedValues.delete(job);
    showJob(job, 'pushState');
    void deleteOldValues();
  }
  edit();
  clearTimeout(saveTimers.get(job));
  saveTimers.set(
    job,
    setTimeout(() => saveJob(job), SAVE_DEBOUNCE_MS),
  );
}

/** Shows the job that the panel showed last. */
export function showPanel(panelId: string): void {
  const job = latestJobs.peek()[panelId] ?? new Job(panelId);
  if (job !== currentJob.peek()) showJob(job, 'pushState');
}

/** Opens a new job in a panel, and submits its form. */
export function openPanel(panelId: string, parameters: JobParameters, values?: JobValues): void {
  showJob(Object.assign(new Job(panelId, parameters, values), { shouldSubmit: true }), 'pushState');
  scrollTo(0, 0);
}

/** Restores the tab's jobs and follows the history. The first of `panelIds` is the default. */
export async function startNavigation(panelIds: string[]): Promise<void> {
  async function showHistoryEntry(): Promise<void> {
    const reference: JobReference | null = history.state;
    const { panelId, parameters } = parseFragment(location.hash);
    if (!panelIds.includes(panelId))
      return showJob(latestJobs.peek()[panelIds[0]] ?? new Job(panelIds[0]), 'replaceState');
    if (reference?.fragment !== location.hash) return showJob(new Job(panelId, parameters), 'replaceState');
    const job = await restoreJob(reference);
    // The user may have left the entry while its values were loading.
    if (history.state?.id === job.id) showJob(job, 'replaceState');
  }

  for (const panelId of panelIds) {
    const reference = await loadLatestReference(panelId);
    if (reference) latestJobs.value = { ...latestJobs.peek(), [panelId]: await restoreJob(reference) };
  }
  addEventListener('popstate', showHistoryEntry);
  await showHistoryEntry();
  void deleteOldValues();
}
