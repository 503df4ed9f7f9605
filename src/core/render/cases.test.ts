import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseHtml } from '../html/parse.js';
import { getBaseUrl } from '../html/urls.js';
import { normalizeWhitespace } from '../html/walk.js';
import { readContent } from './read.js';
import { renderContent } from './render.js';

const readCaseFile = (file) => readFileSync(new URL(`../../../test/cases/${file}`, import.meta.url), 'utf8');
const cases = readdirSync(new URL('../../../test/cases', import.meta.url))
  .filter((file) => file.endsWith('.json'))
  .map((file) => [file.slice(0, -'.json'.length), JSON.parse(readCaseFile(file))])
  .filter(([, expected]) => expected.markdown_has);

// The whole page is rendered, so a failure here is in the renderer and not in the model.
test.each(cases)('%s keeps its structure', (name, expected) => {
  const document = parseHtml(readCaseFile(`${name}.html`));
  const content = readContent(document.body, { baseUrl: getBaseUrl(document, expected.url) });
  const markdown = renderContent(content, 'markdown');
  for (const part of expected.markdown_has) expect(markdown).toContain(part);
  for (const part of expected.markdown_lacks ?? []) expect(markdown).not.toContain(part);
  for (const part of expected.text_has ?? [])
    expect(normalizeWhitespace(renderContent(content, 'text'))).toContain(part);
});
