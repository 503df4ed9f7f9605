import { scrape as applyScraper, chooseScraper, loadScrapers } from '../../scrapers/index.js';
import { defineFilter } from '../filter.js';

export const scrapeFilter = defineFilter({
  description: "Adds the results of the scraper for the page's URL as the field scraped; it fetches nothing",
  options: (z) => ({
    scrapers: z
      .string()
      .optional()
      .describe('a scraperJSON file or directory; the default is the built-in ones'),
  }),
  async setup({ scrapers }, context) {
    const loaded = await loadScrapers(scrapers && context.resolve(scrapers));
    for (const { file } of loaded) context.readFile(file);
    return loaded;
  },
  accepts: ({ isHtml, url }, scrapers) => isHtml && chooseScraper(scrapers, url) !== undefined,
  run(document, scrapers) {
    const scraper = chooseScraper(scrapers, document.url) ?? scrapers[0];
    const tree = document.tree();
    const { results, problems } = applyScraper(tree, scraper, { url: document.address });
    const fields = { scraped: results, scrapeProblems: problems.length > 0 ? problems : undefined };
    return document.with({ content: tree, fields });
  },
});
