import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { createOptionError } from '../../core/errors.js';
import type { EntrySyntax } from '../../formats/url-list/layout.js';
import { URL_SYNTAX } from '../../formats/url-list/layout.js';
import { isWebUrl } from '../../runtime/net/options.js';
import { DEFAULT_DOI_RESOLVER } from './defaults.js';

const DOI = /^(?:doi:?\s*|info:doi\/|urn:doi:|(?:dx\.)?doi\.org\/)?(10\.\d{4,9}(?:\.\d+)*(?:\/|%2f)\S+)$/i;
const SAVED_PAGE_NAME = /\S\.(?:[xs]?html?|mht(?:ml)?|n?xml)$/i;

/** A list for `unhusk scrape` may mix URLs, DOIs and the paths of saved pages. */
export const SCRAPE_LIST_SYNTAX: EntrySyntax = {
  isEntry: (cell) => URL_SYNTAX.isEntry(cell) || DOI.test(cell) || SAVED_PAGE_NAME.test(cell),
  columnNames: [
    ...URL_SYNTAX.columnNames,
    /^(?:(?:article|item)[ _-]?)?(?:dois?|di)$/i,
    /^(?:file|path)s?$/i,
  ],
};

/** Returns the URL of the DOI in `text` at `resolver`, or undefined if `text` is not a DOI. */
export function toDoiUrl(text: string, resolver: string | URL = DEFAULT_DOI_RESOLVER): string | undefined {
  const [, match] = DOI.exec(text.trim().toWellFormed()) ?? [];
  if (!match) return undefined;
  if (!isWebUrl(String(resolver)))
    throw createOptionError(`doiResolver (--doi-resolver) must be an HTTP(S) URL, not ${resolver}`);
  // A DOI that was copied from a URL may be percent-encoded. Its ASCII letters are case-insensitive.
  const doi = match
    .replace(/%([2-7][\da-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)))
    .replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  // A slash before a dot stays encoded, because a URL parser would remove the segments `.` and `..`.
  const path = encodeURIComponent(doi).replace(/%2F(?!\.)/g, '/');
  return `${String(resolver).replace(/\/$/, '')}/${path}`;
}

/**
 * Returns the HTTP(S) or `file:` URL of a command-line argument or list entry, or else `entry` itself. A relative
 * path is looked up in the working directory, and then in the directory of `listPath`.
 */
export function resolveInput(
  entry: string,
  { doiResolver, listPath }: { doiResolver?: string; listPath?: string },
): string {
  if (/^https?:\/\//i.test(entry)) return entry;
  if (isFileUrl(entry)) return new URL(entry).href;
  const directories = listPath === undefined ? ['.'] : ['.', dirname(listPath)];
  const path = directories.map((directory) => resolve(directory, entry)).find(existsSync);
  return path ? pathToFileURL(path).href : (toDoiUrl(entry, doiResolver) ?? entry);
}

/** Whether `url` is a `file:` URL that is a valid path on this system. */
export function isFileUrl(url: string): boolean {
  try {
    return /^file:\/\//i.test(url) && Boolean(fileURLToPath(url));
  } catch {
    return false;
  }
}
