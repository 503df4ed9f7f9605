import { createHash } from 'node:crypto';
import { serializeRule } from '../../core/patterns/directives.js';
import { FINGERPRINT_HOSTS } from '../../core/patterns/fingerprints.js';
import type { Patterns } from '../../core/patterns/patterns.js';
import type { RuleSet } from '../../core/patterns/rules.js';

/**
 * Changes when a pattern for one of `urls` changes, which invalidates the entries cached under the old
 * pattern.
 */
export function hashSitePatterns(patterns: Patterns, urls: string[]): string {
  return hashRules(urls.map((url) => patterns.getRules(url)));
}

/** Hashes the patterns that are selected by software fingerprint, and so may apply to any page. */
export function hashFingerprintPatterns(patterns: Patterns): string {
  return hashRules(FINGERPRINT_HOSTS.map((host) => patterns.getRules(undefined, host)));
}

function hashRules(ruleSets: RuleSet[]): string {
  const lines = ruleSets.flatMap((rules) =>
    rules.list.map((rule) => `${rules.isUserRule(rule)} ${serializeRule(rule)}`),
  );
  return createHash('sha256').update(lines.join('\n')).digest('base64');
}
