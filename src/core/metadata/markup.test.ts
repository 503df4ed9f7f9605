import { describe, expect, it } from 'vitest';
import { parseHtml } from '../html/parse.js';
import { readMarkup } from './markup.js';

const parseMarkup = (html) => readMarkup(parseHtml(html));
const parseJsonLd = (...scripts) =>
  parseMarkup(scripts.map((json) => `<script type="application/ld+json">${json}</script>`).join(''));

describe('meta tags and links', () => {
  it('are matched case-insensitively in head or body, and blank ones are skipped', () => {
    const markup = parseMarkup(`<meta property="og:title" content=" "><p>Text</p>
      <META NAME="OG:Title" CONTENT="Rope &amp;\n Anchor"><link REL="Shortcut Icon" href="/a.png">`);
    expect(markup.getMeta('twitter:title', 'og:title')).toBe('Rope & Anchor');
    expect(markup.getLinkHref('icon')).toBe('/a.png');
    expect(markup.getLinkHref('short')).toBeUndefined();
  });

  it('preserve duplicates and document order', () => {
    const markup = parseMarkup(`<meta property="og:image" name="og:image" content="a">
      <meta property="og:image:width" content="1"><meta property="og:image" content="b">`);
    expect(markup.getMetaValues('og:image')).toEqual(['a', 'b']);
    expect(markup.metaTags.map(({ name }) => name)).toEqual(['og:image', 'og:image:width', 'og:image']);
  });

  it('do not use an SVG title as the page title', () => {
    expect(parseMarkup('<body><svg><title>Icon</title></svg><title>Page</title>').title).toBe('Page');
  });
});

describe('JSON-LD', () => {
  it('finds the main entity in a graph and resolves its references', () => {
    const graph = [
      { '@type': 'WebPage', name: 'Page' },
      {
        '@type': ['https://schema.org/NewsArticle'],
        author: [{ '@id': '#a' }, 'Jun Oda'],
        image: { '@id': '#i' },
      },
      {
        '@type': 'Person',
        '@id': '#a',
        givenName: 'Odile',
        familyName: 'Farrant',
        image: { '@id': '#i', url: 'a.jpg' },
      },
    ];
    const [main] = parseJsonLd(JSON.stringify({ '@graph': graph })).mainEntities;
    expect(main.types).toEqual(['newsarticle']);
    expect(main.getNames('author')).toEqual(['Odile Farrant', 'Jun Oda']);
    expect(main.getUrls('image')).toEqual(['a.jpg']);
  });

  const ADA = { '@type': 'Person', '@id': 'https://example.com/#ada', name: 'Ada Quillon' };
  it.each([
    ['a @list', { '@list': ['Ada Quillon'] }],
    ['a @set in an array', [{ '@set': [{ name: 'Ada Quillon' }] }]],
    ['a Role', { '@type': 'Role', roleName: 'Reporter', author: { '@id': ADA['@id'] } }],
    ['a Role that has the name', { '@type': 'OrganizationRole', name: 'Ada Quillon' }],
    ['a reference with properties of its own', { '@id': ADA['@id'], url: '/ada' }],
    ['a reference as a string', ADA['@id']],
    ['a reference relative to the page', { '@id': '#ada' }],
  ])('reads a value from %s', (_, author) => {
    const markup = parseJsonLd(JSON.stringify({ '@type': 'Article', author }), JSON.stringify(ADA));
    expect(markup.mainEntities[0].getNames('author')).toEqual(['Ada Quillon']);
  });

  it('merges the objects with one @id, and prefers the properties of the nested one', () => {
    const author = [{ '@id': ADA['@id'] }, { '@id': ADA['@id'], name: 'Jun Oda' }];
    const graph = [{ '@type': 'Article', author }, { '@id': ADA['@id'], url: '/ada' }, ADA];
    const [main] = parseJsonLd(JSON.stringify(graph)).mainEntities;
    expect(main.getNames('author')).toEqual(['Ada Quillon', 'Jun Oda']);
    expect(main.getUrls('author')).toEqual(['/ada', '/ada']);
  });

  it('stops at a Role that references itself', () => {
    const author = { '@type': 'Role', '@id': '#role', author: { '@id': '#role' } };
    const [main] = parseJsonLd(JSON.stringify({ '@type': 'Article', author })).mainEntities;
    expect(main.getNames('author')).toEqual([]);
  });

  it("uses a page's mainEntity", () => {
    expect(
      parseJsonLd('{"@type":"QAPage","mainEntity":{"@type":"Question","name":"Why?"}}').getMainText('name'),
    ).toBe('Why?');
  });

  it.each([
    ['a trailing comma', '{"@type":"Article","name":"It, ]","about":[1,],}', 'It, ]'],
    ['a raw line break', '{"@type":"Article","name":"One\nTwo"}', 'One\nTwo'],
    ['a bad escape', String.raw`{"@type":"Article","name":"It\'s"}`, "It's"],
    ['comments', '/*<![CDATA[*/{"@type":"Article", // the type\n"name":"http://a"};/*]]>*/', 'http://a'],
    ['two objects', '{"@type":"WebSite"} {"@type":"Article","name":"A"}', 'A'],
    ['HTML escapes', '{&quot;@type&quot;:&quot;Article&quot;,&quot;name&quot;:&quot;A&quot;}', 'A'],
  ])('is parsed despite %s', (_, json, name) => {
    expect(parseJsonLd(json).getMainText('name')).toBe(name);
  });

  it('skips invalid scripts and reads the rest', () => {
    const deep = `${'['.repeat(50_000)}${']'.repeat(50_000)}`;
    expect(
      parseJsonLd('{"@type":', 'null', '', deep, '{"@type":"Article","name":"A"}').getMainText('name'),
    ).toBe('A');
  });
});

describe('microdata', () => {
  it('reads every value of a property, unless unclosed elements nest them', () => {
    const countAuthors = (html) =>
      parseMarkup(`<div itemscope>${html.repeat(300)}`).microdata[0].getValues('author').length;
    expect(countAuthors('<span itemprop="author">Jun Oda</span>')).toBe(300);
    expect(countAuthors('<span itemprop="author">Jun Oda')).toBe(51);
  });

  it('assigns each property to its enclosing item', () => {
    const markup = parseMarkup(`<article itemscope itemtype="http://schema.org/BlogPosting">
      <p itemprop="author" itemscope><a itemprop="name" href="/o">Odile Farrant</a></p>
      <h1 itemprop="name headline">Wax</h1><img itemprop="image" src="a.jpg">
      <time itemprop="datePublished" datetime="2024-05-02">Thursday</time></article><b itemprop="name">Other</b>`);
    const [main] = markup.mainEntities;
    expect(main.getValues('name')).toEqual(['Wax']);
    expect(main.getNames('author')).toEqual(['Odile Farrant']);
    expect(main.getUrls('image')).toEqual(['a.jpg']);
    expect(main.getText('datePublished')).toBe('2024-05-02');
    expect(markup.findItemprops('headline').map(({ tag }) => tag)).toEqual(['h1']);
  });
});
