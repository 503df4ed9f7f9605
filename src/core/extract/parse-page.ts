import { parseHtml } from '../html/parse.js';
import { getOuterHtml } from '../html/serialize.js';
import type { Document } from '../html/tree.js';
import { findElements } from '../html/walk.js';
import type { PageMarkup } from '../metadata/markup.js';
import { readMarkup } from '../metadata/markup.js';
import type { Rule } from '../patterns/directives.js';
import { detectFingerprint } from '../patterns/fingerprints.js';
import { resolvePatterns } from '../patterns/patterns.js';
import { applyReplacements, selectReplacements } from '../patterns/rewrite.js';
import type { RuleSet } from '../patterns/rules.js';
import { compileSelectors } from './content-options.js';
import type { Stopwatch } from './explain/explanation.js';
import { DEFAULT_MAX_BYTES } from './input.js';
import type { ExtractOptions } from './options.js';
import type { LinkIndex } from './outlinks.js';
import { indexLinks } from './outlinks.js';
import { unmaskEmails } from './rebuild/masked-emails.js';

/** A parsed page and the pattern rules for its site. */
export interface ParsedPage {
  readonly document: Document;
  readonly markup: PageMarkup;
  readonly rules: RuleSet;
  /** Whether a pattern rewrote the source before it was parsed. */
  readonly isRewritten: boolean;
  /** With the `outlinks` option: the page's links before any element was stripped. */
  readonly linkIndex: LinkIndex | undefined;
}

/**
 * Parses `page`, resolves its pattern rules and applies the caller's edits. A `Document` is modified in
 * place.
 */
export function parsePage(
  page: string | Document,
  options: ExtractOptions,
  stopwatch?: Stopwatch,
): ParsedPage {
  const { maxBytes = DEFAULT_MAX_BYTES } = options;
  const url = options.url?.toString();
  const patterns = resolvePatterns(options.patterns);
  const getReplacements = (rules: RuleSet, document?: Document) =>
    selectReplacements(rules, typeof page !== 'string', document);
  const rewriteAndParse = (replacements: readonly Rule[]) => {
    const source = typeof page === 'string' ? page : replacements.length > 0 ? getOuterHtml(page) : '';
    const text = applyReplacements(source, replacements, maxBytes);
    const isRewritten = text !== source;
    const document = typeof page === 'string' || isRewritten ? parseHtml(text) : page;
    unmaskEmails(document);
    stopwatch?.recordLap('parse');
    return { document, markup: readMarkup(document), isRewritten, replacements };
  };

  let rules = patterns.getRules(url);
  let parsed = rewriteAndParse(getReplacements(rules));
  const fingerprint = detectFingerprint(parsed.markup, typeof page === 'string' ? page : '', patterns);
  // Without `url`, use the URL that the page declares.
  if (fingerprint || !url) rules = patterns.getRules(url ?? parsed.markup.declaredUrl, fingerprint);
  const replacements = getReplacements(rules, parsed.document);
  if (!areRulesEqual(replacements, parsed.replacements)) parsed = rewriteAndParse(replacements);
  const { document, isRewritten } = parsed;
  options.edit?.(document, { url });
  const linkIndex = options.outlinks ? indexLinks(document) : undefined;
  const isEdited = stripElements(document, rules, options) || options.edit !== undefined;
  const markup = isEdited ? readMarkup(document) : parsed.markup;
  stopwatch?.recordLap('markup');
  return { document, markup, rules, isRewritten, linkIndex };
}

const areRulesEqual = (a: readonly Rule[], b: readonly Rule[]) =>
  a.length === b.length && a.every((rule, index) => rule === b[index]);

/** Returns whether any element was removed. */
function stripElements(document: Document, rules: RuleSet, { strip }: ExtractOptions): boolean {
  const strippedElements = compileSelectors(strip).flatMap((query) => query.all(document));
  // Only a user's rule counts: community patterns set this for extractors that do not check JSON-LD against
  // the page.
  const skipRule = rules.getFirst('skip_json_ld');
  const jsonLd =
    skipRule?.value === 'yes' && rules.isUserRule(skipRule)
      ? findElements(document, (element) => /ld\+json/i.test(element.attribute('type') ?? ''))
      : [];
  for (const element of strippedElements.concat(jsonLd)) element.remove();
  return strippedElements.length + jsonLd.length > 0;
}
