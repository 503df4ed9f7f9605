import { z } from '@hono/zod-openapi';
import type { StructuredData } from '../../core/structured/types.js';

const text = z.string().nullable();
const number = z.number().nullable();
const texts = z.array(z.string());
const date = text.describe('ISO 8601');
const price = { price: number, currency: text.describe('An ISO 4217 code') };

export const StructuredSchema = z
  .object({
    schemaOrg: z.array(z.record(z.string(), z.unknown())).describe('JSON-LD, microdata and RDFa, as JSON-LD'),
    product: z
      .object({
        name: text,
        ...price,
        availability: text,
        brand: text,
        sku: text,
        rating: z.object({ value: z.number(), best: number, count: number }).nullable(),
        images: texts,
        specifications: z.record(z.string(), z.string()),
      })
      .exactOptional(),
    recipe: z
      .object({
        name: text,
        ingredients: texts,
        instructions: texts,
        yield: text,
        prepMinutes: number,
        cookMinutes: number,
        totalMinutes: number,
        image: text,
      })
      .exactOptional(),
    event: z
      .object({ name: text, start: date, end: date, location: text, organizer: text, ...price })
      .exactOptional(),
    posts: z
      .array(
        z.object({
          author: text,
          published: date,
          content: z.string(),
          url: text,
          replyTo: number.describe('An index in `posts`'),
        }),
      )
      .exactOptional(),
    items: z
      .array(z.object({ title: text, url: text, summary: text, image: text, published: date, ...price }))
      .exactOptional(),
  })
  .openapi('StructuredData', {
    description: 'With the `structured` option',
  }) satisfies z.ZodType<StructuredData>;
