import { createRoute, z } from '@hono/zod-openapi';
import type { Context } from 'hono';
import { UnhuskError } from '../../core/errors.js';
import { loadScrapers } from '../../jobs/scrapers/load.js';
import { formatScrapes, LIST_FORMATS, LIST_WRITERS } from '../../jobs/scrapers/output/formats.js';
import { ERROR_RESPONSE } from '../errors.js';
import { webUrlSchema } from '../fields.js';
import { cacheKeySchema, definitionSchema } from '../scraper-fields.js';
import { runScrape } from '../scraping.js';
import type { RouteRegistrar } from '../services.js';

const ScrapeSchema = z
  .object({
    url: z.string(),
    scraper: z.string(),
    results: z.record(z.string(), z.unknown()).describe('As in results.json'),
    problems: z.array(
      z.object({ level: z.enum(['error', 'warning']), element: z.string().optional(), message: z.string() }),
    ),
    isIncomplete: z.literal(true).optional().describe('Set if the results may lack values'),
    downloads: z
      .array(z.object({ element: z.string(), url: z.string(), rename: z.string().optional() }))
      .describe('The files that the scraper selects for download. The server does not fetch them.'),
  })
  .openapi('Scrape');

const QuerySchema = z.object({
  url: webUrlSchema,
  scraper: z
    .string()
    .optional()
    .describe("One of the server's scrapers. By default it is chosen by the URL."),
  format: z
    .enum(['json', ...LIST_FORMATS])
    .optional()
    .describe('The format of the response'),
});

const JsonBodySchema = QuerySchema.extend({
  html: z.string().optional().describe('The HTML of the page; if set, `url` is not fetched'),
  definition: definitionSchema.optional(),
  cacheKey: cacheKeySchema,
});

const responses = {
  200: {
    description: 'The results. Each `format` has its own media type.',
    content: {
      'application/json': { schema: ScrapeSchema },
      'text/plain': { schema: z.string().describe('CSV, BibTeX, RIS or CSL-JSON') },
    },
  },
  ...ERROR_RESPONSE,
};

const getRoute = createRoute({
  method: 'get',
  path: '/v1/scrape',
  summary: "Scrape a page with the server's scrapers",
  request: { query: QuerySchema },
  responses,
});

const postRoute = createRoute({
  method: 'post',
  path: '/v1/scrape',
  summary: 'Scrape a posted page, or use a posted scraper',
  request: { body: { required: true, content: { 'application/json': { schema: JsonBodySchema } } } },
  responses,
});

const ScraperListSchema = z.array(
  z.object({ name: z.string(), definition: z.record(z.string(), z.unknown()) }),
);

const listRoute = createRoute({
  method: 'get',
  path: '/v1/scrapers',
  summary: 'List the built-in scrapers, each merged with the scraper that it extends',
  responses: {
    200: { description: 'The scrapers', content: { 'application/json': { schema: ScraperListSchema } } },
    ...ERROR_RESPONSE,
  },
});

export const addScrapeRoutes: RouteRegistrar = (app, services) => {
  // The operator's own scrapers are not listed, because their actions may contain passwords.
  let builtInScrapers: z.infer<typeof ScraperListSchema> | undefined;

  async function respond(c: Context, { format = 'json', ...request }: z.infer<typeof JsonBodySchema>) {
    const scrape = await runScrape(services, request, c.req.raw.signal);
    if (format === 'json') return c.json(scrape, 200);
    // These formats have no field for problems, so a lost value must not pass for a complete record.
    const error = scrape.problems.find(({ level }) => level === 'error');
    if (error)
      throw new UnhuskError(
        'unusable_page',
        `${error.element}: ${error.message}. Use format=json for the other values`,
      );
    const contentType = `${LIST_WRITERS[format].mediaType}; charset=utf-8`;
    return c.text(formatScrapes([scrape], format), 200, { 'Content-Type': contentType });
  }

  app.openapi(getRoute, (c) => respond(c, c.req.valid('query')));
  app.openapi(postRoute, (c) => respond(c, c.req.valid('json')));
  app.openapi(listRoute, (c) => {
    builtInScrapers ??= loadScrapers().map(({ name, definition }) => ({ name, definition }));
    return c.json(builtInScrapers, 200);
  });
};
