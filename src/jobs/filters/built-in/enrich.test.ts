import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { createArticlePage } from '../../../../test/feeds.js';
import { createTempProject, runSingleFilter, runTestChain } from '../../../../test/filters.js';

const getOutputMetadata = async (...args) => (await runSingleFilter(...args))[0].metadata;
const getOutputTitle = async (...args) =>
  /<title>(.*?)<\/title>/.exec((await runSingleFilter(...args))[0].content)?.[1];

describe('titles', () => {
  it.each([
    ['', 'Heading'],
    ['Untitled Document', 'Heading'],
    ['report_final.docx', 'Heading'],
    ['index.html', 'Heading'],
    ['Why Node.js', 'Why Node.js'],
  ])('fix-title maps "%s" to "%s"', async (title, expected) => {
    expect(await getOutputTitle('fix-title', {}, `<title>${title}</title><h1> </h1><h2>Heading</h2>`)).toBe(
      expected,
    );
  });

  it('clean-title strips the prefix and suffix, unless the title would be empty', async () => {
    const options = { prefix: 'News: |Acme', suffix: ' [|-] Acme' };
    expect(await getOutputTitle('clean-title', options, '<title>News: A - B | Acme</title>')).toBe('A - B');
    expect(await getOutputTitle('clean-title', options, '<title>Acme</title>')).toBe('Acme');
  });
});

describe('noindex', () => {
  const rules = [{ selector: 'nav' }, { url: '/page', selector: 'ul' }, { url: '/other', selector: 'p' }];
  const html = '<nav><ul></ul></nav><p>Text</p>';

  it.each(['extract', 'chunk'])('excludes its matches from %s', async (nextFilter) => {
    const page = createArticlePage('a', {
      body: '<p class="private">The code of the gate is known to all islanders.</p>',
    });
    const options = { noindex: { rules: [{ selector: '.private' }] } };
    const content = (await runTestChain(`noindex:${nextFilter}`, { options }, page))
      .map((row) => row.content)
      .join();
    expect(content).toContain('story of a ended');
    expect(content).not.toContain('gate');
  });

  it("does not make extract omit a page's own ranges", async () => {
    const page = createArticlePage('a', {
      body: '<!--noindex--><p>The code of the gate is known to all islanders.</p><!--endnoindex-->',
    });
    expect((await runTestChain('extract', {}, page))[0].content).toContain('gate');
  });

  it('wraps only the outermost matches, or removes them', async () => {
    expect((await runSingleFilter('noindex', { rules }, html))[0].content).toContain(
      '<body><!--noindex--><nav><ul></ul></nav><!--endnoindex--><p>',
    );
    expect((await runSingleFilter('noindex', { rules, remove: true }, html))[0].content).toContain(
      '<body><p>Text',
    );
  });
});

describe('metadata', () => {
  it('is scraped by rules', async () => {
    const rules = [
      { metadataName: 'tag', elementSelector: 'a' },
      { metadataName: 'link', elementSelector: 'a', extractionType: 'attr', attributeName: 'href' },
      { metadataName: 'markup', elementSelector: 'a[href]', extractionType: 'html' },
      { metadataName: 'year', elementSelector: 'a', processMode: 'regex', value: 'in (\\d+)' },
      { metadataName: 'linked', elementSelector: 'a[href]', processMode: 'constant', value: 'yes' },
      { metadataName: 'price', elementSelector: '.price', applyIfNoMatch: true, value: 'free' },
      { metadataName: 'never', elementSelector: 'a', applyIfNoMatch: true, value: 'x' },
      { metadataName: 'never', elementSelector: 'a', urlRegex: '/other' },
    ];
    expect(
      await getOutputMetadata('scrape-metadata', { rules }, '<p><a href=/t><b>Tea</b></a><a>in 1999</a>'),
    ).toEqual({
      tag: ['Tea', 'in 1999'],
      link: ['/t'],
      markup: ['<b>Tea</b>'],
      year: ['1999'],
      linked: ['yes'],
      price: ['free'],
    });
  });

  it('is split on a separator', async () => {
    const html = '<meta name=Keywords content="a; b;"><p>Text';
    expect(await getOutputMetadata('split-metadata', { separators: { keywords: ';' } }, html)).toEqual({
      keywords: ['a', 'b'],
    });
  });

  it('is normalised by the first matching rule', async () => {
    const lines =
      '# Poets\r\n.*shakespeare.* = Shakespeare\r\n\r\n(?=\\w+,)(\\w+), (\\w+)=$2 $1\r\nunknown=\r\n';
    const rules = { 'author|creator': join(createTempProject({ 'authors.txt': lines }), 'authors.txt') };
    const metadata = {
      Author: ['SHAKESPEARE, W', 'Lee, Ann', 'unknown', 'The Unknown Poet'],
      authors: 'unknown',
    };
    expect(await getOutputMetadata('normalise-metadata', { rules }, 'Text', { metadata })).toEqual({
      Author: ['Shakespeare', 'Ann Lee', 'The Unknown Poet'],
    });
  });

  it.each([
    ['replace', ['v2']],
    ['add', ['old', 'v2']],
    ['default', ['old']],
  ])('is set in the mode %s', async (mode, tag) => {
    const options = { mode, values: { tag: 'v{ETag}', other: '{missing}' } };
    expect(
      await getOutputMetadata('set-metadata', options, 'Text', { metadata: { tag: 'old', etag: '2' } }),
    ).toEqual({ tag });
  });
});

describe('drop', () => {
  it.each([
    [{ when: { url: '/page$', type: 'plain' } }, 0],
    [{ when: { url: '/page$', type: 'html' } }, 1],
    [{ when: { content: '^Sec' } }, 0],
    [{ when: { 'x-robots-tag': 'noindex' } }, 0],
    [{ when: { missing: '^$' } }, 0],
    [{ unless: { missing: '.' } }, 0],
    [{ when: { url: '.' }, unless: { type: 'plain' } }, 1],
  ])('with %j outputs %i rows', async (options, count) => {
    expect(
      await runSingleFilter('drop', options, 'Secret', { metadata: { 'X-Robots-Tag': ['a', 'noindex'] } }),
    ).toHaveLength(count);
  });
});

describe('text analysis', () => {
  it.each([
    // First case: 7 words and 12 syllables in 1 sentence. Second case: 2 sentences of 6 one-syllable words.
    ['<p>Little foxes wanted tables and walked yonder.', '7.4'],
    ['<nav>Internationalisation</nav><p>The cat sat on the mat. Dr. Fox made the red cakes.', '-1.4'],
  ])('reading-grade scores %s', async (html, grade) => {
    expect(await getOutputMetadata('reading-grade', {}, html)).toEqual({ 'reading-grade': [grade] });
  });

  it('reading-grade skips non-English pages', async () => {
    expect(await getOutputMetadata('reading-grade', {}, '<html lang=de><p>Ein Satz.')).toBeUndefined();
  });

  it('flag-words finds whole words and phrases', async () => {
    const lists = { vague: ['very', 'very  unique', 'C++', "don't", 'caf', '無料'], other: ['absent'] };
    const html =
      '<p>Every <b>Very</b>\nunique café is very, very C++. Don’t! 今なら無料です<script>very</script>';
    expect(await getOutputMetadata('flag-words', { lists }, html)).toEqual({
      vague: ['very  unique', 'very', 'C++', "don't", '無料'],
      'vague-count': ['6'],
      'other-count': ['0'],
    });
  });
});

describe('scrape', () => {
  it('adds the results of the scraper that matches the URL', async () => {
    const scrapers = createTempProject({
      'shop.json': { url: 'example\\.com', elements: { price: { selector: '//b' } } },
    });
    const config = { options: { scrape: { scrapers } } };
    const [row] = await runTestChain('scrape:extract', config, '<p>It costs <b>5</b>');
    expect(row).toMatchObject({ scraped: { price: { value: ['5'] } }, method: 'model' });
    expect(
      (await runTestChain('scrape', config, '<b>5</b>', { url: 'https://other.example/' }))[0].scraped,
    ).toBeUndefined();
  });
});
