import { z } from '@hono/zod-openapi';
import type { OptionType } from '../core/extract/content-options.js';
import { parseChunkSizes } from '../core/extract/content-options.js';
import { createContentSchemas, UNTRUSTED_LIMITS } from '../pipeline/option-schema.js';
import { isWebUrl, MAX_URL_LENGTH } from '../runtime/net/options.js';

export const webUrlSchema = z
  .string()
  .trim()
  .max(MAX_URL_LENGTH, { abort: true })
  .refine(isWebUrl, 'Expected an absolute http:// or https:// URL')
  .openapi({ format: 'uri', example: 'https://example.com/story' });

/** An optional boolean that is accepted both as a query string value and as a JSON value. */
export function createBooleanSchema(description: string) {
  return z
    .union([z.boolean(), z.stringbool()], 'Expected true or false')
    .optional()
    .openapi({ type: 'boolean', description });
}

const BOOLEAN_TEXT = z.stringbool();

/** Query parameters are text. `chunks` may be given as its size alone, or as in a flag. */
function coerceParameter(value: unknown, type: OptionType): unknown {
  if (type === 'boolean') return BOOLEAN_TEXT.safeParse(value).data ?? value;
  if (type === 'count') return Number(value);
  return type === 'chunks' && typeof value !== 'object' ? parseChunkSizes(String(value)) : value;
}

/** The content options, as they are read from a query string and from JSON. */
export const CONTENT_FIELDS = createContentSchemas(z, { ...UNTRUSTED_LIMITS, coerce: coerceParameter });
