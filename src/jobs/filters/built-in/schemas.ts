import type { z } from 'zod';
import { compileCss } from '../../../core/query/css.js';
import { compileXPath } from '../../../core/query/xpath/xpath.js';
import type { Zod } from '../filter.js';

/**
 * A string schema that calls `compile` during validation, so that a compile error is reported with its
 * option's path.
 */
export function createCompilingSchema<Result>(z: Zod, compile: (source: string) => Result) {
  return z.string().transform((source, context) => {
    try {
      return compile(source);
    } catch (error) {
      context.addIssue((error as Error).message);
      return z.NEVER;
    }
  });
}

export const createRegexSchema = (z: Zod) => createCompilingSchema(z, (source) => new RegExp(source));
export const createCssSchema = (z: Zod) => createCompilingSchema(z, compileCss);
export const createXPathSchema = (z: Zod) => createCompilingSchema(z, (source) => compileXPath(source));

export const createMediaTypeSchema = (z: Zod) =>
  z
    .string()
    .regex(/^[\w.+-]+\/[\w.+-]+$/, 'Expected a media type, such as text/csv')
    .toLowerCase();

/** Accepts one value or an array, and always outputs an array. */
export const createOneOrManySchema = <Item extends z.ZodType>(z: Zod, item: Item) =>
  z.preprocess((value) => [value].flat(), z.array(item));

/** An undefined `pattern` matches any `text`. */
export const matchesOptionalRegex = (pattern: RegExp | undefined, text: string) =>
  pattern?.test(text) ?? true;
