import { expect } from 'vitest';
import { browserTest } from '../../../../test/chromium.js';
import { clickInViewer, createShopRoutes, pollValue, shareServer } from '../../../../test/picker.js';
import { serveSite } from '../../../../test/site.js';

const server = shareServer();

/** Every way that we know to run a script or cause a request. Each URL is on `origin`. */
function createHostilePage(origin) {
  const script = (name) => `top.document.title='ran';fetch('${origin}/${name}')`;
  return `<!DOCTYPE html><html manifest="${origin}/manifest"><head><base href="${origin}/base/" target="_top">
    ${['stylesheet', 'icon', 'prefetch', 'preload', 'modulepreload', 'prerender', 'manifest']
      .map((rel) => `<link rel="${rel}" as="image" href="${origin}/${rel}">`)
      .join('')}
    <script src="${origin}/script"></script><script>${script('inline')}</script>
    <script type="speculationrules">{"prefetch":[{"urls":["${origin}/speculation"]}]}</script>
    <style>@import "${origin}/import"; @font-face { font-family: f; src: url(${origin}/font) }
      h1 { font-family: f; background: u\\72l(${origin}/escaped); cursor: url(${origin}/cursor), auto }
      p { background: image-set("${origin}/image-set" 1x) } p::after { content: url(${origin}/content) }</style>
    </head><body background="${origin}/background" onload="${script('onload')}"><h1>Hostile</h1>
    <p style="background: url(${origin}/attribute)" onmouseover="${script('onmouseover')}">Styled</p>
    <p><a href="${origin}/link" ping="${origin}/ping">Link</a> <a href="javascript:${script('href')}">Script</a></p>
    <form action="${origin}/form"><button formaction="${origin}/button">Submit</button>
      <input type="image" src="${origin}/input"><input autofocus onfocus="${script('onfocus')}" id="children"></form>
    <img src="${origin}/img" srcset="${origin}/srcset 2x" name="body" onerror="${script('onerror')}">
    <picture><source srcset="${origin}/source"><img></picture>
    <video src="${origin}/video" poster="${origin}/poster" autoplay><track default src="${origin}/track"></video>
    <audio src="${origin}/audio" autoplay></audio><object data="${origin}/object"></object><embed src="${origin}/embed">
    <iframe src="${origin}/iframe"></iframe><iframe srcdoc="<img src=${origin}/srcdoc>"></iframe>
    <svg onload="${script('svg')}"><image href="${origin}/svg-image"/><use href="${origin}/use#a"/>
      <filter id="f"><feImage href="${origin}/fe-image"/></filter><rect width="9" height="9" fill="url(${origin}/fill#a)"/>
      <foreignObject><img src="${origin}/foreign"></foreignObject><script>${script('svg-script')}</script></svg>
    <img src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'><image href='${origin}/nested'/></svg>">
    <math><mtext><table><mglyph><style><img src="${origin}/mutation"></style></mglyph></table></mtext></math>
    <noscript><img src="${origin}/noscript">Enable scripts</noscript>
    <div><template shadowrootmode="open"><img src="${origin}/shadow"></template></div></body></html>`;
}

browserTest('a hostile page runs no script and makes no request, even without the sanitiser', async () => {
  const recorder = await serveSite({ '*': '' });
  const hints = ['preconnect', 'dns-prefetch'].map((rel) => `<link rel="${rel}" href="${recorder.origin}">`);
  const html = createHostilePage(recorder.origin);
  const site = await serveSite({
    '/': html + hints.join(''),
    '/control': `<img src="${recorder.url('/control')}">`,
  });
  const { page, frame, errors } = await server.openPanel('fix', site.url());
  for (const text of ['Styled', 'Link', 'Script', 'Submit'])
    await clickInViewer(frame.getByText(text, { exact: true }));
  await page.locator('.corrections > li').first().waitFor();
  await page.waitForLoadState('networkidle');
  // No violation was reported, so the sanitiser left nothing for the policy to block.
  expect(errors).toEqual([]);
  expect(await frame.locator('h1').innerText()).toBe('Hostile');
  expect(recorder.sockets.size).toBe(0);

  // The server itself would have followed this refresh, as it does for every job.
  const refresh = `<meta http-equiv="refresh" content="0;url=${recorder.url('/refresh')}">`;
  await page.locator('.surface iframe').evaluate((iframe, markup) => {
    const { contentDocument } = iframe;
    contentDocument.write(markup);
    contentDocument.close();
    for (const control of contentDocument.querySelectorAll('button, a[href^=javascript]')) control.click();
  }, html + refresh);
  await pollValue(() => errors.join()).toContain('/img');
  await page
    .locator('.surface iframe')
    .evaluate((iframe) => iframe.contentDocument.querySelector('a').click());
  expect(await page.title()).not.toBe('ran');

  // This request shows that the recorder is reachable, and gives earlier ones time to arrive.
  await page.goto(site.url('/control'));
  expect(recorder.requests.map(({ path }) => path)).toEqual(['/control']);
  expect(site.requests.filter(({ path }) => path === '/')).toHaveLength(1);
});

browserTest('styles and images are fetched by the server, and only on request', async () => {
  const image = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"/>';
  const site = await serveSite({
    '/': `<link rel=stylesheet href=/a.css><h1>Tea</h1><img src=/a.svg><img src=/gone.png>
      <div class=cover>Cookies</div><p class=folded>Folded</p>`,
    '/a.css': {
      headers: { 'content-type': 'text/css' },
      body: 'h1 { color: rgb(1, 2, 3) } .folded { display: none } .cover { position: fixed; inset: 0 }',
    },
    '/a.svg': { headers: { 'content-type': 'image/svg+xml' }, body: image },
  });
  const { page, frame, errors } = await server.openPanel('scrape', site.url());
  expect(site.requests).toHaveLength(1);
  await page.getByRole('button', { name: 'Load styles and images' }).click();
  await page.getByText('Loaded 2 of 3 files').waitFor();
  await pollValue(() => frame.locator('img').evaluate((element) => element.naturalWidth)).toBe(40);
  expect(await frame.locator('h1').evaluate((element) => getComputedStyle(element).color)).toBe(
    'rgb(1, 2, 3)',
  );
  expect(site.requests.filter(({ headers }) => headers['sec-fetch-dest'])).toEqual([]);

  await frame.locator('h1').hover({ force: true });
  await frame.locator('h1[data-unhusk-hover]').waitFor();
  await page.getByText('Heading “Tea”').waitFor();
  expect(await frame.getByText('Folded').isVisible()).toBe(false);
  await page.getByLabel('Plain').check();
  await frame.getByText('Folded').waitFor();
  expect(errors).toEqual([]);
});

browserTest('a page whose article is only in its data is not shown blank without a reason', async () => {
  const articleBody = 'The ferry sailed at last, and the islanders cheered from the quay. '.repeat(20);
  const data = JSON.stringify({ '@type': 'NewsArticle', headline: 'Ferry', articleBody });
  const site = await serveSite({ '/': `<script type="application/ld+json">${data}</script><div></div>` });
  const { page } = await server.openPanel('fix', site.url());
  await page.getByText('no text until its scripts run').waitFor();
});

browserTest('an element is picked with the keyboard alone', async () => {
  const site = await serveSite(createShopRoutes());
  const { page, errors } = await server.openPanel('scrape', site.url());
  await page.getByRole('application').focus();
  // From the heading to the list, its second item, and that item's price.
  for (const key of ['Down', 'Down', 'Right', 'Down', 'Right', 'Down', 'Down'])
    await page.keyboard.press(`Arrow${key}`);
  await page.keyboard.press('Enter');
  await page.getByLabel('Field price').getByText('3 values').waitFor();

  await page.getByLabel('Type an example').fill('gbp');
  await page.keyboard.press('Enter');
  await page.getByLabel('Field currency').getByText('GBP').waitFor();
  expect(errors).toEqual([]);
});

browserTest('on a phone, a tap outlines and the buttons move and pick', async () => {
  const site = await serveSite(createShopRoutes());
  const phone = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
  const { page, frame } = await server.openPanel('scrape', site.url(), phone);
  await frame.getByText('Teapot', { exact: true }).tap({ force: true });
  await frame.locator('a[data-unhusk-cursor]').waitFor();
  for (const name of ['Parent', 'Next', 'Pick']) await page.getByRole('button', { name, exact: true }).tap();
  await page.getByRole('cell', { name: '£24.50' }).waitFor();
  expect(await page.locator('.field').count()).toBe(1);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
});
