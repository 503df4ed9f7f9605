import { readFileSync } from 'node:fs';
import { afterAll, describe, expect, onTestFinished } from 'vitest';
import { browserTest } from '../../../test/chromium.js';
import { createDocx } from '../../../test/documents.js';
import {
  createArticlePage,
  createIndexPage,
  createRssFeed,
  createRssItem,
  getElementTexts,
} from '../../../test/feeds.js';
import { clickInViewer, pollValue } from '../../../test/picker.js';
import { startTestServer, startUnmanagedServer } from '../../../test/server.js';
import { serveSite, startSite } from '../../../test/site.js';
import { closeBrowser, openWebPage } from '../../../test/web-page.js';

const XSS_MARKUP = `<p onclick="alert(1)">The council <a href="javascript:alert(1)">answered</a> that the ferry would sail, &lt;img src=x onerror=alert(1)&gt;, whatever the weather.</p><script>alert(1)</script>`;
const MAX_BYTES = 2 ** 20;
const DESKTOP_VIEWPORT = { width: 1280, height: 720 };
const PHONE_VIEWPORT = { width: 360, height: 740 };

const createFootnotedPage = (name) =>
  createArticlePage(name, {
    body: `<p>The harbour master disagreed with the council about the timetable of the night ferry.<sup><a href="#fn1">1</a></sup></p>
      </article><footer><ol><li id="fn1"><a href="/source">Source of ${name}</a></li></ol><p>Imprint</p></footer><article>`,
  });
const createJsonLd = (data) =>
  `<script type="application/ld+json">${JSON.stringify({ '@context': 'https://schema.org', ...data })}</script>`;

const site = await startSite({
  '/a': createArticlePage('a', { body: XSS_MARKUP }),
  '/b': createArticlePage('b'),
  '/c': createFootnotedPage('c'),
  '/d': createFootnotedPage('d'),
  '/feed': createRssFeed(['/a', '/gone', '/c', '/d', '/b'].map((link) => createRssItem(link))),
  '/index': createIndexPage(['a', 'b', 'c', 'd']),
  '/large': 'x'.repeat(MAX_BYTES + 1),
  '/silent': () => undefined,
});
const server = await startUnmanagedServer({ network: { retries: 0, maxBytes: MAX_BYTES } });
afterAll(() => Promise.all([closeBrowser(), server.close(), site.close()]));

/** One tab serves all tests, because starting a renderer takes longer than a test. A new query starts a new session. */
async function openSharedTab() {
  const tab = await openWebPage('about:blank', { locale: 'en-GB' });
  await tab.page.addInitScript(
    'if (top === self && sessionStorage.query !== location.search) { sessionStorage.clear(); sessionStorage.query = location.search; }',
  );
  return tab;
}

let sharedTab: ReturnType<typeof openSharedTab> | undefined;
let sessionCount = 0;

/** Loads the page in a new session. The test fails on a script error, a CSP violation or an outside request. */
async function openPage(fragment = '', { serverUrl = server.url, viewport = DESKTOP_VIEWPORT } = {}) {
  sharedTab ??= openSharedTab();
  const { page, errors } = await sharedTab;
  onTestFinished(() => expect(errors.splice(0)).toEqual([]));
  await page.setViewportSize(viewport);
  await page.goto(`${serverUrl}/?session=${sessionCount++}${fragment}`);
  site.requests.length = 0;
  const submitUrl = async (url) => {
    await page.locator('[name=url]').fill(url);
    await page.keyboard.press('Enter');
  };
  return {
    page,
    tabPanel: page.getByRole('tabpanel'),
    submitUrl,
    selectTab: (name) => page.getByRole('tab', { name, exact: true }).click(),
    waitForHeading: (name) => page.getByRole('heading', { name, exact: true }).waitFor(),
    async submitHtml(html) {
      await page.getByLabel('Paste HTML').check();
      await page.getByLabel('Page HTML').fill(html);
      await page.getByRole('button', { name: 'Extract' }).click();
    },
    async copyAndReadClipboard() {
      await page.getByRole('button', { name: /^Cop/ }).click();
      await page.getByRole('button', { name: 'Copied' }).waitFor();
      return page.evaluate('navigator.clipboard.readText()');
    },
  };
}

describe('history', () => {
  browserTest(
    'Reload, Back, Forward and the logo keep input and results, without fetching again',
    async () => {
      const { page, submitUrl, submitHtml, waitForHeading } = await openPage();
      await submitUrl(site.url('/a'));
      await waitForHeading('All about a');
      await submitHtml(createArticlePage('pasted'));
      await waitForHeading('All about pasted');
      await page.getByRole('link', { name: 'Link preview' }).click();
      await page.getByLabel('Link', { exact: true }).fill('example.com/typed');
      await page.waitForURL(/typed/);
      await page.reload();
      expect(await page.getByLabel('Link', { exact: true }).inputValue()).toBe('example.com/typed');

      await page.getByRole('link', { name: 'Unhusk' }).click();
      await waitForHeading('All about pasted');
      expect(await page.getByLabel('Page HTML').inputValue()).toBe(createArticlePage('pasted'));
      await page.evaluate('history.go(-3)');
      await waitForHeading('All about a');
      await page.reload();
      await waitForHeading('All about a');
      expect(await page.getByLabel('Page URL').inputValue()).toBe(site.url('/a'));
      await page.goForward();
      await waitForHeading('All about pasted');
      expect(site.requests.map(({ path }) => path)).toEqual(['/a']);
    },
  );

  browserTest('a bookmark has the input but no credentials, and fetches only after Enter', async () => {
    const first = await openPage();
    await first.page.getByLabel('Images').uncheck();
    await first.submitUrl(`http://ann:secret@${site.host}/b`);
    await first.waitForHeading('All about b');
    const { hash } = new URL(first.page.url());
    expect(hash + (await first.page.title())).not.toMatch(/ann|secret/);

    const { page, waitForHeading } = await openPage(hash);
    expect(await page.getByLabel('Page URL').inputValue()).toBe(site.url('/b'));
    expect(await page.getByLabel('Images').isChecked()).toBe(false);
    expect(await page.locator('.output').evaluate((output) => [output.ariaBusy, output.textContent])).toEqual(
      [null, ''],
    );
    await page.keyboard.press('Enter');
    await waitForHeading('All about b');
  });
});

describe('Extract', () => {
  browserTest(
    'each view is reachable by keyboard, comes from one fetch, and is copied with its title',
    async () => {
      const { page, tabPanel, submitUrl, waitForHeading, copyAndReadClipboard } = await openPage();
      await submitUrl(site.url('/a'));
      await waitForHeading('All about a');
      expect(await tabPanel.innerText()).toContain('<img src=x onerror=alert(1)>');
      expect(await tabPanel.locator('img, script, [onclick], [href^=javascript]').count()).toBe(0);
      expect(await copyAndReadClipboard()).toMatch(/^All about a\n\nThe story of a began/);
      const copiedHtml = await page.evaluate(
        `navigator.clipboard.read().then(async ([item]) => (await item.getType('text/html')).text())`,
      );
      expect(copiedHtml).toMatch(/<h1[^>]*>All about a<\/h1>\s*<p[^>]*>The story/);

      await page.getByRole('tab', { name: 'Reading' }).press('ArrowRight');
      await tabPanel.locator('pre').waitFor();
      expect(await copyAndReadClipboard()).toMatch(/^# All about a\n\nThe story of a began/);
      await page.getByRole('tab', { selected: true }).press('ArrowRight');
      await tabPanel.locator('dd', { hasText: 'All about a' }).waitFor();
      await page.keyboard.press('End');
      expect(await tabPanel.locator('.dropped').first().textContent()).toMatch(/Home ShopDropped because/);
      expect(await tabPanel.locator('.kept').first().textContent()).toMatch(/The story of a.*Kept because/);
      expect(site.requests).toHaveLength(1);
    },
  );

  browserTest('pasted HTML fits a phone, and a URL entered after it is fetched', async () => {
    const { page, submitHtml, submitUrl, waitForHeading } = await openPage('', { viewport: PHONE_VIEWPORT });
    await submitHtml(
      createArticlePage('pasted', { body: `<pre>${'wide '.repeat(80)}</pre><p>${'long'.repeat(80)}</p>` }),
    );
    await waitForHeading('All about pasted');
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE_VIEWPORT.width);
    await submitUrl(site.url('/b'));
    await waitForHeading('All about b');
    expect(await page.getByLabel('Paste HTML').isChecked()).toBe(false);
  });

  browserTest('a footnote that the content has is listed as kept', async () => {
    const { tabPanel, submitUrl, selectTab } = await openPage();
    await submitUrl(site.url('/c'));
    await tabPanel.locator('.footnotes', { hasText: 'Source of c' }).waitFor();
    await selectTab('Kept and dropped');
    expect(await tabPanel.locator('details', { hasText: 'Source of c' }).textContent()).toContain(
      'Kept because it is a footnote',
    );
    expect(await tabPanel.locator('.dropped', { hasText: 'Imprint' }).count()).toBe(1);
  });

  browserTest('a chosen or dropped file is read, and is not described in blocks', async () => {
    const { page, tabPanel, selectTab } = await openPage();
    const chooseFile = (name, bytes) =>
      page.locator('[type=file]').setInputFiles({ name, mimeType: '', buffer: Buffer.from(bytes) });
    await chooseFile('letter.docx', createDocx('<w:p><w:r><w:t>Dear islanders</w:t></w:r></w:p>'));
    await tabPanel.getByText('Dear islanders').waitFor();
    await chooseFile('large.txt', 'x'.repeat(MAX_BYTES + 1));
    await page.getByRole('alert').getByText('larger than this server accepts').waitFor();
    await chooseFile('empty.txt', '');
    await page.getByRole('alert').getByText('empty.txt is empty').waitFor();

    const dataTransfer = await page.evaluateHandle(() => {
      const transfer = new DataTransfer();
      transfer.items.add(
        new File(['name,price\nTea,2\n'], 'prices.csv', { type: 'application/vnd.ms-excel' }),
      );
      return transfer;
    });
    await page.dispatchEvent('footer', 'drop', { dataTransfer });
    await tabPanel.getByRole('cell', { name: 'Tea' }).waitFor();
    await selectTab('Kept and dropped');
    expect(await tabPanel.innerText()).toBe(
      'This is a document and not a web page, so all of the text is kept.',
    );
  });

  browserTest('formulas are MathML, and a failed image is replaced by its description', async () => {
    const { page, tabPanel, submitHtml } = await openPage();
    const createFormula = (tex, type = 'math/tex') => `<script type="${type}">${tex}</script>`;
    const body = `<p>The sag of the beam grows with ${createFormula('L^4')}, which is far more than the ${createFormula('\\unknown{x}')} that the council had expected.
      ${createFormula('d = \\frac{\\pmb{w}}{384}', 'math/tex; mode=display')}</p>
      <figure><img src="${site.url('/missing.jpg')}" alt="The night ferry" width="600" height="400"></figure><p>The islanders went home, and the winter ended at last, as the council had promised.</p>`;
    await submitHtml(createArticlePage('beams', { body }));
    await tabPanel.locator('math[display=block] mfrac').waitFor();
    expect(await tabPanel.locator('math msup').textContent()).toBe('L4');
    expect(await tabPanel.innerText()).toContain('\\(\\unknown{x}\\)');
    await page.keyboard.press('End');
    await tabPanel.getByText('Image not loaded: The night ferry').waitFor();
    expect(await tabPanel.locator('img').count()).toBe(0);
  });

  browserTest('a right-to-left headline is aligned right, even after a Latin name', async () => {
    const { tabPanel, submitHtml } = await openPage();
    const title = 'NASA تطلق مركبة جديدة إلى القمر';
    await submitHtml(
      `<meta property="og:site_name" content="Island News"><title>${title}</title><h1>${title}</h1><p>${'أعلنت الوكالة عن إطلاق مركبة جديدة. '.repeat(9)}</p>`,
    );
    for (const selector of ['.headline', '.prose'])
      expect(
        await tabPanel.locator(selector).evaluate((element) => getComputedStyle(element).direction),
      ).toBe('rtl');
  });

  browserTest('structured data is shown as cards and tables that fit a phone', async () => {
    const { page, tabPanel, submitHtml, submitUrl, selectTab } = await openPage('', {
      viewport: PHONE_VIEWPORT,
    });
    const expectSection = async (name, pattern) => {
      await pollValue(() => tabPanel.getByRole('region', { name }).innerText()).toMatch(pattern);
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE_VIEWPORT.width);
    };
    const submitEntity = (data) =>
      submitHtml(createArticlePage('it', { head: createJsonLd({ name: 'All about it', ...data }) }));
    await submitEntity({
      '@type': 'Product',
      url: 'javascript:alert(1)',
      offers: { price: 49, priceCurrency: 'EUR', availability: 'InStock' },
    });
    await selectTab('Data');
    await expectSection('Product', /Price\s+€49.00\s+Availability\s+In stock/);
    await tabPanel.getByText('Product · All about it').click();
    await expectSection('schema.org data', /priceCurrency\s+EUR/);
    expect(await tabPanel.locator('[href^=javascript]').count()).toBe(0);
    await submitEntity({
      '@type': 'Recipe',
      totalTime: 'PT90M',
      recipeIngredient: ['2 eggs'],
      recipeInstructions: ['Whisk them.'],
    });
    await expectSection('Recipe', /1 h 30 min\s+Ingredients\s+2 eggs\s+Method\s+Whisk them/);
    await submitEntity({ '@type': 'Event', startDate: '2027-05-01T19:30+02:00', location: 'The quay' });
    await expectSection('Event', /1 May 2027 19:30 UTC\+02:00\s+Location\s+The quay/);
    await submitHtml(readFileSync('test/cases/forum-thread.html', 'utf8').replace(/<img[^>]*>/g, ''));
    await expectSection(/^\d+ posts$/, /^\d+ POSTS\s+\w.{50}/s);
    await submitUrl(site.url('/index'));
    await expectSection('4 items', /All the news about a.*9 March 2024/s);
  });

  browserTest('a result leads to the Fix panel, with its URL, pasted HTML or saved file', async () => {
    const { page, submitUrl, submitHtml, waitForHeading } = await openPage();
    const followFixLink = () => page.getByRole('link', { name: 'Wrong? Fix this site' }).click();
    const waitForViewer = (name) =>
      page.frameLocator('.surface iframe').getByRole('heading', { name }).waitFor();
    await submitUrl(site.url('/b'));
    await followFixLink();
    await waitForViewer('All about b');

    await page.goBack();
    await submitHtml(createArticlePage('pasted'));
    await waitForHeading('All about pasted');
    await followFixLink();
    await page.getByText('Enter the URL that your HTML came from').waitFor();
    await submitUrl(site.url('/gone'));
    await waitForViewer('All about pasted');
    await submitUrl(site.url('/a'));
    await waitForViewer('All about a');

    await page.getByRole('link', { name: 'Unhusk' }).click();
    const head = `<meta charset="windows-1252"><link rel="canonical" href="${site.url('/gone')}">`;
    const buffer = Buffer.from(createArticlePage('café', { head }), 'latin1');
    await page.locator('[type=file]').setInputFiles({ name: 'saved.html', mimeType: 'text/html', buffer });
    await waitForHeading('All about café');
    await followFixLink();
    await waitForViewer('All about café');
    expect(site.requests.map(({ path }) => path)).not.toContain('/gone');
  });

  browserTest('an error gives advice, and keeps its technical text closed', async () => {
    const { page, submitUrl } = await openPage();
    for (const [url, expected] of [
      [`https://${site.host}/a`, /^A secure connection.*start the URL with http:\/\//s],
      [site.url('/gone'), /^The site has no page at this URL.\s+Check the URL/],
      [site.url('/large'), /larger than this server accepts.*raise --max-bytes/s],
    ]) {
      await submitUrl(url);
      await pollValue(() => page.getByRole('alert').innerText()).toMatch(expected);
      expect(await page.getByRole('alert').innerText()).not.toMatch(/\d/);
    }
    expect(await page.getByRole('alert').textContent()).toContain('over 1 MB');
  });
});

describe('Feed', () => {
  browserTest('the URL follows the format, and has a signature instead of the API key', async () => {
    const { url: serverUrl } = await startTestServer({ keys: ['secret'] });
    const { page, submitUrl, copyAndReadClipboard } = await openPage('#feed', { serverUrl });
    await submitUrl(site.url('/feed'));
    expect(await page.getByRole('alert').innerText()).toMatch(/^This server needs an API key\.\s+Enter it/);

    await page.getByLabel('API key').fill('secret');
    await page.getByRole('button', { name: 'Build feed' }).click();
    await page.getByText('The source has 5 items: 4 with full text, 1 with a summary only.').waitFor();
    await page.getByText('Item gone').click();
    await page.getByText('The site has no page at this URL.').waitFor();
    await page.getByLabel('Format').selectOption('atom');
    const feedUrl = await copyAndReadClipboard();
    expect(feedUrl + page.url()).not.toContain('secret');
    expect(getElementTexts(await (await fetch(feedUrl)).text(), 'entry')).toHaveLength(5);

    await page.getByLabel('Links').uncheck();
    await page.getByText('The form has changed').waitFor();
    expect(await page.getByText('Subscribe to', { exact: true }).count()).toBe(0);
  });

  browserTest('filters and selectors apply, and every omitted item is counted', async () => {
    const { page, submitUrl } = await openPage(
      '#feed?selector=article&strip=p:first-of-type&max=4&keepFailed=false',
    );
    await page.getByLabel('Drop items with').fill('title:Item c, story of d');
    await submitUrl(site.url('/feed'));
    expect(await page.getByText('The source has').innerText()).toBe(
      'The source has 5 items: 1 with full text, 1 past the item limit, 2 dropped by the filters, 1 dropped for lack of full text.',
    );
    await page.getByText('Item a').click();
    expect(await page.locator('.prose').innerText()).toMatch(/^The story of a went on/);
    await page.getByLabel('Keep only items with').fill('zebra');
    await page.keyboard.press('Enter');
    await page.getByText('0 with full text').waitFor();
  });

  browserTest('clicking a record chooses the items of a page', async () => {
    const { page, submitUrl, copyAndReadClipboard } = await openPage('#feed');
    const readTitles = () => page.locator('.items .title').allInnerTexts();
    const notices = ['a', 'b', 'c'].map(
      (name) => `<li class="notice"><a href="/${name}">Notice ${name}</a></li>`,
    );
    const index = createIndexPage(['a', 'b', 'c', 'd']).replace(
      '</main>',
      `</main><aside><ul>${notices.join('')}</ul></aside>`,
    );
    await submitUrl((await serveSite({ '/': index })).url());
    await pollValue(readTitles).toContain('All the news about d');
    await page.getByRole('button', { name: 'Choose the items on the page' }).click();
    await clickInViewer(page.frameLocator('.surface iframe').getByText('Notice b'));
    await page.getByText('The page has 3 such items').waitFor();
    await pollValue(readTitles).toEqual(['Notice a', 'Notice b', 'Notice c']);
    expect(getElementTexts(await (await fetch(await copyAndReadClipboard())).text(), 'item')).toHaveLength(3);
    await page.getByRole('button', { name: 'Find the items automatically' }).click();
    await pollValue(readTitles).toContain('All the news about d');
  });

  browserTest('a footnote link leads to the note of its own item', async () => {
    const { page, submitUrl } = await openPage('#feed');
    await submitUrl(site.url('/feed'));
    for (const title of ['Item c', 'Item d']) await page.getByText(title).click();
    const url = page.url();
    await page.locator('details', { hasText: 'Item d' }).locator('sup a').click();
    expect(await page.locator(':focus').innerText()).toBe('Source of d');
    expect(page.url()).toBe(url);
  });
});

describe('Link preview', () => {
  browserTest('displays a card', async () => {
    const { page, tabPanel, submitUrl } = await openPage('#preview');
    await submitUrl(site.url('/a'));
    expect(await tabPanel.getByRole('link').innerText()).toMatch(/All about a\s+The story of a began/);
    expect(await page.locator('.notice').count()).toBe(0);
  });

  browserTest('says that a card is incomplete after a timeout', async () => {
    const { url: serverUrl } = await startTestServer({ network: { timeout: 50, retries: 0 } });
    const { page, submitUrl } = await openPage('#preview', { serverUrl });
    await submitUrl(site.url('/silent'));
    expect(await page.getByRole('status').innerText()).toMatch(
      /^This card is incomplete. The site took too long/,
    );
  });
});
