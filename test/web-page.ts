import type { Browser, BrowserContextOptions } from 'playwright-core';
import { launchChromium } from '../src/runtime/net/browser/launch.js';

let browser: Promise<Browser> | undefined;

/**
 * Opens the server's web page. The browser has no network access: loopback requests are proxied and all
 * others are aborted. `errors` collects aborted URLs, uncaught errors, dialogs and CSP violations.
 */
export async function openWebPage(url: string, options: BrowserContextOptions = {}) {
  browser ??= launchChromium();
  const context = await (await browser).newContext({
    permissions: ['clipboard-read', 'clipboard-write'],
    ...options,
  });
  const errors: string[] = [];
  await context.route('**', async (route) => {
    const { hostname, href } = new URL(route.request().url());
    // The page may close while a request is in flight.
    if (hostname === '127.0.0.1')
      return route
        .fetch()
        .then((response) => route.fulfill({ response }))
        .catch(() => {});
    errors.push(href);
    return route.abort();
  });
  const page = await context.newPage();
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('dialog', (dialog) => dialog.dismiss().then(() => errors.push(dialog.message())));
  page.on(
    'console',
    (message) => /Content Security Policy/i.test(message.text()) && errors.push(message.text()),
  );
  await page.goto(url);
  return { page, errors };
}

export async function closeBrowser(): Promise<void> {
  await (await browser)?.close();
  browser = undefined;
}
