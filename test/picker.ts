import type { BrowserContextOptions, Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { startUnmanagedServer } from './server.js';
import { closeBrowser, openWebPage } from './web-page.js';

const PRODUCTS = [
  ['kettle', 'Kettle', '24.50'],
  ['teapot', 'Teapot', '18.00'],
  ['caddy', 'Caddy', '7.25'],
];

/** Creates a shop: a listing at `/`, and a page with a manual for each product. */
export function createShopRoutes(): Record<string, string> {
  const cards = PRODUCTS.map(
    ([
      slug,
      name,
      price,
    ]) => `<li class="product"><img src="/blank.gif" data-src="/${slug}.png" alt="A ${slug}">
      <h2><a href="/${slug}">${name}</a></h2><p class="price">£${price}</p></li>`,
  );
  const details = PRODUCTS.map(([slug, name], index) => [
    `/${slug}`,
    `<!DOCTYPE html><h1>${name}</h1><p>Weight: <span class="weight">${index + 1} kg</span></p>
      <p><a class="manual" href="/${slug}.pdf">Manual</a></p>`,
  ]);
  return {
    '/': `<!DOCTYPE html><html lang="en"><title>Shop</title><meta name="currency" content="GBP">
      <nav><a href="/about">About</a></nav><h1>Tea things</h1><ul>${cards.join('')}</ul>`,
    ...Object.fromEntries(details),
  };
}

/** Starts one server for the tests of a file. */
export function shareServer() {
  let server: Awaited<ReturnType<typeof startUnmanagedServer>>;
  beforeAll(async () => {
    server = await startUnmanagedServer();
  });
  afterAll(() => Promise.all([server.close(), closeBrowser()]));
  return {
    post: (path: string, body: object) =>
      server.request(
        path,
        {},
        { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) },
      ),
    get: (path: string, query?: Record<string, string>) => server.request(path, query),
    /** Opens `url` in the viewer of a panel. */
    async openPanel(panelId: string, url: string, options?: BrowserContextOptions) {
      const { page, errors } = await openWebPage(`${server.url}/#${panelId}`, options);
      onTestFinished(() => page.context().close());
      await page.getByRole('textbox', { name: 'Page', exact: true }).fill(url);
      await page.keyboard.press('Enter');
      const frame = page.frameLocator('.surface iframe');
      await frame.locator('body > *').first().waitFor({ state: 'attached' });
      return { page, frame, errors };
    },
  };
}

/** Like `expect.poll`, with as long a timeout as Playwright's own waits. */
export function pollValue<Value>(read: () => Value | Promise<Value>) {
  return expect.poll(() => read(), { timeout: 30_000 });
}

/** Clicks an element of the viewer. Its frame gets no input, so Playwright's hit test is skipped. */
export function clickInViewer(element: Locator): Promise<void> {
  return element.click({ force: true });
}

/** Clicks the button `name`, and returns the file that it downloads. */
export async function clickToDownload(scope: Page | Locator, name: string) {
  const button = scope.getByRole('button', { name, exact: true });
  const [download] = await Promise.all([button.page().waitForEvent('download'), button.click()]);
  const chunks = await (await download.createReadStream()).toArray();
  return { name: download.suggestedFilename(), bytes: Buffer.concat(chunks) };
}
