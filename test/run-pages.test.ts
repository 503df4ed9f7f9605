import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createNewsPage, createParagraph, createParagraphs } from './news-page.js';
import { createWorkspace, parseRows } from './runs.js';
import { serveSite } from './site.js';

const FLAGS = '--rate 1000 --retries 0';

const serveArticle = () =>
  serveSite({
    '/story': {
      headers: { etag: '"first"' },
      body: createNewsPage(`${createParagraphs('First')}<a href="/story?page=2">Next page</a>`),
    },
    '/story?page=2': createNewsPage(
      `${createParagraphs('Second')}<div class="secret">${createParagraph('Secret')}</div>`,
    ),
  });

test('filters before extract see each page once, and filters after it see the whole article once', async () => {
  const site = await serveArticle();
  const { run, resolvePath } = createWorkspace({
    'config.json': JSON.stringify({ filters: { chain: 'redact:extract:measure' } }),
    'filters/redact.ts': `import { appendFileSync } from 'node:fs';
      export default { run(document) {
        appendFileSync('calls.log', document.url + '\\n');
        const content = document.text().replace(/<div class="secret">.*?<\\/div>/, '');
        return document.with({ content, fields: { seen: document.url }, metadata: { reviewed: 'yes' } });
      } };`,
    'filters/measure.ts':
      'export default { run: (page) => page.with({ fields: { size: page.text().length } }) };',
  });
  const pages = [site.url('/story'), site.url('/story?page=2')];
  const [row, ...others] = parseRows(
    (await run(`${pages[0]} --config config.json --explain ${FLAGS}`)).stdout,
  );
  expect(others).toEqual([]);
  expect(row).toMatchObject({ pages, seen: pages[0], size: row.content.length });
  expect(row.metadata).toEqual({ reviewed: ['yes'] });
  expect(row.content).toMatch(/First-1[\s\S]*Second-3/);
  expect(row.content).not.toContain('Secret');
  expect(row.trace.map(({ filter }) => filter)).toEqual(['redact', 'extract', 'measure']);
  expect(readFileSync(resolvePath('calls.log'), 'utf8').trim().split('\n')).toEqual(pages);
});

test('a later run notices a change to page two, and keeps the article while page two is down', async () => {
  const site = await serveArticle();
  const { run, readRows } = createWorkspace();
  const runAgain = () => run(`${site.url('/story')} -o out.jsonl ${FLAGS}`);
  await runAgain();
  site.routes['/story?page=2'] = createNewsPage(createParagraphs('Revised'));
  await runAgain();
  const revised = readRows();
  expect(revised).toMatchObject([{ content: expect.stringContaining('Revised-3') }]);

  site.routes['/story?page=2'] = { status: 500 };
  expect((await runAgain()).code).toBe(1);
  expect(readRows()).toEqual(revised);
});

test('an article whose second page is down is partial, until a later run gets it', async () => {
  const site = await serveArticle();
  const secondPage = site.routes['/story?page=2'];
  const { run, readRows } = createWorkspace();
  site.routes['/story?page=2'] = { status: 500 };
  await run(`${site.url('/story')} -o out.jsonl ${FLAGS}`);
  expect(readRows()).toMatchObject([{ partial: expect.stringContaining('500') }]);

  site.routes['/story?page=2'] = secondPage;
  await run(`${site.url('/story')} -o out.jsonl ${FLAGS}`);
  expect(readRows().map(({ partial, pages }) => [partial, pages.length])).toEqual([[undefined, 2]]);
});

test('a hook runs once on a page whose language must be detected', async () => {
  const text = 'Le vieux phare est devenu une bibliothèque, et les enfants y viennent lire le soir.';
  const { run, resolvePath } = createWorkspace({
    'page.html': `<title>Le phare</title><p>${text}</p>`,
    'hook.ts':
      "import { appendFileSync } from 'node:fs'; export default () => appendFileSync('calls.log', 'x');",
  });
  expect(parseRows((await run('page.html --hook hook.ts')).stdout)).toMatchObject([{ language: 'fr' }]);
  expect(readFileSync(resolvePath('calls.log'), 'utf8')).toBe('x');
});
