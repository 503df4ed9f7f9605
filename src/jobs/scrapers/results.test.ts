import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { UnhuskError } from '../../core/errors.js';
import { compileScraper, scrape } from '../../scrapers.js';

const PAGE = `<base href="/shop/"><meta name="day" content="Dec 20, 2006"><h1 id="top"> Tea &amp; <i>cake</i></h1>
<ul><li><a href=" one.html ">One</a> £3.50 <b>new</b></li><li><a href="">Two</a> £4 or £5</li><li><a>Three</a></li></ul>
<dl><dt>A</dt><dd>1</dd><dd>2</dd><dt>B</dt><dd>3</dd></dl>`;

const runScraper = (elements, page = PAGE) =>
  scrape(page, compileScraper({ url: '.', elements }), { url: 'https://example.org/a' });
const scrapeValues = (element) => runScraper({ element }).results.element.value;

test.each([
  [{ selector: '//H1' }, [' Tea & cake']],
  [{ selector: 'h1', attribute: 'html' }, [' Tea &amp; <i>cake</i>']],
  [{ selector: 'a', attribute: 'HREF' }, [' one.html ', '']],
  [{ selector: '//a/@href' }, [' one.html ', '']],
  [{ selector: 'count(//li)' }, ['3']],
  [{ selector: 'xpath:html//b' }, ['new']],
  [{ selector: 'css:li > b' }, ['new']],
  [{ selector: ['h2', '//meta/@missing', 'b', 'i'] }, ['new']],
  [{ selector: 'li', regex: '£(\\d)(\\.\\d+)?' }, [['3', '.50'], ['4', null], []]],
  [{ selector: 'li', regex: { source: '£(\\d)', flags: ['g'] } }, [['3'], ['4', '5'], []]],
  [{ selector: 'h1', as: 'line' }, ['Tea & cake']],
  [{ selector: 'li', regex: '£(\\S+)', as: 'line' }, ['3.50', '4']],
  [{ selector: 'meta', attribute: 'content', as: 'date' }, ['2006-12-20']],
  [{ selector: 'a', attribute: 'href', as: 'url' }, ['https://example.org/shop/one.html']],
  [{ selector: 'a', attribute: 'href', download: true }, ['https://example.org/shop/one.html', '']],
  [
    { selector: 'ul', attribute: 'html', regex: '(\\w+\\.html)', download: true },
    ['https://example.org/shop/one.html'],
  ],
  [{ selector: 'dt', until: 'dt' }, ['A12', 'B3']],
  [{ selector: { type: 'FragmentSelector', value: '#top' } }, [' Tea & cake']],
  [{ selector: { type: 'TextQuoteSelector', prefix: 'or\n ', exact: '£5' } }, ['£5']],
  [{ selector: { type: 'TextQuoteSelector', exact: '£5', suffix: '.00' } }, []],
  [{ selector: { type: 'TextPositionSelector', start: 1, end: 4 } }, ['Tea']],
  [
    { selector: { type: 'CssSelector', value: 'h1', refinedBy: { type: 'XPathSelector', value: '//*' } } },
    ['cake'],
  ],
  [
    {
      selector: {
        type: 'CssSelector',
        value: 'a',
        refinedBy: { type: 'TextPositionSelector', start: 0, end: 2 },
      },
    },
    ['On', 'Tw', 'Th'],
  ],
])('%j', (element, expected) => {
  expect(scrapeValues(element)).toEqual(expected);
});

test('children are evaluated inside each match, and a parent without a selector only groups them', () => {
  const { results } = runScraper({
    item: { selector: 'li:has([href])', name: { selector: '//a' }, elements: { as: { selector: 'b' } } },
    page: { heading: { selector: 'i' } },
    term: { selector: 'dt', until: 'dt', meaning: { selector: 'dd' } },
  });
  expect(results).toEqual({
    item: {
      value: [
        { as: { value: ['new'] }, name: { value: ['One'] } },
        { as: { value: [] }, name: { value: ['Two'] } },
      ],
    },
    page: { heading: { value: ['cake'] } },
    term: { value: [{ meaning: { value: ['1', '2'] } }, { meaning: { value: ['3'] } }] },
  });
});

test('an invalid selector or regex affects only its element', () => {
  const { results, problems } = runScraper({
    a: { selector: '//a[' },
    b: { selector: 'b', regex: '(' },
    c: { selector: 'b' },
  });
  expect(results).toEqual({ a: { value: [] }, b: { value: [] }, c: { value: ['new'] } });
  expect(problems.map(({ level, element }) => `${level} ${element}`)).toEqual(['error a', 'error b']);
});

test('element text with spaces is not treated as a URL', () => {
  const { results, problems } = runScraper({ all: { selector: 'h1', download: true } });
  expect(results.all.value).toEqual([' Tea & cake']);
  expect(problems).toEqual([
    { level: 'warning', element: 'all', message: 'Skipped "Tea & cake": it is not an HTTP(S) URL' },
  ]);
});

test('the children of many matches do not each search the page', () => {
  const children = { title: { selector: '/html//h1' }, odd: { selector: 'li:nth-child(odd) > b' } };
  const page = `<h1>Tea</h1><ul>${'<li><b>a</b>'.repeat(30_000)}`;
  const items = runScraper({ item: { selector: 'li', ...children } }, page).results.item.value;
  expect(items.slice(-2)).toEqual([
    { title: { value: ['Tea'] }, odd: { value: ['a'] } },
    { title: { value: ['Tea'] }, odd: { value: [] } },
  ]);
});

test.each(['/html[//b]/@lang', 'self::*[following-sibling::*[//b]]/../../../@lang'])(
  'the // in %s is evaluated separately for each match',
  (selector) => {
    const page = '<html lang="en"><ul><li><b>a</b><li>b<li>c</ul>';
    const items = runScraper({ item: { selector: 'li', lang: { selector } } }, page).results.item.value;
    expect(items.map(({ lang }) => lang.value)).toEqual([['en'], [], []]);
  },
);

test('a mutated scraper either runs or is rejected with an UnhuskError', async () => {
  const elements = {
    link: { selector: ['//a/@href', { type: 'CssSelector', value: 'a' }], download: { rename: 'x' } },
    row: {
      selector: 'dt',
      until: 'dt',
      follow: 'link',
      day: { selector: 'dd', regex: { source: '(.)' }, as: 'date' },
    },
  };
  const source = JSON.stringify({ url: '.', actions: [{ type: 'click', selector: 'a' }], elements });
  const tokens = source.match(/"[^"]*"|./g);
  const replacements = [
    ...tokens.filter((token) => token.length > 1),
    'null',
    '[]',
    '{}',
    '1',
    '""',
    '"__proto__"',
    '"value"',
  ];
  const tokenIndexes = tokens.flatMap((token, index) => (token.length > 1 ? index : []));
  const checkMutation = (edits) => {
    const mutated = edits
      .reduce((current, [index, replacement]) => current.with(index, replacement), tokens)
      .join('');
    try {
      expect(Object.keys(scrape(PAGE, compileScraper(mutated)).results)).not.toEqual([]);
    } catch (error) {
      expect(error).toBeInstanceOf(UnhuskError);
    }
  };
  const edit = fc.tuple(fc.constantFrom(...tokenIndexes), fc.constantFrom(...replacements));
  await fc.assert(fc.property(fc.array(edit, { maxLength: 3 }), checkMutation), { seed: 1, numRuns: 2000 });
});
