import { findHeaderAlternate } from '../../../pipeline/alternates.js';
import { NetworkError } from '../../../runtime/net/errors.js';
import { isRedirectResponse, resolveRedirectLocation } from '../../../runtime/net/redirects.js';
import type { BufferedResponse } from '../../../runtime/net/response.js';
import type { LazyHttpClient } from '../client.js';
import { toFetchedDocument } from '../fetched.js';
import { detectInputKind, isNonDocumentType, SAMPLE_BYTES } from '../inputs/kind.js';
import {
  type CrawlRequest,
  type Discovery,
  type FetchTask,
  type TaskOutcome,
  type TaskRunner,
  UNCHANGED,
} from '../task.js';

function isSitemapOrFeed({ url, bytes, mimeType = '' }: BufferedResponse): boolean {
  if (!/xml|json/.test(mimeType)) return false;
  const kind = detectInputKind(bytes.subarray(0, SAMPLE_BYTES), url, false);
  return kind === 'sitemap' || kind === 'feed';
}

const pass = (discovery: Discovery): TaskOutcome => ({ status: 'passed', chunks: [], discovery });

/**
 * Fetches and processes one URL of a crawl. Redirects, frames and later pages are reported instead of
 * followed, because the frontier may already have them.
 */
export async function crawlPage(
  { source, url, known }: FetchTask,
  { render, followsRedirects }: CrawlRequest,
  client: LazyHttpClient,
  runner: TaskRunner,
): Promise<TaskOutcome> {
  async function processResponse(response: BufferedResponse, isRendered: boolean): Promise<TaskOutcome> {
    const { content, version: fullVersion } = toFetchedDocument(response);
    // The validators of a page do not cover what its scripts load.
    const version = isRendered ? { hash: fullVersion.hash } : fullVersion;
    if (version.hash === known?.hash) return { ...UNCHANGED, version };
    const task = { kind: 'content', source, content, isCrawled: true } as const;
    const request = { alternateKinds: followsRedirects ? [] : (['refresh'] as const) };
    const [first] = await runner.process([{ ...task, request }]);
    const read = first.suspended?.read;
    const refresh =
      read && 'alternate' in read
        ? read.alternate
        : findHeaderAlternate(response.url, response.headers, response.bytes.length);
    if (refresh?.minLength === 0 && !followsRedirects) return pass({ redirect: refresh.urls[0] });
    const [outcome] = read ? await runner.process([task]) : [first];
    if (outcome.discovery && 'links' in outcome.discovery)
      outcome.discovery.links.push(...(refresh?.urls ?? []));
    return outcome.failure ? outcome : { ...outcome, version };
  }

  let response: BufferedResponse;
  try {
    response = await client.fetchPage(url, {
      ifChanged: known,
      redirect: followsRedirects ? 'follow' : 'manual',
    });
  } catch (error) {
    // With a `cause`, robots.txt could not be read, which is a failure.
    const isDisallowed = error instanceof NetworkError && error.code === 'robots_disallowed' && !error.cause;
    if (isDisallowed && !followsRedirects) return pass({ skipReason: 'robots' });
    throw error;
  }
  if (response.status === 304) return UNCHANGED;
  if (isRedirectResponse(response))
    return pass({ redirect: resolveRedirectLocation(response, new URL(response.url)).href });
  if (isNonDocumentType(response.mimeType) || isSitemapOrFeed(response)) return pass({ skipReason: 'type' });
  const renderAndProcess = async () => processResponse(await client.renderPage(response), true);
  if (render === true && response.mimeType?.includes('html')) return renderAndProcess();
  const outcome = await processResponse(response, false);
  const { discovery } = outcome;
  const needsBrowser = discovery && 'links' in discovery && discovery.status === 'needs-javascript';
  return render && needsBrowser ? renderAndProcess() : outcome;
}
