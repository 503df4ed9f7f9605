import { expect, test } from 'vitest';
import { extract } from '../extract/extract.js';

const readSchemaOrg = (html) =>
  extract(html, { url: 'https://example.com/a/', structured: true }).structured.schemaOrg;
const createScript = (data) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;

test.each([
  [
    'JSON-LD',
    createScript({
      '@context': 'https://schema.org',
      '@type': 'Product',
      name: 'Salt &amp; pepper mill',
      image: ['/1.jpg', '/2.jpg'],
      offers: [{ '@type': 'http://schema.org/Offer', price: 49, availability: 'https://schema.org/InStock' }],
    }),
  ],
  [
    'microdata',
    `<div itemscope itemtype="https://schema.org/Product" itemref="offer"><h1 itemprop="name">Salt &amp; pepper mill</h1>
      <img itemprop="image" src="/1.jpg"><img itemprop="image" src="/2.jpg"></div>
      <div id="offer"><div itemprop="offers" itemscope itemtype="https://schema.org/Offer"><b itemprop="price" content="49">$49</b>
      <link itemprop="availability" href="https://schema.org/InStock"></div></div>`,
  ],
  [
    'RDFa',
    `<meta property="og:title" content="Mill"><img typeof="foaf:Image" src="/logo.png">
      <div vocab="https://schema.org/" typeof="Product"><h1 property="name">Salt &amp; pepper mill</h1>
      <img property="image" src="/1.jpg"><img property="schema:image" src="/2.jpg">
      <div property="offers" typeof="schema:Offer"><b property="price" content="49">$49</b>
      <link property="availability" href="https://schema.org/InStock"></div></div>`,
  ],
])('%s gives the normal form', (_, html) => {
  expect(readSchemaOrg(html)).toEqual([
    {
      '@type': 'Product',
      name: 'Salt & pepper mill',
      image: ['https://example.com/1.jpg', 'https://example.com/2.jpg'],
      offers: { '@type': 'Offer', price: '49', availability: 'InStock' },
    },
  ]);
});

test('resolves references across scripts, and leaves the one that closes a cycle', () => {
  const [article] = readSchemaOrg(
    createScript({ '@graph': [{ '@type': 'Article', '@id': '#story', author: { '@id': '#ann' } }] }) +
      createScript({ '@type': 'Person', '@id': '#ann', name: 'Ann', subjectOf: { '@id': '#story' } }),
  );
  expect(article.author).toEqual({
    '@type': 'Person',
    '@id': '#ann',
    name: 'Ann',
    subjectOf: { '@type': 'Article', '@id': '#story' },
  });
});

test('bounds the output of entities that all reference each other, and keeps each of them', () => {
  const references = Array.from({ length: 60 }, (_, index) => ({ '@id': `#${index}` }));
  const entities = readSchemaOrg(
    createScript(
      references.map((reference) => ({
        ...reference,
        '@type': 'Person',
        name: reference['@id'],
        knows: references,
      })),
    ),
  );
  expect(entities.map(({ name }) => name)).toEqual(references.map((reference) => reference['@id']));
  expect(JSON.stringify(entities).length).toBeLessThan(4_000_000);
});

test('ignores a __proto__ property and a broken script', () => {
  const html =
    '<script type="application/ld+json">{"@type":"Thing","__proto__":{"name":"x"}}</script><script type="application/ld+json">{"a</script>';
  expect(readSchemaOrg(html)).toStrictEqual([{ '@type': 'Thing' }]);
});
