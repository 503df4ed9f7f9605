// The tools that describe a page. Unlike `fetch`, they also work on a page that has no main content.
import { z } from 'zod';
import type { Page } from '../core/extract/page.js';
import { isSubstituteStatus } from '../core/extract/status/result.js';
import { assertUsable, describeDefect } from '../pipeline/present.js';
import type { PageTaskOptions } from '../pipeline/tasks.js';
import { PagedText } from './paged-text.js';
import type { CommonArguments, ToolContext, ToolOutput } from './tool.js';
import { DEFAULT_LIST_LENGTH, defineTool } from './tool.js';

async function loadPage(
  { url, render }: CommonArguments,
  options: PageTaskOptions,
  { loader, signal }: ToolContext,
): Promise<Page> {
  const page = await loader.loadPage({ url, render, signal }, { guessLanguage: false, ...options });
  if (isSubstituteStatus(page.status)) assertUsable(page);
  return page;
}

function toJsonLines(page: Page, records: readonly object[]): ToolOutput {
  const lines = records.map((record) => JSON.stringify(record));
  return { body: PagedText.fromBlocks(lines, '\n'), warning: describeDefect(page) };
}

export const outlineTool = defineTool({
  title: "List a page's sections",
  description:
    'Lists the headings and definition terms of a page or document, one JSON object per line, with the length of ' +
    'each section in characters. Pass an anchor or a text to `fetch` as `section`.',
  label: 'Outline',
  defaultMaxLength: DEFAULT_LIST_LENGTH,
  parameters: { max_level: z.int().min(1).optional().describe('omit sections that are nested more deeply') },
  async run(input, context) {
    const page = await loadPage(input, { outline: true }, context);
    const entries = (page.outline ?? [])
      .filter(({ level }) => level <= (input.max_level ?? level))
      .map(({ start, end, ...entry }) => ({ ...entry, length: end - start }));
    return toJsonLines(page, entries);
  },
});

export const linksTool = defineTool({
  title: "List a page's links",
  description: 'Lists the links of a page, menus included, one JSON object per line.',
  label: 'Links',
  defaultMaxLength: DEFAULT_LIST_LENGTH,
  parameters: {
    in_content: z
      .boolean()
      .optional()
      .describe('true for only the links in the main content, false for only the others'),
  },
  async run(input, context) {
    const page = await loadPage(input, { outlinks: true }, context);
    const links = (page.outlinks ?? [])
      .filter(({ inContent }) => inContent === (input.in_content ?? inContent))
      .map((link) => ({ ...link, rel: link.rel.length > 0 ? link.rel : undefined }));
    return toJsonLines(page, links);
  },
});

export const structuredDataTool = defineTool({
  title: "Read a page's structured data",
  description:
    "Returns a page's metadata (title, authors, dates) and structured data as JSON: schema.org objects, and its " +
    'product, recipe, event, forum posts or listed items.',
  label: 'Structured data',
  defaultMaxLength: DEFAULT_LIST_LENGTH,
  parameters: {},
  async run(input, context) {
    const page = await loadPage(input, { structured: true, guessLanguage: true }, context);
    const { content, method, confidence, ...fields } = page;
    return {
      body: PagedText.fromBlocks([JSON.stringify(fields, null, 1)], ''),
      warning: describeDefect(page),
    };
  },
});
