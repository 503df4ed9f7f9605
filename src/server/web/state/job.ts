import { signal } from '@preact/signals';
import { redactCredentials } from '../../../runtime/net/errors.js';
import type { ErrorDescription } from '../errors.js';
import { completeUrl } from '../format.js';

/** Short input, which the URL fragment holds. */
export type JobParameters = Record<string, string>;
/** Large input and results, which the browser's database holds. Each must be structured-cloneable. */
export type JobValues = Record<string, unknown>;

export interface RequestState {
  /** Set while the request is in flight. */
  controller?: AbortController;
  error?: ErrorDescription;
}

/** The input and results of one panel, for one entry of the browser's history. */
export class Job {
  /** Sorts by creation time. */
  id = createJobId();
  /** A submitted job keeps its history entry: the next edit creates another. */
  isSubmitted = false;
  /** Set if the page's own code opened the job, and its form is to be submitted on mount. */
  shouldSubmit = false;
  readonly panelId: string;
  readonly parameters = signal<JobParameters>({});
  readonly values = signal<JobValues>({});
  readonly requests = signal<Record<string, RequestState>>({});

  constructor(panelId: string, parameters: JobParameters = {}, values: JobValues = {}) {
    this.panelId = panelId;
    this.parameters.value = parameters;
    this.values.value = values;
  }

  get fragment(): string {
    return formatFragment(this.panelId, this.parameters.value);
  }
}

export function createJobId(): string {
  return `${Date.now()}-${Math.random().toString(36).slice(2)}`;
}

/** Removes the credentials from each line of `urls`, which may have no scheme. Other lines stay as typed. */
export function removeCredentials(urls: string): string {
  return urls.replace(/.+/g, (line) => {
    const redactedUrl = redactCredentials(completeUrl(line));
    return redactedUrl === completeUrl(line) ? line : redactedUrl;
  });
}

/** Omits empty parameters, and the credentials in each parameter whose name contains "url". */
export function formatFragment(panelId: string, parameters: JobParameters): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters))
    if (value) query.set(name, /url/i.test(name) ? removeCredentials(value) : value);
  return query.size > 0 ? `#${panelId}?${query}` : `#${panelId}`;
}

export function parseFragment(fragment: string): { panelId: string; parameters: JobParameters } {
  const [, panelId = '', query] = /^#([^?]*)(.*)/.exec(fragment) ?? [];
  return { panelId, parameters: Object.fromEntries(new URLSearchParams(query)) };
}
