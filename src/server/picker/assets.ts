import { UnhuskError } from '../../core/errors.js';
import { decodeTextBytes } from '../../core/html/decode.js';
import type { HttpClient } from '../../runtime/net/client.js';
import { Semaphore } from '../../runtime/semaphore.js';
import type { Asset, Assets, BuiltView } from './view.js';
import type { PageView } from './view-types.js';

export interface ViewWithAssets {
  view: PageView;
  loadedCount: number;
  /** The files that failed, were refused or exceeded a limit. */
  failedCount: number;
}

const MAX_REQUESTS = 150;
const MAX_CONCURRENT_REQUESTS = 6;
const MAX_ASSET_BYTES = 3_000_000;
const MAX_TOTAL_BYTES = 15_000_000;
const TIMEOUT_MS = 20_000;
/** The page's stylesheets, and two levels of imports. */
const MAX_STYLESHEET_DEPTH = 3;

const IMAGE_TYPE = /^image\/[\w.+-]+$/;

interface AssetLoaderOptions {
  client: HttpClient;
  /** The operator's limit on one download. */
  maxBytes: number;
  pageUrl: string;
  signal: AbortSignal;
  /** Runs `buildView` on the page, in a worker thread. */
  buildView(assets: Assets): Promise<BuiltView>;
}

/** Fetches a page's stylesheets and then its images, and returns its view with them inlined. */
export async function loadAssets(options: AssetLoaderOptions): Promise<ViewWithAssets> {
  const { client, maxBytes, pageUrl, buildView } = options;
  const signal = AbortSignal.any([options.signal, AbortSignal.timeout(TIMEOUT_MS)]);
  const semaphore = new Semaphore(MAX_CONCURRENT_REQUESTS);
  const assets: Assets = new Map();
  let totalBytes = 0;

  async function fetchAsset(url: string, isStylesheet: boolean): Promise<Asset | undefined> {
    if (totalBytes >= MAX_TOTAL_BYTES || signal.aborted) return undefined;
    const { origin } = new URL(pageUrl);
    const {
      bytes,
      mimeType = '',
      ...response
    } = await client.fetch(url, {
      signal,
      maxBytes: Math.min(maxBytes, MAX_ASSET_BYTES),
      retries: 0,
      throttled: false,
      // A page must not be able to cause an authenticated request to another site.
      anonymous: new URL(url).origin !== origin,
      headers: { accept: isStylesheet ? 'text/css' : 'image/webp,image/*', referer: `${origin}/` },
    });
    totalBytes += bytes.length;
    if (totalBytes > MAX_TOTAL_BYTES) return undefined;
    if (isStylesheet && mimeType === 'text/css')
      return { url: response.url, css: decodeTextBytes(bytes, response.charset) };
    if (isStylesheet || !IMAGE_TYPE.test(mimeType)) return undefined;
    return { dataUrl: `data:${mimeType};base64,${bytes.toBase64()}` };
  }

  async function fetchAssets(urls: string[], isStylesheet: boolean): Promise<void> {
    const storeAsset = async (url: string) => {
      try {
        assets.set(url, await fetchAsset(url, isStylesheet));
      } catch (error) {
        if (!(error instanceof UnhuskError)) throw error;
        assets.set(url, undefined);
      }
    };
    const allowedUrls = urls.slice(0, MAX_REQUESTS - assets.size);
    await Promise.all(allowedUrls.map((url) => semaphore.run(() => storeAsset(url))));
  }

  let built = await buildView(assets);
  for (let depth = 0; depth < MAX_STYLESHEET_DEPTH && built.missingStylesheets.length > 0; depth++) {
    await fetchAssets(built.missingStylesheets, true);
    built = await buildView(assets);
  }
  await fetchAssets(built.missingImages, false);
  const { view, missingStylesheets, missingImages, omittedImageCount } = await buildView(assets);
  const loadedCount = [...assets.values()].filter(Boolean).length;
  const skippedCount = missingStylesheets.length + missingImages.length + omittedImageCount;
  return { view, loadedCount, failedCount: assets.size - loadedCount + skippedCount };
}
