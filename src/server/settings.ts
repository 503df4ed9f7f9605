import { z } from 'zod';
import { createOptionError } from '../core/errors.js';
import { MAX_TIMER_DELAY_MS } from '../runtime/net/deadline.js';
import {
  DEFAULT_FEED_DEADLINE_MS,
  DEFAULT_HOST,
  DEFAULT_MAX_REQUESTS,
  DEFAULT_PORT,
  DEFAULT_SERVER_MAX_BYTES,
  OPT_IN_PARAMETERS,
} from './defaults.js';

const nonEmptyString = z.string().min(1);
const stringList = z.array(nonEmptyString);
const positiveInteger = z.int().positive();
const milliseconds = z.number().positive().max(MAX_TIMER_DELAY_MS);
const webUrl = z.url({ protocol: /^https?$/ });

/** See `NetworkOptions`. `HttpClient` validates the values further. */
const network = z
  .strictObject({
    allow: stringList,
    timeout: milliseconds,
    maxRedirects: z.int().nonnegative(),
    retries: z.int().nonnegative(),
    headers: z.record(z.string(), z.string()),
    userAgent: nonEmptyString,
    login: nonEmptyString,
    cookies: nonEmptyString,
    credentialOrigins: stringList,
    proxy: nonEmptyString,
    ca: nonEmptyString,
    robots: z.boolean(),
  })
  .partial()
  .extend({ maxBytes: positiveInteger.default(DEFAULT_SERVER_MAX_BYTES) });

/** See `FeedLimits`. */
const feeds = z
  .strictObject({
    max: positiveInteger,
    perHost: positiveInteger,
    refresh: z.number().nonnegative(),
  })
  .partial()
  .extend({ deadline: milliseconds.default(DEFAULT_FEED_DEADLINE_MS) });

/** The settings of a Full-Text RSS installation, with Full-Text RSS's defaults. */
const fullTextRss = z.strictObject({
  defaultItems: positiveInteger.default(5),
  maxItems: positiveInteger.default(10),
  defaultItemsWithKey: positiveInteger.optional(),
  maxItemsWithKey: positiveInteger.optional(),
  keyRequired: z.boolean().default(true),
  allowedUrls: stringList.default([]),
  blockedUrls: stringList.default([]),
  failureMessage: z.string().optional(),
  prepend: z.string().default(''),
  append: z.string().default(''),
  dropNativeAds: z.boolean().default(false),
  pinned: z.record(z.string(), z.string()).default({}),
});

/** Signed URLs identify a key by its index. An array of keys is indexed from 1. */
const keys = z
  .union([stringList, z.record(z.string().regex(/^\d+$/), nonEmptyString)])
  .transform((input) =>
    Array.isArray(input)
      ? input.map((key, index): [string, string] => [`${index + 1}`, key])
      : Object.entries(input),
  )
  .transform((entries) => new Map(entries));

const settingsSchema = z.strictObject({
  host: nonEmptyString.default(DEFAULT_HOST),
  port: z.int().min(0).max(65_535).default(DEFAULT_PORT),
  publicUrl: webUrl.optional(),
  keys: keys.prefault([]),
  origins: z
    .array(z.string().regex(/^(\*|[a-z-]+:\/\/[^/]+)$/, 'Expected an origin such as https://host, or *'))
    .default([]),
  enable: z.array(z.enum(OPT_IN_PARAMETERS)).default([]),
  patterns: z.union([stringList, z.literal(false)]).default([]),
  scrapers: nonEmptyString.optional(),
  filterConfig: nonEmptyString.optional(),
  threads: positiveInteger.optional(),
  timeLimit: milliseconds.optional(),
  memoryLimit: positiveInteger.optional(),
  maxRequests: positiveInteger.default(DEFAULT_MAX_REQUESTS),
  cache: z.union([nonEmptyString, z.literal(false)]).optional(),
  cacheSize: positiveInteger.optional(),
  network: network.prefault({}),
  feeds: feeds.prefault({}),
  fullTextRss: fullTextRss.prefault({}),
});

/** JSON-compatible settings, as in the `server` section of the config file. See docs/server.md. */
export type ServerSettings = z.input<typeof settingsSchema>;
export type ResolvedSettings = z.output<typeof settingsSchema>;

export function parseServerSettings(input: unknown): ResolvedSettings {
  const { data, error } = settingsSchema.safeParse(input);
  if (error) throw createOptionError(`Invalid server settings. ${formatZodError(error)}`);
  return data;
}

export function formatZodError({ issues }: z.ZodError): string {
  return issues
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message))
    .join('; ');
}
