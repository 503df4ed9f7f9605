import { z } from '@hono/zod-openapi';

const MAX_DEFINITION_LENGTH = 100_000;

export const definitionSchema = z
  .union([z.string().max(MAX_DEFINITION_LENGTH), z.record(z.string(), z.unknown())])
  .describe('A custom scraper, as an object or as JSON text. It cannot use the browser.');

export const cacheKeySchema = z
  .string()
  .regex(/^[\w-]{16,64}$/, 'Expected 16 to 64 letters, digits or hyphens')
  .optional()
  .describe('A random string. Requests with the same key reuse the pages that were fetched for it.');
