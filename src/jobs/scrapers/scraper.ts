import type { BrowserAction } from '../../runtime/net/browser/actions.js';
import type { ScraperDefinition } from './definition.js';
import type { ScraperRule } from './rules.js';
import { compileRules, createScraperError, toElementEntries } from './rules.js';
import { compileSelector, detectSelectorLanguage } from './selectors.js';

/** The properties needed to choose a scraper and fetch its pages. */
export interface ScraperInfo {
  /** The file name without `.json`. */
  name: string;
  url: RegExp;
  headless: boolean;
  actions: BrowserAction[];
}

export interface Scraper extends ScraperInfo {
  /** Identifies the scraper in messages: its file path, if it has one. */
  file: string;
  /** The source definition, merged with the definitions that it extends. */
  definition: ScraperDefinition;
  elements: ScraperRule[];
  followables: ScraperRule[];
}

export function createScraper(definition: ScraperDefinition, name: string, file: string): Scraper {
  // Copying evaluates the getters, and so throws now if an element is invalid.
  return { ...createLazyScraper(definition, name, file) };
}

/** Compiles the elements when they are first read. */
export function createLazyScraper(definition: ScraperDefinition, name: string, file: string): Scraper {
  const elements = toElementEntries(definition.elements, 'elements');
  if (elements.length === 0) throw createScraperError(file, 'elements', 'must contain at least one element');
  let rules: ScraperRule[] | undefined;
  const getRules = () => {
    rules ??= compileRules([...elements, ...toElementEntries(definition.followables, 'followables')], file);
    return rules;
  };
  const compileField = <Value>(key: string, compile: () => Value) => {
    try {
      return compile();
    } catch (error) {
      throw createScraperError(file, key, `cannot be used. ${(error as Error).message}`);
    }
  };
  const actions = (definition.actions ?? []).map((action, index): BrowserAction => {
    if (!('selector' in action)) return action;
    compileField(`actions.${index}.selector`, () => compileSelector(action.selector));
    const { language, source } = detectSelectorLanguage(action.selector);
    return { ...action, selector: `${language}=${source}` };
  });
  return {
    name,
    file,
    definition,
    url: compileField('url', () => new RegExp(definition.url)),
    headless: definition.headless === true || actions.length > 0,
    actions,
    get elements() {
      return getRules().slice(0, elements.length);
    },
    get followables() {
      return getRules().slice(elements.length);
    },
  };
}

/**
 * Returns the scraper whose `url` pattern matches and has the most letters and digits. Ties go to the first.
 */
export function chooseScraper<TScraper extends ScraperInfo>(
  scrapers: readonly TScraper[],
  url: string | URL,
): TScraper | undefined {
  const getSpecificity = (scraper: TScraper) => scraper.url.source.replace(/[^a-z\d]/gi, '').length;
  return scrapers
    .filter((scraper) => scraper.url.test(String(url)))
    .sort((a, b) => getSpecificity(b) - getSpecificity(a))[0];
}
