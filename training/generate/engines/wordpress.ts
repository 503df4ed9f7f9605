import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { micromark } from 'micromark';
import type { Engine } from './engine.js';
import { OFFLINE_ARGUMENTS, runOffline, writeFiles } from './engine.js';
import { formatBody } from './posts.js';

const BOOTSTRAP_SCRIPT = `<?php
define('ABSPATH', '/usr/share/wordpress/');
define('DB_HOST', 'localhost:' . getcwd() . '/mariadb.sock');
define('DB_NAME', 'wordpress');
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DB_CHARSET', 'utf8mb4');
define('DISABLE_WP_CRON', true);
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('WP_SITEURL', 'https://blog.example');
$table_prefix = 'wp_';
$_SERVER['HTTP_HOST'] = 'blog.example';
require ABSPATH . 'wp-settings.php';`;

const INSTALL_SCRIPT = `<?php
define('WP_INSTALLING', true);
define('WP_DEFAULT_THEME', $argv[1]);
function wp_new_blog_notification() {}
require 'bootstrap.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';
wp_install('Notes', 'editor', 'editor@blog.example', true);
foreach (json_decode(file_get_contents('php://stdin')) as $post) {
  $id = wp_insert_post(['post_name' => $post->slug, 'post_title' => $post->title, 'post_content' => $post->html,
    'post_date' => $post->date, 'post_status' => 'publish', 'post_author' => 1]);
  wp_set_post_tags($id, $post->tags);
  foreach ($post->replies as $reply)
    wp_insert_comment(['comment_post_ID' => $id, 'comment_author' => $reply->author,
      'comment_content' => $reply->text, 'comment_date' => $post->date]);
}`;

const RENDER_SCRIPT = `<?php
define('WP_USE_THEMES', true);
require 'bootstrap.php';
remove_action('template_redirect', 'redirect_canonical');
wp(['name' => $argv[1]]);
require ABSPATH . 'wp-includes/template-loader.php';`;

/** Starts an empty database server that listens only on a Unix socket in `directory`. */
async function startMariaDb(directory: string): Promise<AsyncDisposable> {
  mkdirSync(join(directory, 'data', 'wordpress'), { recursive: true });
  const server = spawn('unshare', [
    ...OFFLINE_ARGUMENTS,
    ...'/usr/sbin/mariadbd --no-defaults --user=root --skip-networking --skip-grant-tables'.split(' '),
    `--datadir=${join(directory, 'data')}`,
    `--socket=${join(directory, 'mariadb.sock')}`,
  ]);
  const exit = once(server, 'exit');
  const stop = async () => {
    server.kill();
    await exit;
  };
  const lines: string[] = [];
  for await (const line of createInterface(server.stderr)) {
    if (line.includes('ready for connections')) return { [Symbol.asyncDispose]: stop };
    lines.push(line);
  }
  throw new Error(`mariadbd did not start:\n${lines.join('\n')}`);
}

export const WORDPRESS: Engine = {
  name: 'wordpress',
  themes: ['twentytwentyone', 'twentytwentytwo', 'twentytwentythree'],
  async renderSite({ theme, posts, directory }) {
    await using _database = await startMariaDb(directory);
    writeFiles(directory, {
      'bootstrap.php': BOOTSTRAP_SCRIPT,
      'install.php': INSTALL_SCRIPT,
      'render.php': RENDER_SCRIPT,
    });
    const input = JSON.stringify(posts.map((post) => ({ ...post, html: micromark(formatBody(post)) })));
    runOffline(['php', 'install.php', theme], directory, { input });
    return posts.map(({ slug }) => ({
      html: runOffline(['php', 'render.php', slug], directory),
      path: `${slug}/`,
      content: '.entry-content',
    }));
  },
};
