import { createOptionError, UnhuskError } from '../../core/errors.js';
import { ITEM_OPTION_NAMES, pickContentOptions } from '../../core/extract/content-options.js';
import type { Feed, FeedRequest } from '../../feeds.js';
import { fullTextFeed, readFeed, readPageFeed, rewriteOpml, writeFeed } from '../../feeds.js';
import { isOpml } from '../../formats/feeds/opml.js';
import { redactCredentials } from '../../runtime/net/errors.js';
import { isWebUrl } from '../../runtime/net/options.js';
import { getDefaultCacheDirectory } from '../../runtime/storage/cache.js';
import { readOptionFlags } from '../content-flags.js';
import { readInput } from '../input.js';
import { toNetworkOptions } from '../network.js';
import { loadPatternsFromFlags } from '../patterns/flags.js';
import type { FeedFlags } from './flags.js';
import { DEFAULT_SERVER_URL, toFeedLimits } from './flags.js';

const printWarning = (message: string) => console.error(`unhusk: ${message}`);

export async function runFeedCommand(inputs: string[], flags: FeedFlags): Promise<void> {
  const { url, maxBytes, server, key } = flags;
  if (url !== undefined && !isWebUrl(url))
    throw createOptionError(`--url must be an absolute HTTP or HTTPS URL, not "${url}"`);
  const sources = await Promise.all(
    inputs.map((input) => (isWebUrl(input) ? input : readInput(input, maxBytes))),
  );
  const opml = sources.find((source) => typeof source !== 'string' && isOpml(source));
  if (opml && sources.length > 1) throw createOptionError('An OPML file must be the only input');
  if (opml) return printOpml(opml, flags);
  if (server !== undefined || key !== undefined)
    throw createOptionError('--server and --key apply only to an OPML file');
  await printFeed(
    sources.map((source) => (typeof source === 'string' ? source : readSavedFeed(source, flags))),
    flags,
  );
}

function toItemSelection({ keep, drop, itemSelector, discover }: FeedFlags): FeedRequest {
  // Commander sets a `--no-` option to true by default, which would override `itemSelector`.
  return { keep, drop, itemSelector, discover: discover ? undefined : false };
}

/** A saved page needs `--url` for its relative links, or `--item-selector` to show that a page is intended. */
function readSavedFeed(bytes: Uint8Array, { url, itemSelector }: FeedFlags): Feed {
  try {
    return readFeed(bytes, { url });
  } catch (error) {
    const isPage = error instanceof UnhuskError && error.code === 'not_a_feed';
    if (!isPage || (url ?? itemSelector) === undefined) throw error;
    return readPageFeed(bytes, { url, itemSelector });
  }
}

async function printFeed(sources: (string | Feed)[], flags: FeedFlags): Promise<void> {
  const { self, format, dropFailed, cacheSize } = flags;
  const feed = await fullTextFeed(sources, {
    ...toNetworkOptions(
      flags,
      sources.filter((source) => typeof source === 'string'),
    ),
    ...toFeedLimits(flags),
    // Default values are included, because they are part of the keys in existing caches.
    ...pickContentOptions({ ...flags, format: undefined }, ITEM_OPTION_NAMES),
    ...toItemSelection(flags),
    // Always revalidate the source feed: a user who runs the command expects its current items.
    refresh: 0,
    patterns: loadPatternsFromFlags(flags),
    cache: {
      folder: (flags.cache ?? getDefaultCacheDirectory()) || undefined,
      maxBytes: cacheSize,
      onError: (error) => printWarning(`continuing without the cache: ${error.message}`),
    },
  });
  for (const { message } of feed.failures ?? []) printWarning(message);
  for (const { failure } of feed.items) if (failure) printWarning(failure.message);
  const items = feed.items.filter(({ failure }) => !(dropFailed && failure));
  process.stdout.write(writeFeed({ ...feed, items }, { format, self }));
  if (feed.failures) process.exitCode = 1;
}

function printOpml(input: string | Uint8Array, flags: FeedFlags): void {
  const { server = DEFAULT_SERVER_URL, key: secret, keyNumber = 1, format, max, dropFailed } = flags;
  const { opml, skippedUrls } = rewriteOpml(input, {
    ...readOptionFlags({ ...flags, format: undefined }, ITEM_OPTION_NAMES),
    ...toItemSelection(flags),
    ...{ server, format, max, dropFailed },
    key: secret === undefined ? undefined : { index: String(keyNumber), secret },
  });
  for (const url of skippedUrls)
    printWarning(`${redactCredentials(url)} is unchanged, because it is not an HTTP or HTTPS URL`);
  process.stdout.write(opml);
}
