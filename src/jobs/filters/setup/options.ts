import type { z } from 'zod';
import { createOptionError } from '../../../core/errors.js';
import type { InferOptions, Zod } from '../filter.js';

/**
 * Validates `value` against the option schemas and applies their defaults. Error messages start with
 * `messagePrefix`.
 */
export async function parseOptions<Shape extends z.ZodRawShape>(
  createShape: (z: Zod) => Shape,
  value: unknown,
  messagePrefix: string,
): Promise<InferOptions<Shape>> {
  const { z } = await import('zod');
  const shape = createShape(z);
  const { data, error } = z.strictObject(shape).safeParse(value, {
    error: ({ code, input }) =>
      code === 'invalid_type' && input === undefined ? 'it is required' : undefined,
  });
  if (!error) return data as InferOptions<Shape>;
  const messages = error.issues.map(({ code, path, message }) => {
    if (path.length > 0) return `${path.join('.')}: ${message}`;
    const allowedKeys = Object.keys(shape).join(', ') || 'none';
    return code === 'unrecognized_keys' ? `${message} (allowed: ${allowedKeys})` : message;
  });
  throw createOptionError(`${messagePrefix}: ${messages.join('; ')}`);
}
