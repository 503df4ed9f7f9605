import type { UrlListOptions } from '../../formats/url-list/url-list.js';
import { parseUrlList } from '../../formats/url-list/url-list.js';
import { readTextFile } from './files.js';

/** Reads the distinct entries of a URL list. */
export async function readUrlList(path: string, options?: UrlListOptions): Promise<string[]> {
  return [...new Set(await Array.fromAsync(parseUrlList(readTextFile(path), path, options)))];
}
