import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import { redactCredentials } from '../../runtime/net/errors.js';
import { isWebUrl } from '../../runtime/net/options.js';

const KEY_LENGTH = 24;

/**
 * Hashes `parts` to 96 bits in hexadecimal. The collision probability among a billion keys is below 1e-11.
 */
export function computeKey(...parts: readonly (string | number | Uint8Array)[]): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(typeof part === 'number' ? String(part) : part).update('\0');
  return hash.digest('hex').slice(0, KEY_LENGTH);
}

/** Identifies a path, a URL or standard input. It is hashed because a URL may contain an access token. */
export function computeInputKey(input: string): string {
  return computeKey(input === '-' ? input : isWebUrl(input) ? redactCredentials(input) : resolve(input));
}

/** The key of both the unit and the document at `url`. */
export function computeUrlKey(url: string): string {
  const source = redactCredentials(url);
  return computeKey('url', URL.parse(source)?.href ?? source);
}

/** The key of the document at a path or URL. */
export function computeDocumentKey(input: string): string {
  return isWebUrl(input) ? computeUrlKey(input) : computeInputKey(input);
}

/** Identifies a record of the archive `archiveName` wherever it moves in that archive. */
export function computeRecordKey(archiveName: string, recordId: string): string {
  return computeKey(computeInputKey(archiveName), recordId);
}

/** Splits `crawl.warc.gz#12`. `position` is 0 if `source` has no record number. */
export function parseRecordSource(source: string): { archiveName: string; position: number } {
  const [, archiveName = source, position = 0] = /^(.*)#(\d+)$/s.exec(source) ?? [];
  return { archiveName, position: Number(position) };
}

/** Returns the identifier that a record's row fields declare, if any. */
export function getRecordId({ warc, id }: Record<string, unknown> = {}): string | undefined {
  const recordId = (warc as { url?: string } | undefined)?.url ?? id ?? undefined;
  return recordId === undefined ? undefined : JSON.stringify(recordId);
}
