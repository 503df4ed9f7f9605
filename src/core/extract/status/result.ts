/** `ok`, or why the page is unusable. */
export type Status =
  'ok' | 'consent' | 'login' | 'paywall' | 'challenge' | 'error' | 'empty' | 'needs-javascript';

/** The statuses of a page that is served instead of the requested one, so that not even its metadata applies. */
export const SUBSTITUTE_STATUSES = ['login', 'challenge', 'consent', 'error'] as const;
export type SubstituteStatus = (typeof SUBSTITUTE_STATUSES)[number];

export function isSubstituteStatus(status: Status): status is SubstituteStatus {
  return SUBSTITUTE_STATUSES.includes(status as SubstituteStatus);
}

/** Noun phrases for messages. */
export const STATUS_DESCRIPTIONS: Record<Status, string> = {
  ok: 'a web page',
  consent: 'a consent wall',
  login: 'a login page',
  paywall: 'a paywall',
  challenge: 'a bot check',
  error: 'an error page',
  empty: 'an empty page',
  'needs-javascript': 'a page that requires JavaScript',
};

export interface StatusResult {
  readonly status: Status;
  /** A human-readable description of the evidence. It may quote the page. */
  readonly reason: string;
}

const MAX_QUOTE_LENGTH = 80;

export function createQuotedResult(status: Status, text: string): StatusResult {
  const quote = text.length > MAX_QUOTE_LENGTH ? `${text.slice(0, MAX_QUOTE_LENGTH)}…` : text;
  return { status, reason: `the page says "${quote}"` };
}
