import type { Command } from 'commander';
import type { FeedFormat } from '../../formats/feeds/formats.js';
import type { FeedLimits, FeedRequest } from '../../jobs/feeds/options.js';
import { DEFAULT_FEED_LIMITS } from '../../jobs/feeds/options.js';
import { DEFAULT_HOST, DEFAULT_PORT } from '../../server/defaults.js';
import { parseCount, parsePositiveNumber } from '../flag-parsers.js';
import type { NetworkFlags } from '../network.js';
import type { PatternFlags } from '../patterns/flags.js';

export interface FeedLimitFlags {
  max?: number;
  /** In seconds. */
  deadline?: number;
  perHost?: number;
  cache?: string | false;
  cacheSize?: number;
}

export interface FeedFlags extends NetworkFlags, PatternFlags, FeedLimitFlags, FeedRequest {
  url?: string;
  self?: string;
  format?: FeedFormat;
  server?: string;
  key?: string;
  keyNumber?: number;
}

export const DEFAULT_SERVER_URL = `http://${DEFAULT_HOST}:${DEFAULT_PORT}`;

/** Adds the flags that `feed` and `serve` share. */
export function addFeedFlags(command: Command, defaultDeadlineMs?: number): Command {
  const { max, perHost } = DEFAULT_FEED_LIMITS;
  return command
    .option('--max <count>', `maximum items per feed (default: ${max})`, parseCount)
    .option(
      '--deadline <seconds>',
      `time limit per feed (default: ${defaultDeadlineMs ? defaultDeadlineMs / 1000 : 'none'})`,
      parsePositiveNumber,
    )
    .option('--per-host <count>', `maximum concurrent requests per host (default: ${perHost})`, parseCount)
    .option('--cache <dir>', "cache directory for extracted items (default: in the user's cache directory)")
    .option('--no-cache', 'disable the disk cache')
    .option('--cache-size <bytes>', 'size limit for the cache', parseCount);
}

export function toFeedLimits({ max, deadline, perHost }: FeedLimitFlags): Partial<FeedLimits> {
  return { max, deadline: deadline && deadline * 1000, perHost };
}
