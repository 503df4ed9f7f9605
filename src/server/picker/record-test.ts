import { UnhuskError } from '../../core/errors.js';
import { redactCredentials } from '../../runtime/net/errors.js';
import { hasCredentials } from '../../runtime/net/header-policy.js';
import { hasUrlCredentials } from '../../runtime/net/options.js';
import { runScrape } from '../scraping.js';
import type { Services } from '../services.js';
import type { TestRequest } from './schemas.js';
import type { ScraperTest } from './test-archive.js';

/** All recorded pages are held in memory. */
const MAX_RECORDED_BYTES = 50_000_000;

/** Scrapes the snapshot and `urls`, and returns the archive of the scraper and its test. */
export async function recordTest(
  services: Services,
  { snapshot, urls = [], name, definition, cacheKey, savePrivate }: TestRequest,
  signal: AbortSignal,
): Promise<Uint8Array> {
  const allUrls = [...new Set([snapshot.url, ...urls])];
  if (!savePrivate && (hasCredentials(services.settings.network) || allUrls.some(hasUrlCredentials))) {
    throw new UnhuskError(
      'private_pages',
      'A test contains the pages that it fetches, and pages fetched with a login, cookies or secret headers may be private',
    );
  }
  const test: ScraperTest = { name, definition, results: {}, pages: new Map() };
  for (const url of allUrls) {
    const request = { url, html: url === snapshot.url ? snapshot.html : undefined, definition, cacheKey };
    const { results } = await runScrape(services, request, signal, test.pages);
    const recordedBytes = [...test.pages.values()].reduce((sum, { bytes }) => sum + bytes.length, 0);
    if (recordedBytes > MAX_RECORDED_BYTES) {
      const message = `The pages of the test exceed ${MAX_RECORDED_BYTES / 1e6} MB. Use fewer URLs`;
      throw new UnhuskError('test_not_written', message);
    }
    test.results[redactCredentials(url)] = results;
  }
  return services.pool.run('createTestArchive', test, signal);
}
