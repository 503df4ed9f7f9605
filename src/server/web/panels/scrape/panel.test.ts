import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { expect } from 'vitest';
import { browserTest } from '../../../../../test/chromium.js';
import { createTempDirectory, runUnhusk } from '../../../../../test/cli.js';
import {
  clickInViewer,
  clickToDownload,
  createShopRoutes,
  pollValue,
  shareServer,
} from '../../../../../test/picker.js';
import { serveSite } from '../../../../../test/site.js';

const server = shareServer();

async function openShop() {
  const pdf = { headers: { 'content-type': 'application/pdf' }, body: Buffer.from('%PDF-1.4\n') };
  const site = await serveSite({
    ...createShopRoutes(),
    '/kettle.pdf': pdf,
    '/teapot.pdf': pdf,
    '/caddy.pdf': pdf,
  });
  const { page, frame, errors } = await server.openPanel('scrape', site.url());
  const getField = (name) => page.getByRole('listitem', { name: `Field ${name}`, exact: true });
  const readRows = (region = 'Results') =>
    page
      .getByRole('region', { name: region })
      .locator('tr')
      .evaluateAll((rows) => rows.map((row) => Array.from(row.cells, (cell) => cell.textContent)));
  return {
    ...{ site, page, frame, errors, getField, readRows },
    editor: page.getByRole('textbox', { name: 'Scraper' }),
    clickButton: (name) => page.getByRole('button', { name, exact: true }).click(),
    async pickValue(text, fieldName) {
      await clickInViewer(frame.getByText(text, { exact: true }));
      await getField(fieldName).waitFor();
    },
  };
}

browserTest('a scraper that is built by clicking passes the command line with its test', async () => {
  const { site, page, errors, getField, readRows, clickButton, pickValue } = await openShop();
  await pickValue('Kettle', 'title');
  await getField('title').getByRole('textbox').fill('name');
  await page.keyboard.press('Enter');
  await getField('name').waitFor();
  await clickButton('Group into records');
  await getField('product').getByText('3 records').waitFor();
  await pickValue('£18.00', 'price');
  await getField('name').getByRole('textbox').focus();
  await clickButton('Add its link');
  await clickButton('Follow the link');
  await pickValue('1 kg', 'weight');
  await pickValue('Manual', 'manual');
  await page.getByLabel('Read').selectOption('Link');
  await page.getByLabel('Download the files').click();
  await page.getByText('and 3 files').waitFor();
  const rows = await readRows();
  expect(rows[0]).toEqual(['name', 'price', 'link', 'weight', 'manual'].map((name) => `product.${name}`));
  expect(rows[3]).toEqual(['Caddy', '£7.25', site.url('/caddy'), '3 kg', site.url('/caddy.pdf')]);

  await page.reload();
  await pollValue(readRows).toEqual(rows);
  const csv = await clickToDownload(page, 'Download CSV');
  expect(csv.bytes.toString()).toContain(`${site.url()},Teapot,£18.00,`);
  const results = JSON.parse((await clickToDownload(page, 'Download JSON')).bytes);
  const scraper = await clickToDownload(page, 'Download the scraper');
  const archive = unzipSync((await clickToDownload(page, 'Download with its test')).bytes);
  expect(Buffer.from(archive[scraper.name])).toEqual(scraper.bytes);
  expect(site.requests.map(({ path }) => path)).toEqual(['/', '/kettle', '/teapot', '/caddy']);
  expect(errors).toEqual([]);

  const cwd = createTempDirectory();
  mkdirSync(join(cwd, 'test'));
  for (const [path, bytes] of Object.entries(archive)) writeFileSync(join(cwd, path), bytes);
  const run = (...args) => runUnhusk(['scrape', ...args], { cwd });
  const [tested, linted] = await Promise.all([run('test', scraper.name), run('lint', scraper.name)]);
  expect([tested.code, linted.code]).toEqual([0, 0]);
  expect(tested.stdout).toContain('product');
  expect(site.requests).toHaveLength(4);
  expect((await run('-s', scraper.name, site.url(), '-n', '-i', '60000')).code).toBe(0);
  expect(JSON.parse(readFileSync(join(cwd, 'output/1/results.json'), 'utf8'))).toEqual(results);
  expect(readdirSync(join(cwd, 'output/1'))).toContain('caddy.pdf');
});

browserTest('the fields and the JSON follow each other, and unknown keys are kept', async () => {
  const { page, frame, errors, editor, getField, readRows, clickButton, pickValue } = await openShop();
  await editor.fill('{ "url": ');
  await page.getByRole('alert').getByText('not valid JSON').waitFor();
  const markup = { selector: '//h2', attribute: 'html', comment: 'Kept' };
  const definition = { $schema: 'a.json', url: '.', owner: { name: 'Ann' }, elements: { markup } };
  await editor.fill(JSON.stringify(definition));
  await page.getByRole('cell', { name: '<a href="/kettle">Kettle</a>' }).waitFor();
  await frame.locator('h2[data-unhusk-mark]').nth(2).waitFor();

  await pickValue('£24.50', 'price');
  await clickButton('Correct the matches');
  await clickInViewer(frame.getByText('£18.00'));
  await pollValue(async () => (await readRows())[1]?.[1]).toBe('£24.50; £7.25');
  expect(JSON.parse(await editor.inputValue())).toMatchObject(definition);
  await clickButton('Undo');
  await getField('price').getByText('3 values').waitFor();
  await clickButton('Remove price');
  await pollValue(async () => JSON.parse(await editor.inputValue())).toEqual(definition);
  expect(errors).toEqual([]);
});

browserTest(
  'a loaded scraper runs on a list of URLs, and opening a page again fetches it again',
  async () => {
    const { site, page, getField, readRows, clickButton } = await openShop();
    await clickButton('Start from a built-in scraper');
    await clickButton('PLOS');
    await getField('doi').waitFor();

    const elements = { größe: { selector: '.weight', follow: 'link' } };
    const definition = { url: '.', followables: { link: { selector: '//h2/a/@href' } }, elements };
    const buffer = Buffer.from(`\ufeff${JSON.stringify(definition)}`, 'utf16le');
    await page.locator('input[type=file]').setInputFiles({ name: 'shop.json', mimeType: '', buffer });
    await pollValue(readRows).toEqual([['größe'], ['1 kg; 2 kg; 3 kg']]);
    site.routes['/kettle'] = '<p class=weight>9 kg';
    await clickButton('Open');
    await pollValue(readRows).toEqual([['größe'], ['9 kg; 2 kg; 3 kg']]);

    site.routes['/sale'] = '<h2><a href=/caddy>Caddy</a></h2>';
    await page.getByLabel('URLs').fill(`Name\tURL\nSale\t${site.url('/sale')}\n\nOld\t${site.url('/gone')}`);
    await clickButton('Run on these pages');
    await page
      .getByRole('alert')
      .getByText(`${site.url('/gone')}: The site has no page`)
      .waitFor();
    expect((await readRows('Try it on more pages'))[1]).toEqual([site.url('/sale'), '3 kg']);

    await page.goBack();
    await pollValue(() => page.getByLabel('URLs').inputValue()).toBe('');
    await getField('größe').waitFor();
  },
);
