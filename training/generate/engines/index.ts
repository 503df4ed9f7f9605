import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compileCss } from '../../../src/core/query/css.js';
import type { GeneratedPage, LabelledPage } from '../../corpus.js';
import { assignFold } from '../../corpus.js';
import { createSeededRandom, toShuffled } from '../../random.js';
import { segmentHtml, selectReference } from '../reference.js';
import { isSourceArticle, listParagraphs, TextSource } from '../text-source.js';
import type { Engine } from './engine.js';
import { installNpmPackages } from './engine.js';
import { FOSSIL, MHONARC } from './forums.js';
import type { Post } from './posts.js';
import { createPost, removeMarkupCharacters } from './posts.js';
import { EXPRESS_CART } from './shop.js';
import { HEXO, JEKYLL, PELICAN } from './static-blogs.js';
import { DOKUWIKI, MEDIAWIKI } from './wikis.js';
import { WORDPRESS } from './wordpress.js';

const ENGINES = [HEXO, JEKYLL, PELICAN, WORDPRESS, DOKUWIKI, MEDIAWIKI, FOSSIL, MHONARC, EXPRESS_CART];
const POSTS_PER_SITE = 6;

/**
 * Publishes posts with each theme of each engine, and labels the pages. The posts take their words from articles of the
 * engine's fold, so cross-validation never trains on any part of a test page.
 */
export async function renderEnginePages(
  corpus: readonly LabelledPage[],
  packagesDirectory: string,
): Promise<GeneratedPage[]> {
  const random = createSeededRandom(6);
  const pages: GeneratedPage[] = [];
  for (const engine of ENGINES) {
    const engineDirectory = join(packagesDirectory, engine.name);
    if (engine.npmPackages) installNpmPackages(engine.npmPackages, engineDirectory);
    const articles = corpus.filter((page) => page.fold === assignFold(engine.name) && isSourceArticle(page));
    for (const theme of engine.themes) {
      const posts = toShuffled(articles, random)
        .slice(0, POSTS_PER_SITE)
        .map((article) => new TextSource(listParagraphs(article).map(removeMarkupCharacters), random))
        .map(createPost);
      pages.push(...(await labelSite(engine, theme, posts, engineDirectory)));
    }
  }
  return pages;
}

async function labelSite(
  engine: Engine,
  theme: string,
  posts: readonly Post[],
  packagesDirectory: string,
): Promise<GeneratedPage[]> {
  const siteName = `${engine.name}-${theme.toLowerCase()}`;
  using directory = mkdtempDisposableSync(join(tmpdir(), `${siteName}-`));
  const pages = await engine.renderSite({ theme, posts, directory: directory.path, packagesDirectory });
  return pages.map(({ html, path, content, navigation }, index) => {
    const page = segmentHtml(html);
    const reference = selectReference(page, compileCss(content).all(page.document), navigation);
    if (!reference.text) throw new Error(`The page "${path}" of ${siteName} has no text in "${content}"`);
    const label = {
      id: `${siteName}-${index}`,
      url: `https://${siteName}.example/${path}`,
      type: engine.name,
      title: null,
      authors: null,
      published: null,
      ...reference,
    };
    return { label, html };
  });
}
