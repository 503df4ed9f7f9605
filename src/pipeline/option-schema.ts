// Zod schemas of the content options. Zod is passed in, so that only the interfaces that validate with it load it.
import type { z } from 'zod';
import type { ContentOptionName, ContentOptions, OptionType } from '../core/extract/content-options.js';
import { CONTENT_OPTION_ENTRIES, DEFAULT_MAX_PAGES } from '../core/extract/content-options.js';
import { CHUNK_UNITS } from '../core/render/chunk.js';
import { FORMAT_NAMES } from '../core/render/render.js';

export type ContentSchemas = { [Name in ContentOptionName]: z.ZodOptional<z.ZodType<ContentOptions[Name]>> };

export interface SchemaSettings {
  /** Upper limits for callers that are not trusted. */
  maxSelectorLength?: number;
  maxPages?: number;
  /** Converts a value before it is validated, such as the text of a query parameter. */
  coerce?: (value: unknown, type: OptionType) => unknown;
}

export const MAX_SELECTOR_LENGTH = 2000;
export const UNTRUSTED_LIMITS: SchemaSettings = {
  maxSelectorLength: MAX_SELECTOR_LENGTH,
  maxPages: DEFAULT_MAX_PAGES,
};

export function createContentSchemas(zod: typeof z, settings: SchemaSettings = {}): ContentSchemas {
  const { maxSelectorLength, maxPages, coerce } = settings;
  const selector = maxSelectorLength ? zod.string().min(1).max(maxSelectorLength) : zod.string().min(1);
  const count = zod.int().min(1);
  const schemas: Record<OptionType, z.ZodType> = {
    boolean: zod.boolean('Give true or false'),
    count: maxPages ? count.max(maxPages) : count,
    format: zod.enum(FORMAT_NAMES),
    selector,
    selectors: zod.union([selector, zod.array(selector)]),
    text: selector,
    chunks: zod.strictObject({
      size: count,
      overlap: zod.int().min(0).optional(),
      unit: zod.enum(CHUNK_UNITS).optional(),
    }),
  };
  const entries = CONTENT_OPTION_ENTRIES.map(([name, { type, description, isOnByDefault }]) => {
    const schema = coerce ? zod.preprocess((value) => coerce(value, type), schemas[type]) : schemas[type];
    return [name, schema.optional().describe(isOnByDefault ? `with false, ${description}` : description)];
  });
  return Object.fromEntries(entries);
}
