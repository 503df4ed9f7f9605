import { expect, test } from 'vitest';
import { chooseScraper, loadScrapers, scrape, toBibJson } from '../../scrapers.js';
import { lintScrapers } from './lint.js';
import { getBuiltInScraperDirectory } from './load.js';
import { readTest } from './testing/suite.js';

const scrapers = loadScrapers();

function scrapeToBibJson(tags, body = '', url = 'https://journal.example/1') {
  const head = tags.map(([name, content]) => `<meta name="${name}" content="${content}">`).join('');
  return toBibJson(scrape(head + body, chooseScraper(scrapers, url), { url }).results);
}

test('each built-in scraper has a test whose URLs select it, and no lint findings', () => {
  for (const scraper of scrapers) {
    const urls = Object.keys(readTest(scraper));
    expect(new Set(urls.map((url) => chooseScraper(scrapers, url)))).toEqual(new Set([scraper]));
  }
  expect(lintScrapers(getBuiltInScraperDirectory())).toEqual([]);
});

test('Highwire tags associate institutions with their authors', () => {
  const record = scrapeToBibJson([
    ['citation_title', 'On &lt;i&gt;Panthera&lt;/i&gt;'],
    ['citation_author', 'A. One'],
    ['citation_author_institution', 'Oslo'],
    ['citation_author_institution', 'Lima'],
    ['citation_author', 'B. Two'],
    ['citation_author', 'C. Three'],
    ['citation_author_institution', 'Pune'],
    ['citation_publication_date', '2020/01/01'],
    ['DC.Date', '2020-03-27'],
    ['citation_abstract', '&lt;h3&gt;ABSTRACT&lt;/h3&gt;&lt;p&gt;Lions roam.&lt;/p&gt;'],
    ['citation_pdf_url', '/1.pdf'],
  ]);
  expect(record).toMatchObject({
    title: 'On Panthera',
    author: [
      { name: 'A. One', institution: 'Oslo; Lima' },
      { name: 'B. Two' },
      { name: 'C. Three', institution: 'Pune' },
    ],
    date: { published: '2020-03-27' },
    sections: { abstract: { text: 'Lions roam.' } },
    link: [{ type: 'fulltext_pdf', url: 'https://journal.example/1.pdf' }],
  });
});

test('Dublin Core, PRISM and the visible abstract are fallbacks for Highwire tags', () => {
  const tags = [
    ['DC.Title', 'Groups'],
    ['dc.creator', 'Noether, Emmy'],
    ['dc.identifier', 'urn:issn:1234'],
    ['dc.identifier', 'doi:10.1234/abc'],
    ['prism.volume', '7'],
  ];
  expect(scrapeToBibJson(tags, '<h2>Abstract</h2><p>Abstract algebra\n is fun.</p>')).toMatchObject({
    title: 'Groups',
    author: [{ name: 'Noether, Emmy' }],
    identifier: [{ type: 'doi', id: '10.1234/abc' }],
    journal: { volume: '7' },
    sections: { abstract: { text: 'Abstract algebra is fun.' } },
  });
});

const PARAGRAPHS = ['Lions', 'Tigers', 'Leopards'].map((name) =>
  `${name} were counted along each transect, at dawn and at dusk, in every month of the study. `
    .repeat(3)
    .trim(),
);
const REFERENCES = ['Smith J (2001) Cats of the plains. Zoology 4:1-9.', 'Jones K (2002) Counting cats.'];
const toParagraphs = (texts) => texts.map((text) => `<p>${text}</p>`).join('');

test.each([
  ['a list', `<ol>${REFERENCES.map((text) => `<li>${text}</li>`).join('')}</ol>`],
  ['paragraphs', toParagraphs(REFERENCES)],
  ['containers', REFERENCES.map((text) => `<div><p>${text}</p><p><a href=/x>Scholar</a></p></div>`).join('')],
])('the general scraper separates the full text from references in %s', (_, references) => {
  const html = `<nav><a href=/>Home</a></nav><article><h1>Cats</h1><h2>Methods</h2>${toParagraphs(PARAGRAPHS.slice(0, 2))}
    <h2>REFERENCES</h2>${references}<h2>Appendix</h2><p>${PARAGRAPHS[2]}</p></article>`;
  const { results } = scrape(html, chooseScraper(scrapers, 'https://journal.example/1'));
  expect(results.fulltext.value).toEqual([
    'Methods',
    PARAGRAPHS[0],
    PARAGRAPHS[1],
    'Appendix',
    PARAGRAPHS[2],
  ]);
  expect(results.references.value).toEqual(REFERENCES);
});

test("a publisher's scraper falls back to the main content on an unknown layout", () => {
  const { results } = scrape(
    toParagraphs(PARAGRAPHS),
    chooseScraper(scrapers, 'https://peerj.com/articles/1'),
  );
  expect(results.fulltext.value).toEqual(PARAGRAPHS);
});
