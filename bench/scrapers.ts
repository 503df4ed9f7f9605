import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { parseHtml } from '../src/core/html/parse.js';
import { getVisibleText } from '../src/core/html/walk.js';
import { toComparisonKey } from '../src/core/metadata/text.js';
import type { Results, Scraper } from '../src/scrapers.js';
import { chooseScraper, loadScrapers, scrape, toBibJson, valuesIn } from '../src/scrapers.js';
import { measureMs, median } from './timing.js';

interface ScraperSample {
  name: string;
  url: string;
  html: string;
  /** ContentMine's scraper for the page, and the results from ContentMine's own library. */
  scraper: Scraper;
  expected: Results;
}

const ROUND_COUNT = 3;
const ORDERED_SNAPSHOT = 7;

/** `directory` must contain `journal-scrapers/` and `journal-pages/`. */
export function benchScrapers(directory: string): void {
  const peerScrapers = loadScrapers(join(directory, 'journal-scrapers'));
  console.log(`Loaded ${peerScrapers.length} of ContentMine's scrapers`);
  const pagesDirectory = join(directory, 'journal-pages');
  const readGzipFile = (file: string) => gunzipSync(readFileSync(join(pagesDirectory, file))).toString();
  const rows = readFileSync(join(pagesDirectory, 'urls.tsv'), 'utf8').trim().split('\n').slice(1);
  const samples = rows.map((row): ScraperSample => {
    const [name, url] = row.split('\t');
    const expected = JSON.parse(readGzipFile(`${name}.expected.json.gz`));
    return {
      name,
      url,
      html: readGzipFile(`${name}.html.gz`),
      scraper: chooseScraper(peerScrapers, url) as Scraper,
      expected,
    };
  });
  printAgreement(samples);
  printFields(samples);
  printScraperSpeed(samples);
}

function printAgreement(samples: ScraperSample[]): void {
  const matches = samples.flatMap(({ name, url, html, scraper, expected }) => {
    const { results } = scrape(html, scraper, { url });
    return Object.keys(expected).map((element) => {
      const isSame = isDeepStrictEqual(results[element], expected[element]);
      if (!isSame) console.log(`differs: ${name} ${element}: ${JSON.stringify(valuesIn(results[element]))}`);
      return isSame;
    });
  });
  console.log(
    `The same values as thresher in ${matches.filter(Boolean).length} of ${matches.length} elements`,
  );
}

/** Reads the six fields of a citation through bibJSON, which maps the element names of both collections. */
function readCitationFields(results: Results) {
  const { title, author, identifier, date, sections, link } = JSON.parse(JSON.stringify(toBibJson(results)));
  const findByType = (list: Record<string, string>[], expectedType: string) =>
    list.find(({ type }) => type === expectedType);
  return {
    title,
    authors: author?.map(({ name }: { name: string }) => name),
    doi: findByType(identifier, 'doi')?.id,
    date: date.published,
    abstract: sections.abstract?.text,
    pdf: findByType(link, 'fulltext_pdf')?.url,
  };
}

function printFields(samples: ScraperSample[]): void {
  const builtIn = loadScrapers('scrapers');
  const countFilled = (fields: object) => Object.values(fields).filter(Boolean).length;
  const rows = samples.map(({ name, url, html, scraper }) => {
    const builtInFields = readCitationFields(
      scrape(html, chooseScraper(builtIn, url) as Scraper, { url }).results,
    );
    const peerFields = readCitationFields(scrape(html, scraper, { url }).results);
    const pageText = toComparisonKey(getVisibleText(parseHtml(html).body));
    const names = builtInFields.authors.map((author: string) => author.split(', ').reverse().join(' '));
    const missingValues = [builtInFields.title, builtInFields.doi, builtInFields.abstract, ...names].filter(
      (text) => !pageText.includes(toComparisonKey(text)),
    );
    const row = {
      'built in': countFilled(builtInFields),
      ContentMine: countFilled(peerFields),
      date: builtInFields.date,
      'not on the page': missingValues.join('; '),
    };
    return [name, row];
  });
  console.log('Fields filled, of title, authors, DOI, date, abstract and PDF link:');
  console.table(Object.fromEntries(rows));
}

function parseOnJsdom({ html }: ScraperSample) {
  // jsdom's type declarations need the DOM library, which this project does not include.
  const { JSDOM, VirtualConsole } = createRequire(import.meta.url)('jsdom');
  return new JSDOM(html, { virtualConsole: new VirtualConsole() }).window.document;
}

function scrapeOnJsdom(sample: ScraperSample): unknown[] {
  const document = parseOnJsdom(sample);
  return sample.scraper.elements.map(({ fields: { selector, attribute = 'text' } }) => {
    const snapshot = document.evaluate(selector, document, null, ORDERED_SNAPSHOT, null);
    return Array.from({ length: snapshot.snapshotLength }, (_, index) => {
      const node = snapshot.snapshotItem(index);
      if (attribute === 'text') return node.textContent;
      return attribute === 'html' ? node.innerHTML : node.getAttribute(attribute);
    });
  });
}

function printScraperSpeed(samples: ScraperSample[]): void {
  const measureMsPerPage = (callback: (sample: ScraperSample) => unknown) =>
    measureMs(() => samples.map(callback)) / samples.length;
  const rounds = Array.from({ length: ROUND_COUNT }, () => [
    measureMsPerPage(({ html, scraper, url }) => scrape(html, scraper, { url })),
    measureMsPerPage(scrapeOnJsdom),
    measureMsPerPage(parseOnJsdom),
  ]);
  const [unhuskMs, jsdomMs, jsdomParseMs] = [0, 1, 2].map((column) =>
    median(rounds.map((round) => round[column])),
  );
  console.log(
    `Parsing and scraping a page: ${unhuskMs.toFixed(1)} ms, against ${jsdomMs.toFixed(0)} ms on jsdom ` +
      `(${(jsdomMs / unhuskMs).toFixed(0)} times as fast; median of ${ROUND_COUNT} rounds). jsdom's parsing alone takes ${jsdomParseMs.toFixed(0)} ms.`,
  );
}
