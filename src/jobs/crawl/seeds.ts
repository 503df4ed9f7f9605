import { decodeTextBytes } from '../../core/html/decode.js';
import { toPageUrl } from '../../pipeline/urls.js';
import { NetworkError } from '../../runtime/net/errors.js';
import { createEnumerator, type RunContext, type RunOptions } from '../batch/index.js';

export interface Seed {
  url: string;
  /** The sitemap or `llms.txt` that lists it. */
  listUrl: string;
}

const MARKDOWN_LINK = /\]\(\s*<?((?:[^\s()<>]|\([^\s()]*\))+)/g;

/** Yields the URLs in the sitemaps and `llms.txt` of the site and of `directory`. */
export async function* listSeeds(
  directory: URL,
  options: RunOptions,
  context: RunContext,
  log: (text: string) => void,
): AsyncGenerator<Seed> {
  const listUsualUrls = (name: string) => [
    ...new Set([name, `/${name}`].map((path) => new URL(path, directory).href)),
  ];
  const declaredUrls = (await (await context.client.get()).listSitemaps(directory.origin)).flatMap(
    (url) => toPageUrl(url, directory.origin) ?? [],
  );
  const guessedUrls = listUsualUrls('sitemap.xml').filter((url) => !declaredUrls.includes(url));
  for (const listUrl of [...declaredUrls, ...guessedUrls]) {
    const enumerator = createEnumerator({ ...options, inputs: [listUrl], as: 'sitemap' }, context);
    for await (const unit of enumerator.enumerateUnits()) {
      const url = 'fetchTask' in unit && toPageUrl(unit.fetchTask.url);
      if (url) yield { url, listUrl };
      for (const task of 'tasks' in unit ? unit.tasks : []) {
        const isGuess = guessedUrls.includes(task.source);
        if (task.kind === 'failure' && !isGuess) log(`warning: ${task.failure.message}`);
      }
    }
  }
  for (const listUrl of listUsualUrls('llms.txt'))
    for (const url of await readLlmsTxt(listUrl, context)) yield { url, listUrl };
}

async function readLlmsTxt(listUrl: string, { client, history }: RunContext): Promise<string[]> {
  const response = await client.fetchPage(listUrl).catch((error) => {
    if (!(error instanceof NetworkError) || error.code === 'aborted') throw error;
  });
  // Some sites answer every path with a page.
  const text = response ? decodeTextBytes(response.bytes, response.charset).replace(/^\s*<.*/s, '') : '';
  const urls = [...text.matchAll(MARKDOWN_LINK)].flatMap(([, href]) => toPageUrl(href, response?.url) ?? []);
  history.record(listUrl, { hasEntries: urls.length > 0, hasFailed: !response });
  return urls;
}

/** `llms.txt` often lists `page.md` or `page.html.md`. Returns the URLs that the page itself may have. */
export function listHtmlVersions(url: string): string[] {
  if (!url.endsWith('.md')) return [];
  const stem = url.slice(0, -'.md'.length);
  return [stem, `${stem}/`, `${stem}.html`, stem.replace(/index(?:\.html)?$/, '')];
}
