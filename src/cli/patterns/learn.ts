import { createOptionError, UnhuskError } from '../../core/errors.js';
import { decodePageSource } from '../../core/extract/input.js';
import type { PageSource } from '../../core/learn/index.js';
import { learnPattern } from '../../core/learn/index.js';
import { MEDIA_TYPES } from '../../core/media-types.js';
import { detectType } from '../../formats/documents/detect.js';
import { fetchPage } from '../../pipeline/fetch.js';
import type { Source } from '../../pipeline/read.js';
import type { HttpClient } from '../../runtime/net/client.js';
import { isWebUrl } from '../../runtime/net/options.js';
import { readInput } from '../input.js';
import type { NetworkFlags } from '../network.js';
import { toNetworkOptions } from '../network.js';
import type { PatternFlags } from './flags.js';
import { loadPatternsFromFlags } from './flags.js';

interface LearnFlags extends NetworkFlags, PatternFlags {
  url?: string[];
  charset?: string;
  keep?: string[];
  drop?: string[];
  title?: string;
  author?: string;
  date?: string;
}

/** Prints the pattern on standard output, and its file name and any warnings on standard error. */
export async function printLearnedPattern(inputs: readonly string[], flags: LearnFlags): Promise<void> {
  const { keep, drop, title, author, date } = flags;
  const pages = await readPages(inputs, flags);
  const { pattern, fileName, warnings } = learnPattern(pages, { keep, drop, title, author, date });
  process.stdout.write(pattern);
  for (const warning of warnings) console.error(`unhusk: ${warning}`);
  console.error(
    fileName
      ? `unhusk: save this as patterns/${fileName}, and pass --patterns patterns`
      : 'unhusk: the pages have no URL; save this as patterns/HOST.txt, and pass --patterns patterns and --url',
  );
}

async function readPages(inputs: readonly string[], flags: LearnFlags): Promise<PageSource[]> {
  const { url: urls = [], charset, maxBytes } = flags;
  const files = inputs.filter((input) => !isWebUrl(input));
  if (urls.length > Math.min(1, files.length) && urls.length !== files.length)
    throw createOptionError(
      `Give --url once, or once for each file, not ${urls.length} times for ${files.length}`,
    );
  const pages: PageSource[] = [];
  let client: HttpClient | undefined;
  try {
    for (const name of inputs) {
      if (isWebUrl(name)) {
        client ??= new (await import('../../runtime/net/client.js')).HttpClient({
          ...toNetworkOptions(flags, inputs),
          keepCookies: true,
        });
        const response = await fetchPage(name, client, { patterns: loadPatternsFromFlags(flags) });
        pages.push(await decodePage({ ...response, name }));
      } else {
        const url = urls[files.indexOf(name)] ?? urls[0];
        pages.push(await decodePage({ bytes: await readInput(name, maxBytes), name, url, charset }));
      }
    }
  } finally {
    client?.close();
  }
  return pages;
}

async function decodePage({
  bytes,
  name,
  url,
  mimeType,
  charset,
}: Source & { url?: string }): Promise<PageSource> {
  const type = detectType(bytes, { name, mimeType, charset });
  if (type === MEDIA_TYPES.html) return { html: decodePageSource(bytes, { charset }), url, name };
  const saved =
    type === MEDIA_TYPES.mhtml &&
    (await (await import('../../pipeline/document.js')).readSavedPage(bytes, name));
  if (saved) return { html: saved.html, url: saved.url ?? url, name };
  throw new UnhuskError('not_a_page', `Cannot learn from ${name}: it is ${type}, not a web page`);
}
