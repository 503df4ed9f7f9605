import { createOptionError } from '../../core/errors.js';
import { resolveInput, SCRAPE_LIST_SYNTAX } from '../../jobs/scrapers/inputs.js';
import type { ScrapeOptions } from '../../jobs/scrapers/session.js';
import { readUrlList } from '../../runtime/storage/url-list.js';
import { toNetworkOptions } from '../network.js';
import type { ScrapeFlags } from './flags.js';
import { toSessionOptions } from './options.js';

export interface RunInputs {
  /** Distinct HTTP(S) and `file:` URLs, and the entries that are neither. */
  urls: string[];
  sessionOptions: ScrapeOptions;
  warnings: string[];
}

const MAX_ROW_EXCERPT_LENGTH = 80;

export async function readRunInputs(argumentEntries: string[], flags: ScrapeFlags): Promise<RunInputs> {
  const { urllist: listPath, doiResolver, fetchLinks } = flags;
  const warnings: string[] = [];
  const onEmptyRow = (row: string[]) =>
    warnings.push(
      `${listPath}: skipped a row without a URL or DOI: ${row.join(',').slice(0, MAX_ROW_EXCERPT_LENGTH)}`,
    );
  const listEntries =
    listPath === undefined ? [] : await readUrlList(listPath, { syntax: SCRAPE_LIST_SYNTAX, onEmptyRow });
  const urls = new Set([
    ...argumentEntries.map((entry) => resolveInput(entry, { doiResolver })),
    ...listEntries.map((entry) => resolveInput(entry, { doiResolver, listPath })),
  ]);
  if (urls.size === 0) throw createOptionError(`There are no URLs in ${listPath}`);
  // Credentials are scoped by the unresolved entries, so that the DOI resolver does not receive them.
  const options = toSessionOptions(flags, argumentEntries, listEntries);
  const { allow: resolverHosts = [] } = toNetworkOptions({}, doiResolver === undefined ? [] : [doiResolver]);
  const allow = [...(options.allow ?? []), ...resolverHosts];
  return { urls: [...urls], sessionOptions: { ...options, allow, fetchLinks }, warnings };
}
