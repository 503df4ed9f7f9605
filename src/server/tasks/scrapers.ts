import { LRUCache } from 'lru-cache';
import type { Problem } from '../../jobs/scrapers/results.js';
import type { Scraper } from '../../jobs/scrapers/scraper.js';
import type { EvaluationResult, PageSources } from '../../jobs/scrapers/sources.js';
import { evaluateSources } from '../../jobs/scrapers/sources.js';

export { findRefresh } from '../../jobs/scrapers/refresh.js';

/** A scraper definition as JSON text or as a parsed object. */
export type RawScraperDefinition = string | object;

/** Keyed by the JSON of the definition, whose length is a measure of the compiled size. */
const compiledScrapers = new LRUCache<string, Scraper>({
  max: 32,
  maxSize: 500_000,
  sizeCalculation: (_, key) => key.length,
});

export async function compileDefinition(definition: RawScraperDefinition): Promise<Scraper> {
  const key = JSON.stringify(definition);
  const scraper =
    compiledScrapers.get(key) ?? (await import('../../jobs/scrapers/load.js')).compileScraper(definition);
  compiledScrapers.set(key, scraper);
  return scraper;
}

export async function applyScraper(input: {
  definition: RawScraperDefinition;
  sources: PageSources;
}): Promise<EvaluationResult> {
  return evaluateSources(await compileDefinition(input.definition), input.sources);
}

/** Throws if the posted `definition` is invalid. Otherwise returns warnings for its author. */
export async function validateScraper(input: {
  definition: RawScraperDefinition;
  url: string;
}): Promise<Problem[]> {
  const { definition, url } = input;
  const { lintScraper } = await import('../../jobs/scrapers/lint.js');
  const scraper = await compileDefinition(definition);
  const messages = [
    ...(scraper.url.test(url) ? [] : [`"url" does not match ${url}`]),
    ...(scraper.headless ? ['A posted scraper has no browser access, so the page was not rendered'] : []),
    ...lintScraper(scraper, { includeCompileErrors: false }),
  ];
  return messages.map((message) => ({ level: 'warning', message }));
}
