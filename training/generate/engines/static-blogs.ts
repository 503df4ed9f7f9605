import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Engine, EngineSite, RenderedPage } from './engine.js';
import { runOffline, writeFiles } from './engine.js';
import type { Post } from './posts.js';
import { formatBody } from './posts.js';

function writePosts({ posts, directory }: EngineSite, getFile: (post: Post) => [path: string, text: string]) {
  writeFiles(directory, Object.fromEntries(posts.map(getFile)));
}

/** Each engine is configured to write a post to `public/SLUG/index.html`. */
const readPosts = ({ posts, directory }: EngineSite, content: string, navigation?: string): RenderedPage[] =>
  posts.map(({ slug }) => ({
    html: readFileSync(join(directory, 'public', slug, 'index.html'), 'utf8'),
    path: `${slug}/`,
    content,
    navigation,
  }));

function formatWithFrontMatter(post: Post): string {
  const { title, author, date, tags } = post;
  // JSON is valid YAML.
  const fields = Object.entries({ layout: 'post', title, author, date, updated: date, tags });
  return `---\n${fields.map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`).join('')}---\n${formatBody(post)}`;
}

const HEXO_THEMES: Record<string, { version: string; content: string }> = {
  butterfly: { version: '5.7.0', content: '#article-container' },
  fluid: { version: '1.9.9', content: '.markdown-body' },
  keep: { version: '4.3.0', content: '.keep-markdown-body' },
  landscape: { version: '1.1.0', content: '.article-entry' },
  next: { version: '8.29.0', content: '.post-body' },
  redefine: { version: '2.9.0', content: '.article-content' },
};
const HEXO_PLUGINS = {
  'hexo-generator-index': '4.0.0',
  'hexo-generator-tag': '2.0.0',
  'hexo-renderer-ejs': '2.0.0',
  'hexo-renderer-marked': '7.0.1',
  'hexo-renderer-pug': '3.0.0',
};

export const HEXO: Engine = {
  name: 'hexo',
  themes: Object.keys(HEXO_THEMES),
  npmPackages: [
    'hexo@8.1.2',
    ...Object.entries(HEXO_PLUGINS).map(([name, version]) => `${name}@${version}`),
    ...Object.entries(HEXO_THEMES).map(([name, { version }]) => `hexo-theme-${name}@${version}`),
  ],
  renderSite(site) {
    const { theme, directory, packagesDirectory, posts } = site;
    symlinkSync(join(packagesDirectory, 'node_modules'), join(directory, 'node_modules'));
    writeFiles(directory, {
      'package.json': JSON.stringify({ hexo: { version: '8.1.2' }, dependencies: HEXO_PLUGINS }),
      '_config.yml': JSON.stringify({ theme, title: 'Notes', author: posts[0].author, permalink: ':title/' }),
    });
    writePosts(site, (post) => [`source/_posts/${post.slug}.md`, formatWithFrontMatter(post)]);
    runOffline(['node_modules/.bin/hexo', 'generate'], directory);
    return readPosts(site, HEXO_THEMES[theme].content, '.post-copyright-info');
  },
};

export const JEKYLL: Engine = {
  name: 'jekyll',
  themes: ['minima'],
  renderSite(site) {
    const { theme, directory, posts } = site;
    const description = posts[0].replies[0].text;
    writeFiles(directory, {
      '_config.yml': JSON.stringify({ theme, title: 'Notes', description, permalink: '/:title/' }),
    });
    writePosts(site, (post) => [`_posts/${post.date}-${post.slug}.md`, formatWithFrontMatter(post)]);
    runOffline(['jekyll', 'build', '--destination', 'public'], directory);
    return readPosts(site, '.post-content');
  },
};

export const PELICAN: Engine = {
  name: 'pelican',
  themes: ['simple'],
  renderSite(site) {
    const { theme, directory } = site;
    writeFiles(directory, {
      'pelicanconf.py': `THEME = '${theme}'\nTIMEZONE = 'UTC'\nARTICLE_SAVE_AS = '{slug}/index.html'\n`,
    });
    writePosts(site, (post) => [
      `content/${post.slug}.md`,
      `Title: ${post.title}\nSlug: ${post.slug}\nDate: ${post.date}\nAuthor: ${post.author}\nTags: ${post.tags.join(', ')}\n\n${formatBody(post)}`,
    ]);
    runOffline(['pelican', 'content', '--output', 'public'], directory);
    return readPosts(site, '.entry-content', '.post-info');
  },
};
