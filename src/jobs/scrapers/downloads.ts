import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { HttpClient } from '../../runtime/net/client.js';
import { isWebUrl } from '../../runtime/net/options.js';
import type { StreamedResponse } from '../../runtime/net/response.js';
import { PARTIAL_FILE_SUFFIX, toFileError } from '../../runtime/storage/files.js';
import { DEFAULT_MAX_LINKS } from './defaults.js';
import { fetchEachLink } from './links.js';
import { FileNameAllocator, toDownloadFileName } from './names.js';
import type { Problem, ScrapedLink } from './results.js';
import { checkDownload } from './status.js';

export interface SavedFile {
  element: string;
  url: string;
  /** The file name in the scrape's output directory. */
  name: string;
  size: number;
}

export interface DownloadOptions {
  /** The size limit per download. Defaults to `maxBytes` if that is set, otherwise 2 GB. */
  maxDownloadBytes?: number;
  maxBytes?: number;
  maxLinks?: number;
  timeout?: number;
  signal?: AbortSignal;
}

export const RESULTS_FILE = 'results.json';
export const BIBJSON_FILE = 'bib.json';

/** Supplementary files can be videos, so the default limits for pages are too low. */
const MAX_DOWNLOAD_BYTES = 2_000_000_000;
const DOWNLOAD_TIMEOUT_MS = 30 * 60_000;
/** How much of a download is classified. A wall or an error page is smaller. */
const MAX_CLASSIFIED_BYTES = 2_000_000;

/** Streams the files in `links` to `directory`, sequentially. */
export async function downloadFiles(
  client: HttpClient,
  { links, pageUrl, directory }: { links: ScrapedLink[]; pageUrl: string; directory: string },
  options: DownloadOptions,
): Promise<{ files: SavedFile[]; problems: Problem[] }> {
  const { signal, timeout: timeoutMs = DOWNLOAD_TIMEOUT_MS, maxLinks = DEFAULT_MAX_LINKS } = options;
  const maxBytes = options.maxDownloadBytes ?? options.maxBytes ?? MAX_DOWNLOAD_BYTES;
  const headers = { accept: '*/*', ...(isWebUrl(pageUrl) && { referer: `${new URL(pageUrl).origin}/` }) };
  const names = new FileNameAllocator(
    [RESULTS_FILE, BIBJSON_FILE].flatMap((name) => [name, name + PARTIAL_FILE_SUFFIX]),
  );
  const files: SavedFile[] = [];
  const problems = await fetchEachLink(links, maxLinks, async ({ element, url, rename }) => {
    const response = await client.stream(url, { signal, timeout: timeoutMs, maxBytes, headers });
    const name = names.allocate(rename ?? toDownloadFileName(url, response.mimeType));
    files.push({ element, url, name, size: await saveResponse(response, join(directory, name)) });
  });
  return { files, problems };
}

/** Writes to a temporary file and renames it, so that `path` never holds a partial or wrong file. */
async function saveResponse(response: StreamedResponse, path: string): Promise<number> {
  // Download names never start with a dot, so this cannot collide with one.
  const tempPath = join(dirname(path), PARTIAL_FILE_SUFFIX);
  try {
    await mkdir(dirname(path), { recursive: true });
    const file = createWriteStream(tempPath);
    await pipeline(response.body, file);
    checkDownload(
      await buffer(createReadStream(tempPath, { end: MAX_CLASSIFIED_BYTES })),
      basename(path),
      response,
    );
    await rename(tempPath, path);
    return file.bytesWritten;
  } catch (error) {
    response.close();
    await rm(tempPath, { force: true }).catch(() => {});
    throw toFileError('write', path, error);
  }
}
