// Both HTML inputs are the output of the sanitizer, so regular expressions suffice to read them. Parsing
// them would occupy a server's main thread at every poll.
import type { ContentOptions } from '../../core/extract/content-options.js';
import { toComparisonKey } from '../../core/metadata/text.js';
import type { Item } from '../../formats/feeds/feed.js';
import type { FetchedArticle } from './articles.js';

const TAG = /<[^<>]*>/g;
const IMAGE_TAG = /<img\b[^<>]*>/g;
const LINK_TAG = /<\/?a\b[^<>]*>/g;
const PARTIAL_NOTICE = '<p><em>This article continues on its site.</em></p>';

/** An article is many times as long as its summary. A footer or a teaser is not. */
const MIN_ARTICLE_TO_SUMMARY_RATIO = 4;
/** A summary of a few words is no evidence against the content that a site pattern selects. */
const MAX_BRIEF_SUMMARY_LENGTH = 40;
/** Long enough to be specific, and short enough that one edit affects few samples. */
const SAMPLE_LENGTH = 20;
const MAX_SAMPLES = 20;

/**
 * Returns the HTML for an item whose page was extracted: the page's content, the feed's own if that is longer,
 * or both if each has something that the other lacks.
 */
export function chooseItemContent(
  item: Item,
  { page }: FetchedArticle,
  { selector, strip = [], links, images }: ContentOptions = {},
): string {
  const pageHtml = page.content + (page.partial ? PARTIAL_NOTICE : '');
  // The feed's HTML would restore what the user chose to remove.
  if (selector || strip.length > 0) return pageHtml;
  let feedHtml = item.content ?? item.summary ?? '';
  if (links === false) feedHtml = feedHtml.replace(LINK_TAG, '');
  if (images === false) feedHtml = feedHtml.replace(IMAGE_TAG, '');

  const [feed, article] = [feedHtml, page.content].map(analyzeHtml);
  const isBriefSummary =
    !item.content && feed.text.length <= MAX_BRIEF_SUMMARY_LENGTH && feed.images.length === 0;
  if (isBriefSummary && page.method === 'pattern') return pageHtml;
  if (feed.text.length > article.text.length) {
    // The page of a media file is only a link to it, and has no `method`.
    return feedHtml + (page.method ? wrapImages(feed.images.length > 0 ? [] : article.images) : pageHtml);
  }

  const lostImages = findLostImages(feed, article);
  const isFullText =
    item.content || (page.method && article.text.length < MIN_ARTICLE_TO_SUMMARY_RATIO * feed.text.length);
  const isTextLost = !containsMostText(toComparisonKey(item.title ?? '') + article.text, feed.text);
  if (isTextLost && (isFullText || lostImages.length > 0)) return feedHtml + pageHtml;
  // If the page has as many images, the feed's is probably a thumbnail of one of them under another name.
  const hasThumbnailsOnly = feed.text !== '' && article.images.length >= feed.images.length;
  return (hasThumbnailsOnly ? '' : wrapImages(lostImages)) + pageHtml;
}

interface AnalyzedHtml {
  /** Without case, spacing and punctuation. */
  text: string;
  /** `<img>` tags. */
  images: string[];
}

function analyzeHtml(html: string): AnalyzedHtml {
  return { text: toComparisonKey(html.replace(TAG, '')), images: html.match(IMAGE_TAG) ?? [] };
}

function findLostImages(feed: AnalyzedHtml, article: AnalyzedHtml): string[] {
  const names = new Set(article.images.map(getImageName));
  return feed.images.filter((tag) => !names.has(getImageName(tag)));
}

/** Returns the file name without its extension and size suffix, which differ between renditions of an image. */
function getImageName(tag: string): string {
  const path = / src="([^"?#]*)/.exec(tag)?.[1] ?? '';
  return path.slice(path.lastIndexOf('/') + 1).replace(/(?:-\d{1,4}x\d{1,4}|[@_]\dx)?\.\w{3,4}$/, '');
}

function wrapImages(tags: string[]): string {
  return tags.map((tag) => `<p>${tag}</p>`).join('');
}

/** Compares evenly spaced substrings, which also works for scripts that have no spaces between words. */
function containsMostText(text: string, part: string): boolean {
  const sampleCount = Math.min(Math.ceil(part.length / SAMPLE_LENGTH), MAX_SAMPLES);
  const samples = Array.from({ length: sampleCount }, (_, index) => {
    const start = Math.floor((index * part.length) / sampleCount);
    return part.slice(start, start + SAMPLE_LENGTH);
  });
  return samples.filter((sample) => text.includes(sample)).length >= sampleCount / 2;
}
