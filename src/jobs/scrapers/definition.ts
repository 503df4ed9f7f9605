import { z } from 'zod';

const createErrorParams = (expected: string) => ({ error: `must be ${expected}` });
const stringSchema = z.string(createErrorParams('a string'));
const nonEmptyStringSchema = stringSchema.min(1, createErrorParams('a non-empty string'));
const booleanSchema = z.boolean(createErrorParams('true or false'));
const countSchema = z.int(createErrorParams('an integer')).min(0, createErrorParams('0 or more'));

export type AnnotationSelector = { refinedBy?: AnnotationSelector } & (
  | { type: 'CssSelector' | 'XPathSelector' | 'FragmentSelector'; value: string }
  | { type: 'TextQuoteSelector'; exact: string; prefix?: string; suffix?: string }
  | { type: 'TextPositionSelector'; start: number; end: number }
  | { type: 'ContentSelector'; references?: boolean }
);

const annotationSchema: z.ZodType<AnnotationSelector> = z
  .lazy(() => {
    const refinedBy = annotationSchema.optional();
    return z.discriminatedUnion('type', [
      z.object({
        type: z.enum(['CssSelector', 'XPathSelector', 'FragmentSelector']),
        value: nonEmptyStringSchema,
        refinedBy,
      }),
      z.object({
        type: z.literal('TextQuoteSelector'),
        exact: nonEmptyStringSchema,
        prefix: stringSchema.optional(),
        suffix: stringSchema.optional(),
        refinedBy,
      }),
      z.object({ type: z.literal('TextPositionSelector'), start: countSchema, end: countSchema, refinedBy }),
      z.object({
        type: z.literal('ContentSelector'),
        references: booleanSchema.optional().describe('False omits a section headed "References"'),
        refinedBy,
      }),
    ]);
  })
  .meta({ id: 'annotation', description: 'An Open Annotation selector' });

const selectorsSchema = z
  .union(
    [
      nonEmptyStringSchema,
      annotationSchema,
      z.array(z.union([nonEmptyStringSchema, annotationSchema])).min(1),
    ],
    createErrorParams('XPath, CSS, an Open Annotation selector with its type and fields, or a list of these'),
  )
  .meta({ id: 'selectors' });

const elementMapSchema = z.record(z.string(), z.unknown(), createErrorParams('an object of named elements'));

/**
 * The keys of one element. Its children are validated separately, so that an error message can name the
 * invalid key.
 */
export const elementFieldsSchema = z.object(
  {
    selector: selectorsSchema
      .optional()
      .describe('XPath, CSS or Open Annotation. In a list, the first to find a value wins.'),
    attribute: nonEmptyStringSchema
      .optional()
      .describe('"text" (the default), "html", or the name of an attribute'),
    regex: z
      .union(
        [
          nonEmptyStringSchema,
          z.object({
            source: nonEmptyStringSchema,
            flags: z.union([stringSchema, z.array(stringSchema)]).optional(),
          }),
        ],
        createErrorParams('a pattern, or { "source": "…", "flags": ["g"] }'),
      )
      .optional()
      .describe("Turns each value into the list of this pattern's groups"),
    as: z
      .enum(['line', 'date', 'url'], createErrorParams('"line", "date" or "url"'))
      .optional()
      .describe('Gives each value as one line of plain text, an ISO 8601 date or an absolute URL'),
    until: selectorsSchema
      .optional()
      .describe('Extends each match over its next siblings, up to one that this selects'),
    download: z
      .union(
        [booleanSchema, z.object({ rename: nonEmptyStringSchema.optional() })],
        createErrorParams('true, false or { "rename": "…" }'),
      )
      .optional()
      .describe('Saves the file that each value links to'),
    follow: nonEmptyStringSchema
      .optional()
      .describe('Reads this element on the pages that the named element links to'),
    elements: elementMapSchema.optional(),
  },
  createErrorParams('an object such as { "selector": "h1" }'),
);

const timingShape = {
  optional: booleanSchema.optional(),
  timeout: countSchema.min(1).optional().describe('In milliseconds'),
};
const actionSchema = z.discriminatedUnion(
  'type',
  [
    z.object({ type: z.enum(['click', 'hover', 'waitFor']), selector: nonEmptyStringSchema, ...timingShape }),
    z.object({ type: z.literal('type'), selector: nonEmptyStringSchema, text: stringSchema, ...timingShape }),
    z.object({ type: z.literal('scroll'), times: countSchema.optional(), ...timingShape }),
    z.object({ type: z.literal('wait'), ms: countSchema, ...timingShape }),
  ],
  createErrorParams('click, hover, type, scroll, wait or waitFor'),
);

export const scraperFieldsSchema = z.object(
  {
    url: z
      .string(createErrorParams('a regular expression for the URLs to scrape'))
      .describe('A regular expression for the URLs'),
    name: stringSchema.optional(),
    extends: nonEmptyStringSchema
      .optional()
      .describe('A scraper beside this one, or a built-in one, whose elements to start from'),
    headless: booleanSchema.optional().describe('Renders pages in a browser'),
    actions: z
      .array(actionSchema, createErrorParams('a list'))
      .optional()
      .describe('What to do in the browser first'),
    followables: elementMapSchema.optional(),
    elements: elementMapSchema,
  },
  createErrorParams('an object with "url" and "elements"'),
);

export type ElementFields = z.infer<typeof elementFieldsSchema>;
export type ScraperDefinition = z.infer<typeof scraperFieldsSchema>;

/** Returns the JSON Schema of a scraper file, for use in editors. */
export function scraperSchema(): Record<string, unknown> {
  const elements = z.lazy(() => z.record(z.string(), element));
  const ignored = z.union([z.string(), z.number(), z.boolean(), z.null(), z.array(z.unknown())]);
  const element: z.ZodType = elementFieldsSchema
    .extend({ elements: elements.optional() })
    .catchall(z.lazy(() => z.union([element, ignored])))
    .meta({ id: 'element' });
  const scraper = scraperFieldsSchema.extend({
    followables: elements.optional().describe('Elements that are left out of the results'),
    elements: elements.describe('The fields to scrape, by name'),
  });
  return { ...z.toJSONSchema(scraper.meta({ title: 'scraperJSON' }), { io: 'input', target: 'draft-7' }) };
}
