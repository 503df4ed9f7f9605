import { sep } from 'node:path';
import { zipSync } from 'fflate';
import type { Results } from '../../jobs/scrapers/record.js';
import { compressResponses, recordPages } from '../../jobs/scrapers/testing/responses.js';
import { getTestPathsIn } from '../../jobs/scrapers/testing/suite.js';
import type { BufferedResponse } from '../../runtime/net/response.js';

export interface ScraperTest {
  name: string;
  definition: string | object;
  /** The expected results, by URL. */
  results: Record<string, Results>;
  /** Every page that the scrapes used, by requested URL. */
  pages: Map<string, BufferedResponse>;
}

/**
 * Returns a ZIP archive of a scraper and its test, as `unhusk scrape test` reads them. The test expects no
 * files, because the server does not download them.
 */
export function createTestArchive({ name, definition, results, pages }: ScraperTest): Uint8Array {
  const formatJson = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;
  const paths = getTestPathsIn('test', name);
  const files: [path: string, content: string | Uint8Array][] = [
    [`${name}.json`, typeof definition === 'string' ? definition : formatJson(definition)],
    [paths.urls, `${Object.keys(results).join('\n')}\n`],
    [paths.expected, formatJson(results)],
    [paths.responses, compressResponses(recordPages(pages))],
  ];
  return zipSync(
    Object.fromEntries(files.map(([path, content]) => [path.replaceAll(sep, '/'), Buffer.from(content)])),
  );
}
