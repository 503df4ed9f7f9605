import { extract } from '../../src/core/extract/extract.js';
import { parseHtml } from '../../src/core/html/parse.js';
import { getOuterHtml } from '../../src/core/html/serialize.js';
import type { Element } from '../../src/core/html/tree.js';
import { getBaseUrl, resolveUrl } from '../../src/core/html/urls.js';
import { findElements } from '../../src/core/html/walk.js';
import { readMarkup } from '../../src/core/metadata/markup.js';
import { selectUnprobedImage } from '../../src/jobs/preview/images/candidate.js';
import { searchImages } from '../../src/jobs/preview/images/search.js';
import { LinkedPage } from '../../src/jobs/preview/page.js';
import { previewHtml } from '../../src/jobs/preview/preview.js';
import type { LabelledPage } from '../../training/corpus.js';

/** A page that displays its `og:image`, with the declaration removed. */
interface ImageCase {
  html: string;
  url: string;
  fold: number;
  isCorrect(selectedUrl: string): boolean;
}

/** The rules were tuned on the folds below this one. */
const FIRST_UNSEEN_FOLD = 3;
/**
 * A shorter path without an extension, such as `/_next/image`, is an image service whose query identifies the
 * image.
 */
const MIN_IMAGE_PATH_LENGTH = 24;

const isSocialMetadata = (element: Element) =>
  element.tag === 'script'
    ? /ld\+json/i.test(element.attribute('type') ?? '')
    : element.tag === 'meta' &&
      ['property', 'name'].some((name) => /^\s*(?:og|twitter):/i.test(element.attribute(name) ?? ''));

/**
 * Joins the attribute values of an `<img>` and of the other sources in its `<picture>`, which include the URL
 * of each size.
 */
function joinAttributeValues(image: Element): string {
  const sources = image.parent?.tag === 'picture' ? findElements(image.parent, () => true) : [image];
  return sources.flatMap((source) => [...source.attributes.values()]).join(' ');
}

/** Returns the path of `url` without the size and format suffixes that content management systems add. */
function normalizeImagePath(url: string): string {
  const { pathname, search } = new URL(url);
  if (search && !/\.(?:jpe?g|png|webp|avif|gif)/i.test(pathname) && pathname.length < MIN_IMAGE_PATH_LENGTH)
    return pathname + search;
  return pathname.replace(/(?:-\d+x\d+|-scaled|@\dx)*(?:\.(?:jpe?g|png|webp|avif|gif))+$/i, '');
}

function createImageCase({ url, fold, readHtml }: LabelledPage): ImageCase | undefined {
  const document = parseHtml(readHtml());
  const base = getBaseUrl(document, url || undefined);
  const rawUrl = readMarkup(document).getMeta('og:image');
  const declaredUrl = rawUrl && resolveUrl(rawUrl, base);
  if (!url || !declaredUrl || !URL.canParse(declaredUrl)) return undefined;
  const path = normalizeImagePath(declaredUrl);
  const searchPath = path.includes('?') ? path : new URL(declaredUrl).pathname;
  const matchingImages = findElements(document.body, ({ tag }) => tag === 'img')
    .map(joinAttributeValues)
    .filter((text) => text.includes(searchPath));
  if (path === '/' || matchingImages.length === 0) return undefined;
  for (const element of findElements(document, isSocialMetadata)) element.remove();
  const isCorrect = (selectedUrl: string) =>
    normalizeImagePath(selectedUrl) === path ||
    matchingImages.some((text) => text.includes(selectedUrl.replace(/^https?:\/\/[^/]+\//, '')));
  return { html: getOuterHtml(document.html), url, fold, isCorrect };
}

const STRATEGIES: Record<string, (html: string, url: string) => string | undefined> = {
  'the search alone': (html, url) =>
    selectUnprobedImage(searchImages(new LinkedPage(html, { url })))?.image.url,
  previewHtml: (html, url) => previewHtml(html, { url, fields: ['image'] }).image?.url,
  'first image in the article': (html, url) =>
    findElements(
      parseHtml(extract(html, { url, format: 'html' }).content),
      ({ tag }) => tag === 'img',
    )[0]?.attribute('src'),
};

/** Prints how often the publisher's `og:image` is found after its declaration is removed. */
export function printImageSearch(pages: readonly LabelledPage[]): void {
  const counts = new Map<string, { pages: number; correct: number; wrong: number }>();
  for (const page of pages) {
    const testCase = createImageCase(page);
    if (!testCase) continue;
    for (const [name, selectImage] of Object.entries(STRATEGIES)) {
      const selectedUrl = selectImage(testCase.html, testCase.url);
      for (const subset of ['all', testCase.fold < FIRST_UNSEEN_FOLD ? 'tuned folds' : 'unseen folds']) {
        const count = counts.get(`${subset}: ${name}`) ?? { pages: 0, correct: 0, wrong: 0 };
        counts.set(`${subset}: ${name}`, count);
        count.pages++;
        if (selectedUrl) count[testCase.isCorrect(selectedUrl) ? 'correct' : 'wrong']++;
      }
    }
  }
  const rows = [...counts].sort().map(([name, { pages, correct, wrong }]) => {
    const toPercent = (count: number) => Number(((100 * count) / pages).toFixed(1));
    return [
      name,
      {
        pages,
        'correct %': toPercent(correct),
        'another %': toPercent(wrong),
        'none %': toPercent(pages - correct - wrong),
      },
    ];
  });
  console.table(Object.fromEntries(rows));
}
