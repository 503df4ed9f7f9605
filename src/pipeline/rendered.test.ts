import { expect, test } from 'vitest';
import { browserTest } from '../../test/chromium.js';
import { runUnhusk } from '../../test/cli.js';
import { serveSite } from '../../test/site.js';
import { extractUrl } from './article.js';

const paragraph = (subject) =>
  `<p class="${subject}">The ${subject} crossed the river at dawn, and the town’s people, who had waited since the spring floods, came down to the bank to watch it arrive.</p>`;

browserTest('--render reads what scripts write, and not what a style sheet hides', async () => {
  const site = await serveSite({
    '/': `<meta charset=windows-1252><title>News</title><link rel=stylesheet href=/site.css><main></main>
      <script>fetch('/story/' + location.hash.slice(1)).then((answer) => answer.text())
        .then((html) => { document.querySelector('main').innerHTML = html })</script>`,
    '/site.css': { headers: { 'content-type': 'text/css' }, body: 'article .decoy { display: none }' },
    '/story/1': `<article><h1>The crossing</h1>${['ferry', 'barge', 'decoy', 'raft'].map(paragraph).join('')}</article>`,
  });
  const { code, stdout } = await runUnhusk([site.url('/#1'), '--render']);
  expect(code).toBe(0);
  expect(stdout.match(/(?<=The )\w+(?= crossed)/g)).toEqual(['ferry', 'barge', 'raft']);
  expect(stdout).toContain('town’s');
});

test('rendering without a browser says how to get one', async () => {
  const site = await serveSite({ '/': paragraph('ferry') });
  const rendering = extractUrl(site.url(), { allow: [site.host], render: true, browserPath: '/no/browser' });
  await expect(rendering).rejects.toMatchObject({
    code: 'no_browser',
    message: expect.stringContaining('install'),
  });
  expect(await runUnhusk(['-', '--render'])).toMatchObject({ code: 2 });
});
