// Usage: node crawl.mjs URL OUTPUT. Readability gets linkedom's DOM, which is faster than jsdom's.
import { appendFileSync } from 'node:fs';
import { CheerioCrawler, Configuration, LogLevel, log } from '@crawlee/cheerio';
import { Readability } from '@mozilla/readability';
import { parseHTML } from 'linkedom';
import Turndown from 'turndown';

const [startUrl, output] = process.argv.slice(2);
const turndown = new Turndown();
log.setLevel(LogLevel.ERROR);

const crawler = new CheerioCrawler(
  {
    // Autoscaling would otherwise start with one request at a time.
    minConcurrency: 16,
    maxRequestRetries: 0,
    async requestHandler({ request, body, enqueueLinks }) {
      await enqueueLinks({ strategy: 'same-origin' });
      const article = new Readability(parseHTML(String(body)).document).parse();
      const row = {
        url: request.url,
        title: article?.title,
        content: turndown.turndown(article?.content ?? ''),
      };
      appendFileSync(output, `${JSON.stringify(row)}\n`);
    },
  },
  new Configuration({ persistStorage: false }),
);
await crawler.run([startUrl]);
