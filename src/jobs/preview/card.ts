import type { SubstituteStatus } from '../../core/extract/status/result.js';

/** An image, video, audio stream or player frame. Properties that the page does not declare are `null`. */
export interface PreviewMedia {
  url: string;
  width: number | null;
  height: number | null;
  /** The MIME type. */
  type: string | null;
}

export interface PreviewImage extends PreviewMedia {
  alt: string | null;
}

export interface PreviewFieldValues {
  title: string;
  description: string;
  image: PreviewImage;
  siteName: string;
  /** The canonical URL that the page declares, if it is on the same site. */
  url: string;
  icon: string;
  logo: string;
  author: string;
  published: string;
  modified: string;
  lang: string;
  /** The MIME type of a file. For a page, its Open Graph, schema.org or oEmbed type. */
  type: string;
  video: PreviewMedia;
  audio: PreviewMedia;
  /** The `https:` URL of a player, to be shown in a sandboxed frame. */
  embed: PreviewMedia;
  feed: string;
  themeColor: string;
  /** The layout that `twitter:card` specifies. */
  card: string;
}

export type PreviewField = keyof PreviewFieldValues;
export type PreviewFields = { [Field in PreviewField]: PreviewFieldValues[Field] | null };

/** The file that a direct link points to. */
export interface PreviewFile {
  kind: 'image' | 'pdf' | 'video' | 'audio' | 'text' | 'other';
  name: string | null;
  /** The MIME type. */
  type: string;
  /** In bytes. */
  size: number | null;
  pages: number | null;
}

/** A link's card, as plain, JSON-safe data. A field that is unknown or was not requested is `null`. */
export interface Preview extends PreviewFields {
  /** Unless it is `ok`, the card contains only what can be derived from the URL. */
  status: 'ok' | SubstituteStatus;
  /** The final URL after redirects. */
  finalUrl: string | null;
  file: PreviewFile | null;
  /** The code of the error that left the card incomplete, such as `timeout` or `too_large`. */
  cutShort: string | null;
  /** The source of each non-null field. */
  sources: Partial<Record<PreviewField, string>>;
}

const EMPTY_FIELDS: PreviewFields = {
  title: null,
  description: null,
  image: null,
  siteName: null,
  url: null,
  icon: null,
  logo: null,
  author: null,
  published: null,
  modified: null,
  lang: null,
  type: null,
  video: null,
  audio: null,
  embed: null,
  feed: null,
  themeColor: null,
  card: null,
};

export const PREVIEW_FIELDS = Object.keys(EMPTY_FIELDS) as readonly PreviewField[];

export function createEmptyCard(finalUrl: string | undefined): Preview {
  return {
    ...EMPTY_FIELDS,
    status: 'ok',
    finalUrl: finalUrl ?? null,
    file: null,
    cutShort: null,
    sources: {},
  };
}

/** Sets a field and its source. An undefined or empty `value` clears both. */
export function setCardField<Field extends PreviewField>(
  card: Preview,
  field: Field,
  value: PreviewFields[Field] | undefined,
  source = '',
): void {
  (card as PreviewFields)[field] = value || null;
  if (value) card.sources[field] = source;
  else delete card.sources[field];
}

/** Creates media from the unvalidated values that a page or an oEmbed provider declares. */
export function createMedia(url: string, width?: unknown, height?: unknown, type?: string): PreviewMedia {
  const mimeType = type?.split(';')[0].trim().toLowerCase();
  return {
    url,
    width: parsePixels(width),
    height: parsePixels(height),
    type: mimeType?.includes('/') ? mimeType : null,
  };
}

function parsePixels(value: unknown): number | null {
  const count = Math.round(Number(typeof value === 'string' ? value.replace(/px$/, '') : value));
  return count > 0 && Number.isFinite(count) ? count : null;
}
