import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Engine } from './engine.js';
import { removeHttpHeaders, runOffline, writeFiles } from './engine.js';
import type { Syntax } from './posts.js';
import { formatBody } from './posts.js';

/** Returns the CGI variables of a GET request for `scriptPath`. */
const createCgiEnvironment = (scriptPath: string, query: Record<string, string>) => ({
  REDIRECT_STATUS: '200',
  REQUEST_METHOD: 'GET',
  REMOTE_ADDR: '127.0.0.1',
  HTTP_HOST: 'wiki.example',
  SCRIPT_NAME: '/index.php',
  SCRIPT_FILENAME: scriptPath,
  REQUEST_URI: `/index.php?${new URLSearchParams(query)}`,
  QUERY_STRING: `${new URLSearchParams(query)}`,
});

const DOKUWIKI_SYNTAX: Syntax = {
  formatHeading: (text) => `===== ${text} =====`,
  formatItem: (text) => `  * ${text}`,
  formatCode: (code) => `<code bash>\n${code}\n</code>`,
};
const DOKUWIKI_DATA_DIRECTORIES = 'attic cache index locks log media media_attic media_meta meta tmp';

export const DOKUWIKI: Engine = {
  name: 'dokuwiki',
  themes: ['dokuwiki'],
  renderSite({ posts, directory }) {
    for (const name of DOKUWIKI_DATA_DIRECTORIES.split(' ')) mkdirSync(join(directory, name));
    writeFiles(directory, {
      'prepend.php': `<?php define('DOKU_CONF', __DIR__ . '/');`,
      'local.php': `<?php $conf['savedir'] = __DIR__; $conf['useheading'] = 1;`,
      'pages/sidebar.txt': posts.map(({ slug }) => DOKUWIKI_SYNTAX.formatItem(`[[${slug}]]\n`)).join(''),
    });
    for (const post of posts)
      writeFiles(directory, {
        [`pages/${post.slug}.txt`]: `====== ${post.title} ======\n${formatBody(post, DOKUWIKI_SYNTAX)}`,
      });
    const command = ['php-cgi', '-d', `auto_prepend_file=${join(directory, 'prepend.php')}`];
    return posts.map(({ slug }) => {
      const environment = createCgiEnvironment('/usr/share/dokuwiki/doku.php', { id: slug });
      return {
        html: removeHttpHeaders(runOffline(command, directory, { environment })),
        path: `doku.php?id=${slug}`,
        content: '.page',
        navigation: '#dw__toc, .secedit',
      };
    });
  },
};

const MEDIAWIKI_SYNTAX: Syntax = {
  formatHeading: (text) => `== ${text} ==`,
  formatItem: (text) => `* ${text}`,
  formatCode: (code) => `<pre>${code}</pre>`,
};
const MEDIAWIKI_DIRECTORY = '/usr/share/mediawiki';

export const MEDIAWIKI: Engine = {
  name: 'mediawiki',
  themes: ['vector', 'vector-2022', 'minerva', 'timeless'],
  renderSite({ theme, posts, directory }) {
    const settings = { MW_CONFIG_FILE: join(directory, 'LocalSettings.php') };
    const runScript = (name: string, args: string[], environment = {}) =>
      runOffline(['php', `${MEDIAWIKI_DIRECTORY}/maintenance/${name}.php`, ...args], directory, {
        environment,
      });
    runScript('install', [
      ...'--dbtype=sqlite --server=https://wiki.example --scriptpath= --pass=generated-site'.split(' '),
      `--dbpath=${directory}`,
      `--confpath=${directory}`,
      'Notes',
      'Editor',
    ]);
    // Debian's default cache directory belongs to the web server's user.
    appendFileSync(settings.MW_CONFIG_FILE, '$wgCacheDirectory = __DIR__;\n');
    const files = posts.map((post) => [
      `${post.title}.txt`,
      formatBody(post, MEDIAWIKI_SYNTAX) + post.tags.map((tag) => `[[Category:${tag}]]`).join(''),
    ]);
    writeFiles(directory, Object.fromEntries(files));
    runScript(
      'importTextFiles',
      files.map(([path]) => path),
      settings,
    );
    return posts.map(({ title, slug }) => {
      const request = createCgiEnvironment(`${MEDIAWIKI_DIRECTORY}/index.php`, { title, useskin: theme });
      return {
        html: removeHttpHeaders(
          runOffline(['php-cgi'], directory, { environment: { ...request, ...settings } }),
        ),
        path: `wiki/${slug}`,
        content: '.mw-parser-output',
        navigation: '#toc',
      };
    });
  },
};
