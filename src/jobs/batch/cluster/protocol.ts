import { deserialize, serialize } from 'node:v8';
import { CONTENT_OPTION_NAMES } from '../../../core/extract/content-options.js';
import type { ChainSettings } from '../../filters/index.js';
import type { PolitenessOptions } from '../client.js';
import type { OutputFormat } from '../store/output.js';
import type { BatchTask, FetchTask, TaskFailure, TaskOutcome } from '../task.js';

/** Increment when the job or reply format changes, so that incompatible machines never share a queue. */
const PROTOCOL_VERSION = 2;

export const REDIS_KEY_PREFIX = 'unhusk';
/** Batches are CPU-bound and URLs are I/O-bound, so they have separate queues with different concurrency. */
export const QUEUE_NAMES = { tasks: `batches-${PROTOCOL_VERSION}`, visit: `urls-${PROTOCOL_VERSION}` };

/** Settings that reference files, and therefore code. Each machine has its own; they are never sent. */
export type LocalSettings = Pick<ChainSettings, 'config' | 'formatter' | 'hook' | 'patterns'>;

/** The settings shared by all jobs of a run. */
export interface RunConfig extends Pick<PolitenessOptions, 'robots' | 'isAdaptive'> {
  /** Requests per second to one host. */
  rate?: number;
  chain: Omit<ChainSettings, keyof LocalSettings> & { patterns?: false };
  fingerprint: string;
  shape: OutputFormat;
}

export type JobPayload = { tasks: BatchTask[] } | { visit: FetchTask };

export interface ClusterJob {
  terms: RunConfig;
  work: JobPayload;
  /** The ID of the coordinator that awaits the reply. */
  run: string;
}

export type JobReply = { id: string } & ({ outcomes: TaskOutcome[] } | { refusal: TaskFailure });

/** Replies use a separate Redis list, because BullMQ would store each return value twice, as JSON. */
export function getRepliesKey(runId: string): string {
  return `${REDIS_KEY_PREFIX}:replies:${runId}`;
}

const SERIALIZABLE_SETTINGS = ['chain', ...CONTENT_OPTION_NAMES, 'maxBytes', 'maxUnpackedBytes'] as const;

/** Applies the allowlist of settings, both when a job is sent and when it is received. */
export function pickSerializableSettings(chain: ChainSettings): RunConfig['chain'] {
  const settings = Object.fromEntries(SERIALIZABLE_SETTINGS.map((name) => [name, chain[name]]));
  return { ...settings, ...(chain.patterns === false && { patterns: false }) };
}

/** BullMQ job data is JSON, which cannot represent bytes, so the job is encoded in Base64. */
export function serializeJob(job: ClusterJob): string {
  return serialize(job).toString('base64');
}

export function deserializeJob(data: string): ClusterJob {
  return deserialize(Buffer.from(data, 'base64'));
}
