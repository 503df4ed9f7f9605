// The interface for other jobs. The public entry point is src/scrapers.ts.
import type { Scraper } from './scraper.js';

export { scrape } from './results.js';
export { chooseScraper } from './scraper.js';

/** Imports the loader on first use, because it depends on the schema library. */
export async function loadScrapers(path?: string): Promise<Scraper[]> {
  return (await import('./load.js')).loadScrapers(path);
}
