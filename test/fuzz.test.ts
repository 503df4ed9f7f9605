// Fuzz tests with randomly mutated inputs. FUZZ_RUNS sets the number of runs and FUZZ_SEED the seed.
import { readdirSync, readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseHtml } from '../src/core/html/parse.js';
import { findElements } from '../src/core/html/walk.js';
import { compileXPath } from '../src/core/query/xpath/xpath.js';
import { loadPipeline } from '../src/filters.js';
import { compileCss, extract, previewHtml, UnhuskError } from '../src/index.js';
import { flattenRules } from '../src/jobs/scrapers/rules.js';
import { detectSelectorLanguage } from '../src/jobs/scrapers/selectors.js';
import { compileScraper, loadScrapers, scrape } from '../src/scrapers.js';
import { createFilterInput } from './filters.js';

const FUZZ_PARAMETERS = {
  seed: Number(process.env.FUZZ_SEED ?? 1),
  numRuns: Number(process.env.FUZZ_RUNS ?? 200),
};
const url = 'https://example.com/story';
const MAX_DESCRIPTION_LENGTH = 80;

const PAGES = readdirSync('test/cases')
  .filter((name) => name.endsWith('.html'))
  .map((name) => readFileSync(`test/cases/${name}`, 'utf8'));
const PATTERN = `title: substring-before(//title, ' ')
author: //meta[@name='author']/@content
date: //time/@datetime
body: //article | //main
strip: //nav
strip_id_or_class: share
strip_image_src: /ads/
strip_attr: //img/@srcset
dissolve: //span[not(@class)]
move_into(//article): //aside[1]
wrap_in(blockquote.note): //p[last()]
find_string: <h2
replace_string: <h3
replace_string(<hr>): </div>
next_page_link: //a[@rel='next']
if_page_contains: //footer
prune: no`;
const CHAINS = ['convert:extract:chunk', 'split-csv,split-json:json-to-xml', 'convert:dom:extract:dedupe'];
const SCRAPERS = loadScrapers('scrapers');
const SELECTORS = SCRAPERS.flatMap(({ elements }) => flattenRules(elements))
  .flatMap(({ fields }) => fields.selector ?? [])
  .filter((selector) => typeof selector === 'string')
  .map(detectSelectorLanguage);
/** The scrapers' selectors match little in `PAGES`; these match many elements. */
const GENERIC_SELECTORS = {
  xpath: ['//article//p | //h1 | //p', '//li/ancestor::*', '//p[last()]/preceding-sibling::*', 'count(//a)'],
  css: ['article p, h1, p', 'ul > li:nth-child(odd) a', ':has(> p):not(div)', 'h1 ~ p + p'],
};
const RECORDS = {
  'split-csv': 'Stock\n\nid;name;price\n1;"Kettle; steel";24,50\n2;"A ""big"" pot";9\n',
  'split-json:json-to-xml':
    '{"items":[{"id":12345678901234567890,"tags":["a",null]},{"id":2,"a b":{"c":1e3}}]}',
  'split-xml': '<?xml version="1.0"?><a xmlns:x="u"><item x:id="1">A &amp; B<![CDATA[<]]></item><item/></a>',
};

const MARKUP_TOKENS =
  '< > </ " & &#0; <!-- <table> <td> </p> <li> <pre> <svg> <math> <template> <a> <h1> </body> \0 \ud800';
const SYNTAX_TOKENS = `( ) [ ] / // .. @ * | : , ' " # \n \0 /.. //body //text() //@* __proto__ constructor`;

/** Generates one of `samples` with random ranges deleted or duplicated, or with some of `tokens` inserted. */
function createMutationArbitrary(samples, tokens) {
  const offsetArbitrary = fc.noBias(fc.nat());
  const edit = fc.tuple(
    offsetArbitrary,
    fc.nat(40),
    fc.oneof(fc.constantFrom('', ...tokens.split(' ')), offsetArbitrary),
  );
  const applyEdit = (text, [position, length, insertion]) => {
    const [targetOffset, sourceOffset] = [position, insertion].map((offset) => offset % (text.length + 1));
    return typeof insertion === 'string'
      ? text.slice(0, targetOffset) + insertion + text.slice(targetOffset + (insertion ? 0 : length))
      : text.slice(0, targetOffset) +
          text.slice(sourceOffset, sourceOffset + length) +
          text.slice(targetOffset);
  };
  const createEditsArbitrary = (text) =>
    fc.array(edit, { maxLength: Math.min(60, text.length >> 4) + 1, size: 'max' });
  return fc
    .constantFrom(...samples)
    .chain((text) => createEditsArbitrary(text).map((edits) => edits.reduce(applyEdit, text)));
}

/**
 * Returns the result of `action`, or undefined if it throws an `UnhuskError`. Any other error fails the test.
 */
function ignoreUnhuskError(action) {
  try {
    return action();
  } catch (error) {
    expect(error).toBeInstanceOf(UnhuskError);
  }
}

/** Every row names its source and a unique part, and has either content or an error that names the source. */
function expectWellFormedRows(rows) {
  expect(new Set(rows.map(({ part }) => part)).size).toBe(rows.length);
  for (const { source, content, error } of rows) {
    expect(source).toBe('page');
    expect(typeof content).toBe(error ? 'undefined' : 'string');
    if (error) expect(error.message).toContain(source);
  }
}

/** The tags, event handlers and URLs in `html` that could run a script. */
function findActiveContent(html) {
  const elements = findElements(parseHtml(html), () => true);
  return elements.flatMap((element) => [
    ...(/^(?:script|style|object|embed|form)$/.test(element.tag) ? [element.tag] : []),
    ...['onclick', 'onerror', 'onload'].filter((name) => element.attribute(name) !== undefined),
    ...['href', 'src']
      .map((name) => element.attribute(name) ?? '')
      .filter((value) => /^\s*javascript:/i.test(value)),
  ]);
}

test('a mutated page parses to a valid tree', async () => {
  const assertValidTree = (html) => {
    const document = parseHtml(html);
    expect(document.html.children.map(({ tag }) => tag).filter(Boolean)).toEqual(['head', 'body']);
    const hasValidLinks = (parent) =>
      parent.children.every(
        (child, index, siblings) =>
          child.parent === parent && child.previous === (siblings[index - 1] ?? null),
      ) && parent.lastChild === (parent.children.at(-1) ?? null);
    expect(findElements(document, (element) => !hasValidLinks(element))).toHaveLength(0);
  };
  await fc.assert(
    fc.property(createMutationArbitrary(PAGES, MARKUP_TOKENS), assertValidTree),
    FUZZ_PARAMETERS,
  );
});

test('a mutated page yields a JSON-serializable result in every format, and a preview', async () => {
  const format = fc.constantFrom('markdown', 'text', 'html');
  const assertProperty = (html, format) => {
    const page = extract(html, { url, format, comments: true });
    expect(JSON.parse(JSON.stringify(page))).toEqual(page);
    expect(extract(html, { url, format, comments: true })).toEqual(page);
    if (format === 'html') expect(findActiveContent(page.content)).toEqual([]);
    const card = previewHtml(html, { url, descriptionLength: MAX_DESCRIPTION_LENGTH });
    expect(JSON.parse(JSON.stringify(card))).toEqual(card);
    expect(card.title).toMatch(/\S/);
    expect([...(card.description ?? '')].length).toBeLessThanOrEqual(MAX_DESCRIPTION_LENGTH);
  };
  await fc.assert(
    fc.property(createMutationArbitrary(PAGES, MARKUP_TOKENS), format, assertProperty),
    FUZZ_PARAMETERS,
  );
});

test('a damaged pattern gives sanitised HTML, and does not affect later calls', async () => {
  const expectedPages = new Map(PAGES.map((html) => [html, extract(html, { url })]));
  const assertProperty = (pattern, html) => {
    const page = extract(html, { url, format: 'html', patterns: { 'example.com': pattern } });
    expect(findActiveContent(page.content)).toEqual([]);
    expect(extract(html, { url })).toEqual(expectedPages.get(html));
  };
  await fc.assert(
    fc.property(createMutationArbitrary([PATTERN], SYNTAX_TOKENS), fc.constantFrom(...PAGES), assertProperty),
    FUZZ_PARAMETERS,
  );
});

test.each([
  ['xpath', compileXPath],
  ['css', compileCss],
])('a mutated %s selector runs or throws an UnhuskError', async (selectorLanguage, compile) => {
  const sources = SELECTORS.filter(({ language }) => language === selectorLanguage)
    .map(({ source }) => source)
    .concat(GENERIC_SELECTORS[selectorLanguage]);
  const document = parseHtml(PAGES.slice(0, 10).join(''));
  const allElements = findElements(document, () => true);
  const indexByElement = new Map(allElements.map((element, index) => [element, index]));
  const getIndexes = (nodes) =>
    nodes.filter(({ type }) => type === 'element').map((node) => indexByElement.get(node) ?? -1);
  let nonEmptyCount = 0;
  const assertProperty = (source) => {
    const query = ignoreUnhuskError(() => compile(source));
    if (!query) return;
    const result = query.all ? query.all(document) : query(document);
    if (!Array.isArray(result)) return void expect(typeof result).toBe(query.type);
    const indexes = getIndexes(result);
    if (indexes.length > 0) nonEmptyCount++;
    // A node-set is in document order and has no duplicates.
    expect(indexes).toEqual([...new Set(indexes)].toSorted((a, b) => a - b));
    if (query.all) {
      expect(indexes).toEqual(getIndexes(allElements.filter(query.matches)));
      expect(query.first(document) ?? undefined).toBe(result[0]);
    }
  };
  await fc.assert(
    fc.property(createMutationArbitrary(sources, `${SYNTAX_TOKENS} > ~ + :has( :not(`), assertProperty),
    {
      ...FUZZ_PARAMETERS,
      numRuns: 5 * FUZZ_PARAMETERS.numRuns,
    },
  );
  expect(nonEmptyCount).toBeGreaterThan(0);
});

test('a mutated scraper runs or throws an UnhuskError', async () => {
  // Mutating the JSON text would mostly cause syntax errors, so one of its strings is mutated instead.
  const mutatedScraper = fc.constantFrom(...SCRAPERS).chain(({ definition }) => {
    const segments = JSON.stringify(definition).split(/("(?:[^"\\]|\\.)*")/);
    return fc
      .noBias(fc.nat((segments.length - 3) / 2))
      .chain((index) =>
        createMutationArbitrary([JSON.parse(segments[2 * index + 1])], SYNTAX_TOKENS).map((text) =>
          segments.with(2 * index + 1, JSON.stringify(text)).join(''),
        ),
      );
  });
  const assertProperty = (json, html) => {
    const scraper = ignoreUnhuskError(() => compileScraper(json));
    if (!scraper) return;
    const { results } = scrape(html, scraper, { url });
    expect(Object.keys(results)).toEqual(Object.keys(scraper.definition.elements));
    expect(JSON.parse(JSON.stringify(results))).toEqual(results);
  };
  await fc.assert(fc.property(mutatedScraper, fc.constantFrom(...PAGES), assertProperty), FUZZ_PARAMETERS);
});

test.each(Object.entries(RECORDS))(
  '%s handles mutated records without a filter_failed error',
  async (chain, sample) => {
    const options = { 'split-json': { path: 'items' }, 'split-xml': { selector: '//item' } };
    const pipeline = await loadPipeline({ chain }, { options });
    const mimeType = `text/${/split-(\w+)/.exec(chain)[1]}`;
    const assertProperty = async (text) => {
      const rows = await pipeline.run(createFilterInput(text, { mimeType }));
      expect(rows.filter(({ error }) => error?.code === 'filter_failed')).toEqual([]);
      expectWellFormedRows(rows);
    };
    await fc.assert(
      fc.property(
        createMutationArbitrary([sample], `${SYNTAX_TOKENS} ${MARKUP_TOKENS} { } ;`),
        assertProperty,
      ),
      FUZZ_PARAMETERS,
    );
  },
);

test('a mutated chain runs or throws an UnhuskError', async () => {
  const assertProperty = async (chain) => {
    const pipeline = await loadPipeline({ chain }).catch(
      (error) => void expect(error).toBeInstanceOf(UnhuskError),
    );
    if (pipeline) {
      const rows = await pipeline.run(createFilterInput(PAGES[0]));
      expect(rows.length).toBeGreaterThan(0);
      expectWellFormedRows(rows);
    }
  };
  await fc.assert(
    fc.property(createMutationArbitrary(CHAINS, SYNTAX_TOKENS), assertProperty),
    FUZZ_PARAMETERS,
  );
});
