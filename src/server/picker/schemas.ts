// The requests and responses of `/v1/picker/`. The web page imports the types.

import { z } from '@hono/zod-openapi';
import type { Page } from '../../core/extract/page.js';
import { MAX_SELECTOR_LENGTH } from '../../pipeline/option-schema.js';
import { webUrlSchema } from '../fields.js';
import { cacheKeySchema, definitionSchema } from '../scraper-fields.js';

const MAX_EXAMPLES = 100;
const MAX_VALUE_LENGTH = 1000;
const MAX_LIST_LENGTH = 1_000_000;
const MAX_TEST_URLS = 20;

const indexSchema = z.int().min(0);
const indexesSchema = z.array(indexSchema);

const SnapshotSchema = z
  .object({ url: webUrlSchema, html: z.string() })
  .describe('A page as `/v1/picker/open` returned it. An index is the position of one of its elements.')
  .openapi('PageSnapshot');

const ViewSchema = z
  .object({
    nodes: z.array(
      z.union([
        z.object({
          index: indexSchema,
          parent: z.int(),
          tag: z.string(),
          namespace: z.enum(['svg', 'math']).optional(),
          attributes: z.record(z.string(), z.string()),
        }),
        z.object({ parent: z.int(), text: z.string() }),
      ]),
    ),
    stylesheets: z.array(z.object({ css: z.string(), media: z.string() })),
  })
  .describe('The sanitised page, as a list of nodes in document order')
  .openapi('PageView');

const CorrectionsSchema = z
  .array(
    z.object({
      role: z.enum(['keep', 'drop', 'title', 'author', 'date']),
      selector: z.string().min(1).max(MAX_SELECTOR_LENGTH),
    }),
  )
  .max(MAX_EXAMPLES);

export const OPERATIONS = {
  open: {
    summary: 'Fetch a page, and sanitise it for display',
    request: z.strictObject({
      url: webUrlSchema,
      html: z.string().optional().describe('The HTML of the page; if set, `url` is not fetched'),
      cacheKey: cacheKeySchema.describe(
        "Fetches the page as `/v1/scrape` does for this key. Without it, a site pattern's headers are sent.",
      ),
    }),
    response: z.object({
      snapshot: SnapshotSchema,
      view: ViewSchema,
      status: z.string().describe('`ok`, or why the page is unusable'),
    }),
  },
  assets: {
    summary: "Fetch a page's stylesheets and images, and inline them",
    request: z.strictObject({ snapshot: SnapshotSchema }),
    response: z.object({ view: ViewSchema, loadedCount: z.int(), failedCount: z.int() }),
  },
  search: {
    summary: 'Find the elements that hold a value, best first',
    request: z.strictObject({ snapshot: SnapshotSchema, value: z.string().max(MAX_VALUE_LENGTH) }),
    response: z.object({
      matches: z.array(z.object({ index: indexSchema, attribute: z.string().optional(), text: z.string() })),
    }),
  },
  selector: {
    summary: 'Infer a CSS selector from example elements',
    request: z.strictObject({
      snapshot: SnapshotSchema,
      kind: z
        .enum(['single', 'repeated', 'record'])
        .describe('Selects only the example, also the elements like it, or the repeated records around it'),
      examples: indexesSchema.min(1).max(MAX_EXAMPLES),
      excluded: indexesSchema.max(MAX_EXAMPLES).optional(),
      scopes: indexesSchema.optional().describe('The records in which the selector is to be evaluated'),
    }),
    response: z.object({
      selector: z.string(),
      matches: indexesSchema,
      attribute: z.string().optional().describe('For an image: the attribute that holds its URL'),
    }),
  },
  matches: {
    summary: "List the elements that each of a scraper's fields matches",
    request: z.strictObject({
      snapshot: SnapshotSchema,
      definition: definitionSchema,
      follow: z.array(z.string()).optional().describe('The path of the field that links to this page'),
    }),
    response: z.object({ fields: z.array(z.object({ path: z.array(z.string()), matches: indexesSchema })) }),
  },
  urls: {
    summary: 'Read a list of URLs, or the URL column of a pasted table',
    request: z.strictObject({ text: z.string().max(MAX_LIST_LENGTH) }),
    response: z.object({ urls: z.array(z.string()) }),
  },
  fix: {
    summary: 'Learn a site pattern from corrections to one page, and extract the page with it',
    request: z.strictObject({ snapshot: SnapshotSchema, corrections: CorrectionsSchema }),
    response: z.object({
      page: z.custom<Page>().openapi({
        type: 'object',
        description: 'As from `/v1/extract`, with `format=html` and `allFormats`',
      }),
      blocks: z.array(
        z.object({
          index: indexSchema.optional().describe('The element that holds the block'),
          text: z.string(),
          kept: z.boolean(),
          fate: z.string(),
          reasons: z.array(z.object({ cause: z.string(), effect: z.number() })),
        }),
      ),
      stripped: indexesSchema.describe('The elements that patterns remove'),
      matches: z.array(indexesSchema).describe('The elements of each correction. One with none is ignored.'),
      learned: z
        .object({ pattern: z.string(), fileName: z.string(), warnings: z.array(z.string()) })
        .optional(),
    }),
  },
  feed: {
    summary: "Express corrections as a feed's `selector` and `strip` parameters",
    request: z.strictObject({ snapshot: SnapshotSchema, corrections: CorrectionsSchema }),
    response: z.object({
      selector: z.string().optional(),
      strip: z.string().optional(),
      missingCount: z
        .int()
        .describe('The lines of text that the pattern gives for this page, and these do not'),
      extraCount: z.int().describe('The lines that only these give'),
    }),
  },
} as const;

export const TestRequestSchema = z.strictObject({
  snapshot: SnapshotSchema,
  definition: definitionSchema,
  name: z.string().regex(/^\w[\w.-]{0,99}$/, 'Expected a file name without a directory or extension'),
  urls: z.array(webUrlSchema).max(MAX_TEST_URLS).optional().describe('Further pages to include'),
  cacheKey: cacheKeySchema,
  savePrivate: z.boolean().optional().describe('Also record pages that were fetched with credentials'),
});

export type OperationName = keyof typeof OPERATIONS;
export type PickerRequest<Name extends OperationName> = z.infer<(typeof OPERATIONS)[Name]['request']>;
export type PickerResponse<Name extends OperationName> = z.infer<(typeof OPERATIONS)[Name]['response']>;
export type PageSnapshot = z.infer<typeof SnapshotSchema>;
export type Correction = z.infer<typeof CorrectionsSchema>[number];
export type TestRequest = z.infer<typeof TestRequestSchema>;
