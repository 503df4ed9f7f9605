import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { parseHtml } from '../../src/core/html/parse.js';
import type { Document } from '../../src/core/html/tree.js';
import { createElement } from '../../src/core/html/tree.js';
import { ElementIndex } from '../../src/core/query/element-index.js';
import type { XPathQuery } from '../../src/core/query/xpath/xpath.js';
import { compileXPath } from '../../src/core/query/xpath/xpath.js';
import { readArchive } from '../../src/formats/archives/pattern-archive.js';
import type { LabelledPage } from '../../training/corpus.js';
import { measureMs } from '../timing.js';
import { createXPathOracle, isSameValue } from './oracle.js';

const RULE_PATTERN =
  /^\s*(?:title|body|author|date|strip|\w+_page_link|if_page_contains|native_ad_clue)\s*:(.+)$/gm;
const GENERATED_ELEMENT_COUNT = 150;

/** Returns the XPath expressions of each site in an archive of site patterns. */
function readExpressions(archive: string): Map<string, string[]> {
  const sites = new Map<string, string[]>();
  for (const [path, bytes] of readArchive(readFileSync(archive), archive)) {
    const site = /([^/]+)\.txt$/.exec(path)?.[1];
    const rules = [...Buffer.from(bytes).toString().matchAll(RULE_PATTERN)];
    if (site) sites.set(site, rules.map(([, expression]) => expression.trim()).filter(Boolean));
  }
  return sites;
}

/**
 * Generates a random tree from the names and strings in `expression`, so that the expression is likely to
 * match.
 */
async function generatePage(expression: string): Promise<Document> {
  const createWordArbitrary = (pattern: RegExp, ...extraWords: string[]) =>
    fc.constantFrom(
      ...extraWords,
      ...[...expression.matchAll(pattern)].map((match) => match.findLast(Boolean) as string),
    );
  const text = createWordArbitrary(/"([^"]*)"|'([^']*)'/g, 'other');
  const elementArbitrary = fc.record({
    tag: createWordArbitrary(/(?:^|[/:[])([a-z][\w-]*)(?![\w(:-])/g, 'div'),
    attributes: fc.dictionary(createWordArbitrary(/@([\w-]+)/g, 'class'), text),
    text: fc.array(text, { maxLength: 1 }),
    parent: fc.nat(),
  });
  const document = parseHtml('');
  const elements = [document.body];
  const elementSpecs = await fc.sample(elementArbitrary, { seed: 1, numRuns: GENERATED_ELEMENT_COUNT });
  for (const { tag, attributes, text, parent } of elementSpecs) {
    const element = createElement(tag, attributes, text.filter(Boolean));
    elements[parent % elements.length].append(element);
    elements.push(element);
  }
  return document;
}

/**
 * Compares every expression with the `xpath` package: on a generated page, and on its site's pages in the
 * corpus.
 */
export async function compareWithXPathPackage(
  archive: string,
  pages: readonly LabelledPage[],
): Promise<void> {
  const sites = readExpressions(archive);
  const queries = new Map<string, XPathQuery>();
  const expressions = new Set([...sites.values()].flat());
  for (const expression of expressions) {
    try {
      queries.set(expression, compileXPath(expression));
    } catch (error) {
      console.log(`rejected: ${(error as Error).message}`);
    }
  }
  console.log(`Compiled ${queries.size} of ${expressions.size} distinct expressions`);
  await compareResults(
    'generated pages',
    [...queries.keys()].map((expression) => [() => generatePage(expression), [expression]]),
    queries,
  );
  const corpusCases = pages.flatMap((page): ComparisonCase[] => {
    const siteExpressions = page.url && sites.get(new URL(page.url).hostname.replace(/^www\./, ''));
    return siteExpressions
      ? [[() => parseHtml(page.readHtml()), [...siteExpressions, ...(sites.get('global') ?? [])]]]
      : [];
  });
  await compareResults('corpus pages', corpusCases, queries);
}

type ComparisonCase = [page: () => Document | Promise<Document>, expressions: string[]];

async function compareResults(
  name: string,
  cases: ComparisonCase[],
  queries: Map<string, XPathQuery>,
): Promise<void> {
  const stats = { runs: 0, same: 0, matched: 0, unhuskMs: 0, oracleMs: 0 };
  for (const [loadPage, expressions] of cases) {
    const document = await loadPage();
    const [oracle, index] = [createXPathOracle(document), new ElementIndex(document)];
    for (const expression of expressions) {
      const query = queries.get(expression);
      if (!query) continue;
      try {
        let expected: ReturnType<XPathQuery> = [];
        stats.oracleMs += measureMs(() => {
          expected = oracle(expression);
        });
        stats.unhuskMs += measureMs(() => query(document, index));
        stats.runs++;
        if (String(expected)) stats.matched++;
        if ([query(document), query(document, index)].every((value) => isSameValue(value, expected)))
          stats.same++;
        else console.log(`differs: ${expression}`);
      } catch (error) {
        console.log(`the package fails on ${expression}: ${(error as Error).message}`);
      }
    }
  }
  const { runs, same, matched, unhuskMs, oracleMs } = stats;
  console.log(
    `${cases.length} ${name}: the same result in ${same} of ${runs} runs (${matched} not empty); ` +
      `${(unhuskMs / cases.length).toFixed(3)} ms per page, ${(oracleMs / unhuskMs).toFixed(0)} times as fast`,
  );
}
