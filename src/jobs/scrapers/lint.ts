import { UnhuskError } from '../../core/errors.js';
import { getTagByName, Trait } from '../../core/html/tags.js';
import { readTextFile } from '../../runtime/storage/files.js';
import { elementFieldsSchema } from './definition.js';
import type { SelectorInfo } from './lint-selectors.js';
import { analyzeSelector } from './lint-selectors.js';
import { listScraperFiles, loadScraper } from './load.js';
import type { Results } from './record.js';
import { flattenResults } from './record.js';
import type { ScraperRule } from './rules.js';
import { flattenRules } from './rules.js';
import type { Scraper } from './scraper.js';
import { readTest } from './testing/suite.js';
import { readsContent } from './values.js';

/**
 * Finds rules that can never work in a scraper file or a directory of scrapers. Each finding starts with the
 * file path.
 */
export function lintScrapers(path: string): string[] {
  const filesByUrlPattern = new Map<string, string>();
  return listScraperFiles(path).flatMap((file) => {
    try {
      const scraper = loadScraper(file);
      const conflictingFile = filesByUrlPattern.get(scraper.url.source);
      if (!conflictingFile) filesByUrlPattern.set(scraper.url.source, file);
      return [
        ...(conflictingFile
          ? [`"url" is the same as in ${conflictingFile}, which is always chosen instead`]
          : []),
        ...findDuplicateKeys(readTextFile(file)).map(
          (key) => `"${key}" is a duplicate key, and only the last value is used`,
        ),
        ...lintScraper(scraper),
        ...findEmptyTestElements(scraper).map(
          (element) => `${element}: it finds nothing on any URL of the test`,
        ),
      ].map((finding) => `${file}: ${finding}`);
    } catch (error) {
      if (!(error instanceof UnhuskError)) throw error;
      return error.message;
    }
  });
}

/**
 * Finds ineffective rules from the definition alone. A scrape reports compile errors itself, so
 * `includeCompileErrors` can omit them.
 */
export function lintScraper(
  { elements, followables }: Scraper,
  { includeCompileErrors = true } = {},
): string[] {
  const unusedFollowables = followables.filter((rule) => !flattenRules([rule]).some(({ isLink }) => isLink));
  return [
    ...flattenRules([...elements, ...followables])
      .filter((rule) => includeCompileErrors || !rule.compileError)
      .flatMap((rule) => lintRule(rule).map((finding) => `${rule.path}: ${finding}`)),
    ...unusedFollowables.map(({ path }) => `${path}: nothing follows it, and it downloads nothing`),
  ];
}

function lintRule(rule: ScraperRule): string[] {
  if (rule.compileError) return [rule.compileError];
  const { fields, regex, isLink, ignoredKeys, children } = rule;
  const findings = [fields.selector ?? []]
    .flat()
    .flatMap((selector) => lintSelector(rule, analyzeSelector(selector)));
  const unusedKeys =
    children.length > 0
      ? (['attribute', 'regex', 'as', 'download'] as const).filter((key) => fields[key])
      : [];
  for (const key of unusedKeys) findings.push(`"${key}" does nothing on an element with children`);
  for (const key of ignoredKeys) {
    const suggestion = Object.keys(elementFieldsSchema.shape).find(
      (keyword) => keyword.slice(0, 2) === key.slice(0, 2).toLowerCase(),
    );
    if (suggestion) findings.push(`"${key}" is ignored; did you mean "${suggestion}"?`);
  }
  // The empty alternative always matches, so the match length reveals the number of capture groups.
  const hasNoGroups = regex && new RegExp(`${regex.source}|`, regex.flags).exec('')?.length === 1;
  if (hasNoGroups && !isLink && !fields.as) findings.push('its regex has no (group), so every value is []');
  return findings;
}

function lintSelector(rule: ScraperRule, { targetTag, unknownTags }: SelectorInfo): string[] {
  const findings = unknownTags.map(
    (tag) => `<${tag}> is not an HTML element (an attribute would be @${tag})`,
  );
  if (rule.children.length > 0) return findings;
  const { attribute = 'text' } = rule.fields;
  if (targetTag === '@')
    return readsContent(rule)
      ? findings
      : [...findings, `it selects attributes, which have no "${attribute}"`];
  if (targetTag && readsContent(rule) && getTagByName(targetTag).traits & Trait.Void) {
    findings.push(`a <${targetTag}> has no ${attribute}; name one of its attributes in "attribute"`);
  } else if (targetTag && attribute === 'content' && targetTag !== 'meta') {
    findings.push(`a <${targetTag}> has no "content" attribute; use "text" for its text content`);
  } else if (rule.isLink && !rule.regex && readsContent(rule) && (attribute === 'html' || !targetTag)) {
    findings.push(
      `it would take an element's ${attribute} for a URL; name the attribute that holds the link`,
    );
  }
  return findings;
}

function findEmptyTestElements(scraper: Scraper): string[] {
  const hasValueByElement = new Map<string, boolean>();
  for (const [element, values] of Object.values(readTest(scraper) ?? {}).flatMap((page) =>
    flattenResults(page as Results),
  )) {
    hasValueByElement.set(element, hasValueByElement.get(element) || values.flat().some(Boolean));
  }
  return [...hasValueByElement].flatMap(([element, hasValue]) => (hasValue ? [] : element));
}

/** `JSON.parse` silently keeps the last value of a duplicate key. */
function findDuplicateKeys(json: string): string[] {
  const duplicateKeys: string[] = [];
  const keySetStack: Set<string>[] = [];
  for (const [token, key, colon] of json.matchAll(/[{}]|"((?:[^"\\]|\\.)*)"\s*(:)?/g)) {
    if (token === '{') keySetStack.push(new Set());
    else if (token === '}') keySetStack.pop();
    else if (colon && keySetStack.at(-1)?.has(key)) duplicateKeys.push(key);
    else if (colon) keySetStack.at(-1)?.add(key);
  }
  return duplicateKeys;
}
