import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { extract } from '../src/index.js';
import { launchChromium } from '../src/runtime/net/browser/launch.js';
import { browserTest } from './chromium.js';

/** Bundles the built package as a user's bundler would. */
async function bundleForBrowser() {
  const { outputFiles } = await build({
    stdin: { contents: "import { extract } from 'unhusk'; window.extract = extract;", resolveDir: '.' },
    bundle: true,
    minify: true,
    platform: 'browser',
    write: false,
  });
  return outputFiles[0].text;
}

test('extract bundles for a browser at under 400 KB gzipped', async () => {
  expect(gzipSync(await bundleForBrowser()).length).toBeLessThan(400_000);
});

browserTest(
  'extract gives the same page in Chromium, from text, bytes and the DOM',
  async () => {
    const url = 'https://example.com/story';
    const html = readFileSync(new URL('cases/footnotes.html', import.meta.url), 'utf8');
    const shiftJis = [...Buffer.from('<meta charset="shift_jis"><title>'), 0x93, 0xfa, 0x96, 0x7b];
    const browser = await launchChromium();
    try {
      const tab = await browser.newPage();
      await tab.addScriptTag({ content: await bundleForBrowser() });
      const page = await tab.evaluate(`extract(${JSON.stringify(html)}, { url: '${url}' })`);
      expect(page).toEqual(extract(html, { url }));
      expect(page).toMatchObject({ status: 'ok', content: expect.stringContaining('[^1]') });
      const parsed = `new DOMParser().parseFromString(${JSON.stringify(html)}, 'text/html')`;
      expect(await tab.evaluate(`extract(${parsed}, { url: new URL('${url}') })`)).toEqual(page);
      expect(await tab.evaluate(`extract(Uint8Array.of(${shiftJis})).title`)).toBe('日本');
    } finally {
      await browser.close();
    }
  },
  60_000,
);
