import type { Page } from '../../core/extract/page.js';
import type { PatternsOption } from '../../core/patterns/patterns.js';
import type { Block } from '../../core/render/content.js';
import { renderContent } from '../../core/render/render.js';
import type { Failure } from '../../formats/feeds/feed.js';
import { extractArticle } from '../../pipeline/article.js';
import { toPageRequest } from '../../pipeline/fetch.js';
import type { ReadRequest, Source } from '../../pipeline/read.js';
import { withSiteconfig } from '../../pipeline/tasks.js';
import type { HttpClient } from '../../runtime/net/client.js';
import { bufferResponse } from '../../runtime/net/response.js';
import { getValidators, type Validators } from '../../runtime/net/validators.js';
import { isPrivateResponse } from '../../runtime/storage/cache.js';
import type { ItemPageOptions, SocialTags } from './page-options.js';
import { SOCIAL_TAGS } from './page-options.js';
import type { FeedTasks } from './tasks.js';

/** The resource fetched from an item's link. */
export interface FetchedArticle {
  /** The final URL after redirects. */
  url: string;
  mimeType?: string;
  validators: Validators;
  /** Whether a response forbade storing it. */
  isPrivate?: boolean;
  social?: SocialTags;
  /** `content` is HTML. */
  page: Pick<Page, 'content' | 'status'> & Partial<Page>;
}

export type ArticleResult =
  | { article: FetchedArticle }
  /** `failedUrl` may be the target of a redirect. With `isPending`, the article missed the deadline and is still being fetched. */
  | { failure: Failure; failedUrl?: string; isPending?: true };

export interface ArticleDependencies {
  client: HttpClient;
  tasks: FeedTasks;
  patterns: PatternsOption | undefined;
  signal?: AbortSignal;
}

/** Fetches and extracts an article. Returns `cached` unchanged if the server responds with 304. */
export async function fetchArticle(
  link: string,
  options: ItemPageOptions,
  dependencies: ArticleDependencies,
  cached?: FetchedArticle,
): Promise<FetchedArticle> {
  const { client, tasks, signal } = dependencies;
  const patterns = withSiteconfig(dependencies.patterns, options);
  const response = await client.stream(
    link,
    toPageRequest({
      signal,
      patterns,
      ifChanged: cached?.page.partial ? undefined : cached?.validators,
    }),
  );
  const { url, mimeType, charset, status } = response;
  const responseFields = {
    url,
    mimeType,
    validators: getValidators(response),
    isPrivate: isPrivateResponse(response),
  };
  const media = createMediaPage(url, mimeType, options);
  const bodylessArticle =
    cached && status === 304
      ? { ...cached, isPrivate: cached.isPrivate || responseFields.isPrivate }
      : media && { ...responseFields, page: media };
  if (bodylessArticle) {
    response.close();
    return bodylessArticle;
  }

  const { bytes } = await bufferResponse(response);
  const htmlOptions = { ...options, format: 'html' as const };
  let social: SocialTags = {};
  const metaTagNames = options.social ? SOCIAL_TAGS : undefined;
  const read = async (source: Source, request: ReadRequest) => {
    // The validators of the first page cover neither later pages nor one that replaces it.
    if (source.url !== url) responseFields.validators = {};
    const pageRead = await tasks.readPage(
      {
        source,
        request: { ...request, metaTagNames },
        options: htmlOptions,
      },
      signal,
    );
    social = { ...pageRead.metaTags, ...social };
    return pageRead;
  };
  const page = await extractArticle({ bytes, url, mimeType, charset, headers: response.headers }, client, {
    ...htmlOptions,
    patterns,
    signal,
    read,
    onResponse: (laterResponse) => {
      responseFields.isPrivate ||= isPrivateResponse(laterResponse);
    },
  });
  return { ...responseFields, page, social };
}

const MEDIA_LABELS = new Map(Object.entries({ image: 'Image', audio: 'Audio', video: 'Video' }));

/** Images, audio and video have no text to extract, so they are linked and never downloaded. */
function createMediaPage(
  url: string,
  mimeType = '',
  { linkPdfs }: ItemPageOptions,
): FetchedArticle['page'] | undefined {
  const title = linkPdfs && mimeType === 'application/pdf' ? 'PDF' : MEDIA_LABELS.get(mimeType.split('/')[0]);
  if (!title) return undefined;
  const label = title === 'Image' ? { type: 'image' as const, url, alt: title } : `Download ${title}`;
  const link: Block = { type: 'paragraph', content: [{ type: 'link', url, content: [label] }] };
  return { title, status: 'ok', content: renderContent({ blocks: [link], footnotes: [] }, 'html') };
}

/**
 * Treats any status but `ok` as a failure, because a paywall or an error page is no better than the feed's
 * summary.
 */
export function toArticleResult(article: FetchedArticle): ArticleResult {
  const { status } = article.page;
  if (status === 'ok') return { article };
  return { failure: { code: status, message: `${article.url} has no usable text: its status is ${status}` } };
}
