import type { ScrapeOptions } from '../../jobs/scrapers/session.js';
import { isWebUrl } from '../../runtime/net/options.js';
import { toNetworkOptions } from '../network.js';
import type { SessionFlags } from './flags.js';

/** `argumentUrls` come from the command line and `listedUrls` from a file. */
export function toSessionOptions(
  flags: SessionFlags,
  argumentUrls: string[],
  listedUrls: string[],
): ScrapeOptions {
  const { ratelimit: rate, headless, robots, maxLinks, auth, login = auth } = flags;
  const network = toNetworkOptions({ ...flags, login }, argumentUrls);
  // If all listed URLs share one origin, the credentials belong to it. Otherwise --credential-origin is
  // required.
  const prefixes = new Set(listedUrls.values().map(getUrlPrefix));
  const origins = new Set([...prefixes].filter(isWebUrl).map((url) => new URL(url).origin));
  if (origins.size === 1 && !network.credentialOrigins?.length) network.credentialOrigins = [...origins];
  return { ...network, rate, headless, robots, maxLinks };
}

/** Returns the text before the path of `url`. On a long list, this is much cheaper than parsing each URL. */
export const getUrlPrefix = (url: string) => /^[^/]*\/\/[^/?#]*/.exec(url)?.[0] ?? '';
