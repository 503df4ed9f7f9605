import type { ScrapeFormat } from '../../jobs/scrapers/defaults.js';
import type { NetworkFlags } from '../network.js';

/** Ordered from least to most verbose. */
export const LOG_LEVELS = ['silent', 'error', 'warn', 'info', 'data', 'verbose', 'debug'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** The flags of every command that scrapes. */
export interface SessionFlags extends NetworkFlags {
  urllist?: string;
  ratelimit?: number;
  headless?: boolean;
  auth?: string;
  robots: boolean;
  maxLinks?: number;
}

export interface ScrapeFlags extends SessionFlags {
  url?: string;
  scraper?: string;
  scraperdir?: string;
  output: string;
  numberdirs?: boolean;
  outformat?: ScrapeFormat[];
  doiResolver?: string;
  fetchLinks?: boolean;
  downloads: boolean;
  resume?: boolean;
  json?: boolean;
  loglevel: LogLevel;
  logfile?: string;
}

export interface TestFlags extends SessionFlags {
  live?: boolean;
  update?: boolean;
  savePrivate?: boolean;
}
