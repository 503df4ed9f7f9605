import { describe, expect, it, vi } from 'vitest';
import { buildArticle, buildMeta, PARAGRAPHS } from '../../../test/metadata-page.js';
import { extractSource } from '../../pipeline/read.js';
import { createEmptyMetadata } from '../metadata/metadata.js';
import { extract } from './extract.js';

const url = 'https://example.com/story';
const ARTICLE = buildArticle({
  head: buildMeta('description', 'The count is repeated.') + buildMeta('og:image', '/count.jpg'),
  top: '<p>By Odile Farrant</p><p>Published 5 March 2024</p>',
});
/** The order of day and month is unknown without the language detector. */
const UNDECLARED_LANGUAGE = `<h1>The recount</h1><p>Published 03/04/2024</p>${PARAGRAPHS}`;

describe('metadata: false', () => {
  it.each(['markdown', 'text', 'html'])('empties the metadata and changes nothing else in %s', (format) => {
    const page = extract(ARTICLE, { url, format });
    expect(page).toMatchObject({ authors: ['Odile Farrant'], published: '2024-03-05' });
    expect(page.content).not.toContain('Odile Farrant');
    expect(extract(ARTICLE, { url, format, metadata: false })).toEqual({
      ...page,
      ...createEmptyMetadata(),
      url,
    });
  });

  it('does not detect the language, which does not affect the content', async () => {
    const detectLanguage = vi.fn(() => 'fr');
    const source = { bytes: Buffer.from(UNDECLARED_LANGUAGE), name: 'page.html' };
    const options = { metadata: false, structured: true, detectLanguage };
    const pages = [extract(UNDECLARED_LANGUAGE, options), await extractSource(source, options)];
    await extractSource({ bytes: Buffer.from('Le vieux phare.'), name: 'note.txt' }, options);
    expect(detectLanguage).not.toHaveBeenCalled();
    const { content, published } = extract(UNDECLARED_LANGUAGE, { detectLanguage });
    expect(published).toBe('2024-04-03');
    expect(pages.map((page) => page.content)).toEqual([content, content]);
  });

  it('keeps the image that a pattern inserts', () => {
    const options = { url, patterns: { 'example.com': 'insert_detected_image: yes' }, metadata: false };
    expect(extract(ARTICLE, options).content).toContain('https://example.com/count.jpg');
  });

  it('accepts the title as a section', () => {
    const { title, content } = extract(ARTICLE);
    expect(extract(ARTICLE, { section: title, metadata: false }).content).toBe(content);
  });

  it('is rejected with frontMatter', () => {
    expect(() => extract(ARTICLE, { metadata: false, frontMatter: true })).toThrow(/frontMatter.*metadata/);
  });
});
