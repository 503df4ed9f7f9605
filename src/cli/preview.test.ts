import { expect, test } from 'vitest';
import { runUnhusk } from '../../test/cli.js';
import { createIntranetPage, readImageFixture } from '../../test/preview.js';
import { serveSite } from '../../test/site.js';

const createRoutes = () => ({
  '/': createIntranetPage({ lead: '<img src="/a">' }),
  '/a': readImageFixture('photo.jpg'),
});

test('prints one preview field per line', async () => {
  const site = await serveSite(createRoutes());
  expect(await runUnhusk(['preview', site.url(), '--fields', 'title,image'])).toEqual({
    stdout: `title        Pier reopens\nimage        ${site.url('/a')} (480×320)\n`,
    stderr: '',
    code: 0,
  });
});

test('reads standard input without a request', async () => {
  const site = await serveSite(createRoutes());
  const { stdout } = await runUnhusk(['preview', '-', '--url', site.url(), '--json'], {
    input: createRoutes()['/'],
  });
  expect(JSON.parse(stdout).image.url).toBe(site.url('/a'));
  expect(site.requests).toEqual([]);
});

test('reports a login page, a missing page and an unknown field', async () => {
  const site = await serveSite({ '/': { status: 401 } });
  expect(await runUnhusk(['preview', site.url()])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('login'),
  });
  expect(await runUnhusk(['preview', site.url('/x')])).toMatchObject({ code: 1, stdout: '' });
  expect(await runUnhusk(['preview', site.url(), '--fields', 'x'])).toMatchObject({ code: 2, stdout: '' });
});

test('rejects a file that is not a web page', async () => {
  const result = await runUnhusk(['preview', 'src/formats/documents/fixtures/report.pdf']);
  expect(result).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('application/pdf') });
});
