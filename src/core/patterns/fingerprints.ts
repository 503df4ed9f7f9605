import type { PageMarkup } from '../metadata/markup.js';
import type { Patterns } from './patterns.js';

type FingerprintPredicate = (markup: PageMarkup, source: string) => boolean;

const createGeneratorPredicate =
  (name: RegExp): FingerprintPredicate =>
  (markup) =>
    markup.getMetaValues('generator').some((value) => name.test(value));

/** Detectors for publishing software, keyed by the pseudo-host that names its pattern file. */
const FINGERPRINTS: Readonly<Record<string, FingerprintPredicate>> = {
  'fingerprint.mediawiki.org': createGeneratorPredicate(/^MediaWiki/),
  'fingerprint.blogspot.com': createGeneratorPredicate(/^blogger$/i),
  'fingerprint.wordpress.com': createGeneratorPredicate(/^WordPress/),
  'fingerprint.medium.com': (markup) => markup.getMeta('al:ios:app_name') === 'Medium',
  'fingerprint.substack.com': (markup) =>
    markup
      .getLinks('stylesheet')
      .some((link) => link.attribute('href')?.startsWith('https://substackcdn.com/')),
  'fingerprint.ippen.media': (_, source) => source.includes('de.ippen-digital.story.onlineId'),
};

export const FINGERPRINT_HOSTS = Object.keys(FINGERPRINTS);

const availableHostsCache = new WeakMap<Patterns, string[]>();

/** Returns the first fingerprint that has a file in `patterns` and matches the page. */
export function detectFingerprint(
  markup: PageMarkup,
  source: string,
  patterns: Patterns,
): string | undefined {
  let hosts = availableHostsCache.get(patterns);
  if (!hosts) {
    hosts = FINGERPRINT_HOSTS.filter((host) => patterns.hasPattern(host));
    availableHostsCache.set(patterns, hosts);
  }
  return hosts.find((host) => FINGERPRINTS[host](markup, source));
}
