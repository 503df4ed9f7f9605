// This module has no imports, so that the CLI can load it cheaply at startup.

export const INPUT_KINDS = ['document', 'warc', 'urls', 'sitemap', 'feed', 'jsonl'] as const;
export type InputKind = (typeof INPUT_KINDS)[number];

/** The rate limit per host. */
export const DEFAULT_REQUESTS_PER_SECOND = 1;
/** The maximum number of concurrent fetches per machine. */
export const DEFAULT_CONNECTIONS = 128;
/**
 * The time limit per document. It exceeds the timeout of external commands, so that their more specific error
 * is reported.
 */
export const DEFAULT_DOCUMENT_SECONDS = 60;

/** The number of batches that a coordinator keeps in the queue. */
export const DEFAULT_BACKLOG = 64;
/** Seconds after which the batches of an unresponsive worker are reassigned. */
export const DEFAULT_LEASE_SECONDS = 15;
