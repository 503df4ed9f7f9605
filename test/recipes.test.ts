// Runs the programs in docs/recipes.md, with their hosts replaced by loopback servers.
import { execFile, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { createNewsPage, createParagraphs } from './news-page.js';
import { startTestServer } from './server.js';
import { serveSite } from './site.js';

const GUIDE = createNewsPage(
  `${createParagraphs('Intro')}<h2 id="costs">Costs</h2>${createParagraphs('Cost')}`,
);
const hasPython = spawnSync('python3', ['--version']).status === 0;

function readRecipe(language, site) {
  const [, code] = new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 's').exec(
    readFileSync('docs/recipes.md', 'utf8'),
  );
  return code.replaceAll('https://wiki.corp', site.origin).replaceAll('wiki.corp', site.host);
}

test('the LangChain.js loader gives a document for each section', async () => {
  const site = await serveSite({ '/guide': GUIDE });
  const nodeArguments = ['--input-type=module-typescript', '-e', readRecipe('ts', site)];
  const { stdout } = await promisify(execFile)(process.execPath, nodeArguments);
  expect(stdout).toBe(`${site.url('/guide')}\n${site.url('/guide#costs')}\n`);
});

test.skipIf(!hasPython && !process.env.CI)('the Python client reads a section and a batch', async () => {
  const [site, server] = [await serveSite({ '/guide': GUIDE }), await startTestServer()];
  const code = readRecipe('python', site).replace('http://127.0.0.1:8080', server.url);
  const env = { ...process.env, no_proxy: '*' };
  const { stdout, stderr } = await promisify(execFile)('python3', ['-c', code], { env });
  expect(stdout).toContain('Cost-3');
  expect(stdout).not.toContain('Intro-1');
  expect(stdout).toContain(`${site.url('/guide')} costs ['Costs']`);
  expect(stderr.trim()).toBe(`Skipped ${site.url('/faq')}: http_status`);
});
