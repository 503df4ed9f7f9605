import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { browserTest } from '../../../../../test/chromium.js';
import { createTempDirectory, runUnhusk } from '../../../../../test/cli.js';
import { createArticlePage, createRssFeed, createRssItem } from '../../../../../test/feeds.js';
import { clickInViewer, clickToDownload, shareServer } from '../../../../../test/picker.js';
import { serveSite } from '../../../../../test/site.js';

const server = shareServer();

function createStory(name) {
  const body = `<p class="afterword">The harbour master would like to thank <b>everyone</b> who waited with ${name}, and who helped on the quay.</p>
    <figure><img src="/${name}.jpg" width="600" height="400" alt="The ferry"></figure>`;
  const footer = `<footer><p class="credit">Photos of ${name} by Ann Lee</p><p class="series">Island winters</p>
    <p>Told by <span class="teller">Bo Chen</span> on <span class="day">3 March 2021</span></p></footer>`;
  return createArticlePage(name, { body }).replace('</body>', footer);
}

browserTest(
  'a fix that is made by clicking gives the same result in the command line and a feed',
  async () => {
    const site = await serveSite({
      '/': createRssFeed([createRssItem('/b')]),
      '/a': createStory('a'),
      '/b': createStory('b'),
    });
    const { page, frame, errors } = await server.openPanel('fix', site.url('/a'));
    const result = page.getByRole('tabpanel');
    await result.getByText('would like to thank').waitFor();
    await result.getByText('Image: The ferry').waitFor();
    await frame.getByText('Shop').hover({ force: true });
    await page.getByText(/^Dropped because [^.]*\. · Link “Shop”$/).waitFor();

    await clickInViewer(frame.getByText('everyone'));
    await result.getByText('would like to thank').waitFor({ state: 'detached' });
    await clickInViewer(frame.getByText('Photos of a'));
    await result.getByText('Photos of a').waitFor();
    for (const [tool, text] of [
      ['Title', 'Island winters'],
      ['Author', 'Bo Chen'],
      ['Date', '3 March 2021'],
    ]) {
      await page.getByRole('radio', { name: tool }).check();
      await clickInViewer(frame.getByText(text));
    }
    await page.locator('.corrections').getByText('3 March 2021').waitFor();
    await page.reload();
    await result.getByRole('heading', { name: 'Island winters' }).waitFor();
    expect(await page.locator('.corrections > li').count()).toBe(5);
    const shownText = (await result.locator('.prose > :not(:has(.failed-image))').allInnerTexts()).join(
      '\n\n',
    );
    const pattern = await clickToDownload(page, 'Download the pattern');
    expect(site.requests).toHaveLength(1);

    const cwd = createTempDirectory();
    mkdirSync(join(cwd, 'patterns'));
    writeFileSync(join(cwd, 'patterns', pattern.name), pattern.bytes);
    const { stdout } = await runUnhusk(
      [site.url('/a'), '--patterns', 'patterns', '--format', 'text', '--json'],
      { cwd },
    );
    expect(JSON.parse(stdout)).toMatchObject({
      title: 'Island winters',
      authors: ['Bo Chen'],
      published: '2021-03-03',
      content: shownText,
    });

    await page.getByRole('button', { name: 'Use it in a feed' }).click();
    await page.getByText('does not set the title, author or date').waitFor();
    await page.getByRole('link', { name: 'feed with the fix' }).click();
    await page.getByText('Item b').click();
    await page.getByText('Photos of b').waitFor();
    expect(await page.getByText('would like to thank').count()).toBe(0);
    expect(errors).toEqual([]);
  },
);

browserTest('a second click cancels a correction, and another page starts a new fix', async () => {
  const site = await serveSite({ '/a': createStory('a'), '/b': createStory('b') });
  const { page, frame } = await server.openPanel('fix', site.url('/a'));
  const afterword = page.getByRole('tabpanel').getByText('would like to thank');
  await afterword.waitFor();
  for (const state of ['detached', 'visible', 'detached']) {
    await clickInViewer(frame.getByText('everyone'));
    await afterword.waitFor({ state });
  }
  expect(await page.locator('.corrections > li').count()).toBe(1);
  await page.getByRole('textbox', { name: 'Page', exact: true }).fill(site.url('/b'));
  await page.keyboard.press('Enter');
  await page.getByRole('tabpanel').getByText('who waited with b').waitFor();
  await page.goBack();
  await page.locator('.corrections').getByText('The harbour master').waitFor();
  await frame.getByText('who waited with a').waitFor();
});
