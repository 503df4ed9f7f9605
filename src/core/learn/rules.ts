import type { Node } from '../html/tree.js';
import { getVisibleText, normalizeWhitespace } from '../html/walk.js';
import type { Directive } from '../patterns/directives.js';

export interface LearnedPattern {
  /** The text of the pattern file. */
  pattern: string;
  /** The name under which the file applies to the site, such as `example.com.txt`. Undefined if no page has a URL. */
  fileName: string | undefined;
  /** What the user should check: pages that were not used, and corrections that had no effect. */
  warnings: string[];
}

export interface LearnedRule {
  readonly directive: Directive;
  readonly value: string;
  /** Why the rule is there, for the reader of the file. */
  readonly comment?: string;
}

const MAX_EXCERPT_LENGTH = 60;

/** Returns the start of `text` in quotes, as one line without control characters. */
export function quoteExcerpt(text: string): string {
  const characters = [
    ...normalizeWhitespace(text.replace(/[\p{Cc}\p{Cs}]/gu, ' ')).slice(0, 4 * MAX_EXCERPT_LENGTH),
  ];
  return `"${characters.slice(0, MAX_EXCERPT_LENGTH).join('')}${characters.length > MAX_EXCERPT_LENGTH ? '…' : ''}"`;
}

export function describeNode(node: Node): string {
  const text = node.type === 'element' ? getVisibleText(node) : node.text;
  return text || node.type !== 'element' ? quoteExcerpt(text) : 'an element without text';
}

/** Returns the lines of a pattern file. Of equal rules, the first is written. */
export function serializeRules(rules: readonly LearnedRule[]): string {
  const entries = new Map<string, string>();
  for (const { directive, value, comment } of rules) {
    const line = `${directive}: ${value}\n`;
    if (!entries.has(line)) entries.set(line, comment ? `\n# ${comment}\n${line}` : line);
  }
  return [...entries.values()].join('');
}

const MAX_TEST_URLS = 5;

/** Returns the file for the host of the first of `pages` that has a URL. */
export function createPatternFile(
  rules: readonly LearnedRule[],
  pages: readonly { url: string | undefined }[],
): LearnedPattern {
  const urls = pages
    .flatMap(({ url }) => URL.parse(url ?? '') ?? [])
    .filter(({ protocol }) => /^https?:$/.test(protocol));
  const [host, ...otherHosts] = new Set(urls.map(({ hostname }) => hostname.replace(/^www\.|\.$/g, '')));
  const source = (pages.length === 1 ? 'one page' : `${pages.length} pages`) + (host ? ` of ${host}` : '');
  // A URL's login is omitted, because pattern files are shared.
  const tests = serializeRules(
    urls
      .slice(0, MAX_TEST_URLS)
      .map(({ origin, pathname, search }) => ({ directive: 'test_url', value: origin + pathname + search })),
  );
  return {
    pattern: `# Learned from ${source}\n${serializeRules(rules)}${tests && `\n${tests}`}`,
    fileName: host && `${host}.txt`,
    warnings: otherHosts.map(
      (other) => `The pattern applies to ${host}; for ${other}, save a copy as ${other}.txt`,
    ),
  };
}
