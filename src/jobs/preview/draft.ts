import { decodePageSource } from '../../core/extract/input.js';
import type { PatternsOption } from '../../core/patterns/patterns.js';
import { findRefreshTarget } from '../../pipeline/refresh.js';
import type { Preview, PreviewFieldValues } from './card.js';
import { createEmptyCard, PREVIEW_FIELDS, setCardField } from './card.js';
import type { PreviewHtmlOptions } from './card-options.js';
import { PREVIEW_DEFAULTS } from './card-options.js';
import { clearUnrequestedFields, createFallbackCard } from './fallback-card.js';
import type { IconCandidate } from './icons.js';
import { findDeclaredIcons } from './icons.js';
import type { ImageCandidate } from './images/candidate.js';
import { findDeclaredImages } from './images/declared.js';
import { searchImages } from './images/search.js';
import { findOembedUrl } from './oembed-discovery.js';
import { LinkedPage } from './page.js';
import type { FieldSources, SingleValueField } from './sources.js';
import { FIELD_SOURCES } from './sources.js';
import { getCardStatus } from './status.js';
import { MAX_LINE_LENGTH, truncateText } from './text.js';

export interface DraftOptions extends Omit<PreviewHtmlOptions, 'url' | 'patterns'> {
  url?: string;
  /** The `Content-Language` header. */
  language?: string;
  /** The `Link` header. */
  linkHeader?: string;
  /** Whether the link redirected to this page from a different one. */
  redirected?: boolean;
  /** Lists every image candidate. By default, the search is skipped if the page declares an image. */
  allImages?: boolean;
}

/**
 * Plain data that can be sent to a worker thread. `bytes` may be reused, so copy it instead of transferring
 * it.
 */
export interface DraftRequest extends DraftOptions {
  bytes: Uint8Array;
  kind: 'html' | 'pdf' | 'office';
}

/** The part of a preview that needs no network access, as plain data. */
export interface Draft {
  /** Its `image` and `icon` are not set yet. */
  card: Preview;
  /** In order of preference. */
  images: ImageCandidate[];
  icons: IconCandidate[];
  manifest?: string;
  oembed?: string;
  /** The target of an immediate meta refresh. */
  refresh?: string;
  /** The page count of a PDF. */
  pages?: number;
}

/** Performs the CPU-bound part of a preview. */
export async function draftPreview(
  { bytes, kind, ...options }: DraftRequest,
  patterns?: PatternsOption,
): Promise<Draft> {
  if (kind === 'html') return draftHtmlPreview(bytes, options, patterns);
  const readPreview =
    kind === 'pdf'
      ? (await import('./pdf.js')).readPdfPreview
      : (await import('./office.js')).readOfficePreview;
  const { descriptionLength = PREVIEW_DEFAULTS.descriptionLength } = options;
  return { ...(await readPreview(bytes, descriptionLength)), images: [], icons: [] };
}

export function draftHtmlPreview(
  html: string | Uint8Array | ArrayBuffer,
  options: DraftOptions,
  patterns?: PatternsOption,
): Draft {
  const { url, fields = PREVIEW_FIELDS, descriptionLength = PREVIEW_DEFAULTS.descriptionLength } = options;
  const page = new LinkedPage(decodePageSource(html, options), { url, language: options.language, patterns });
  const draft: Draft = {
    card: createEmptyCard(url),
    images: [],
    icons: [],
    oembed: findOembedUrl(page, options.linkHeader),
    refresh: findRefreshTarget(page),
  };
  const status = getCardStatus(page, options.redirected);
  if (status !== 'ok')
    return {
      ...draft,
      card: { ...clearUnrequestedFields(createFallbackCard(url), options), status },
    };
  for (const field of fields) {
    if (field === 'image') draft.images = findImageCandidates(page, options.allImages);
    else if (field === 'icon') {
      draft.icons = findDeclaredIcons(page);
      draft.manifest = page.resolveUrl(page.markup.getLinkHref('manifest'));
    } else readField(draft.card, field, page, field === 'description' ? descriptionLength : MAX_LINE_LENGTH);
  }
  return draft;
}

const URL_FIELDS: readonly SingleValueField[] = ['url', 'logo', 'feed'];

function readField(card: Preview, field: SingleValueField, page: LinkedPage, maxLength: number): void {
  const sources: FieldSources<PreviewFieldValues[SingleValueField]> = FIELD_SOURCES[field];
  for (const source in sources) {
    const rawValue = sources[source](page);
    const value =
      typeof rawValue === 'string' && !URL_FIELDS.includes(field)
        ? truncateText(rawValue, maxLength)
        : rawValue;
    if (!value) continue;
    setCardField(card, field, value, source);
    return;
  }
}

function findImageCandidates(page: LinkedPage, includeAll = false): ImageCandidate[] {
  if (includeAll) return [...findDeclaredImages(page), ...searchImages(page)];
  const [declared] = findDeclaredImages(page);
  return declared ? [declared] : searchImages(page);
}
