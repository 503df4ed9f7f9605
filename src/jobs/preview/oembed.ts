import { decodeXML } from 'entities/decode';
import { decodeTextBytes } from '../../core/html/decode.js';
import { parseHtml } from '../../core/html/parse.js';
import { findElement } from '../../core/html/walk.js';
import { cleanDeclaredText } from '../../core/metadata/text.js';
import { NetworkError } from '../../runtime/net/errors.js';
import type { PreviewFields, PreviewImage, PreviewMedia } from './card.js';
import { createMedia, setCardField } from './card.js';
import { PREVIEW_DEFAULTS } from './card-options.js';
import type { Draft } from './draft.js';
import type { ImageCandidate } from './images/candidate.js';
import { hasEligibleSize } from './images/candidate.js';
import { getImageSourceRank } from './images/declared.js';
import { parseJsonObject } from './json.js';
import { isEmbeddable } from './media.js';
import type { PreviewSession } from './session.js';
import { formatAuthors, getSourceRank } from './sources.js';
import { MAX_LINE_LENGTH, truncateText } from './text.js';
import { resolveHttpUrl } from './urls.js';

const SOURCE = 'oEmbed';
const PLAIN_FIELDS = ['title', 'siteName', 'author', 'type', 'embed'] as const;

export type OembedFields = Partial<PreviewFields>;
/** Returns a property of an oEmbed response as a string. */
type OembedReader = (name: string) => string | undefined;

function listImprovableFields(session: PreviewSession, { card }: Draft) {
  return PLAIN_FIELDS.filter(
    (field) =>
      session.isRequested(field) && getSourceRank(field, SOURCE) < getSourceRank(field, card.sources[field]),
  );
}

/** Requests the page's oEmbed endpoint, if it outranks the current source of a requested field. */
export async function fetchOembed(session: PreviewSession, draft: Draft): Promise<OembedFields> {
  const {
    oembed,
    maxWidth = PREVIEW_DEFAULTS.maxWidth,
    maxHeight = PREVIEW_DEFAULTS.maxHeight,
  } = session.options;
  const needsImage =
    session.isRequested('image') && getImageSourceRank(SOURCE) < getImageSourceRank(draft.images[0]?.source);
  if (oembed === false || !draft.oembed || (!needsImage && listImprovableFields(session, draft).length === 0))
    return {};
  const url = new URL(draft.oembed);
  url.searchParams.set('maxwidth', String(maxWidth));
  url.searchParams.set('maxheight', String(maxHeight));
  const response = await session.fetchSubresource(url.href);
  if (response instanceof NetworkError) return {};
  const readProperty = parseOembed(decodeTextBytes(response.bytes, response.charset));
  const readLine = (name: string) =>
    truncateText(cleanDeclaredText(readProperty(name) ?? ''), MAX_LINE_LENGTH);
  return {
    title: readLine('title'),
    siteName: readLine('provider_name'),
    author: formatAuthors([readLine('author_name')]),
    type: /^(?:photo|video|link|rich)$/.exec(readLine('type'))?.[0],
    embed: readEmbedFrame(readProperty),
    image: readOembedImage(readProperty, response.url),
  };
}

export function fillFromOembed(session: PreviewSession, draft: Draft, oembed: OembedFields): void {
  for (const field of listImprovableFields(session, draft))
    if (oembed[field]) setCardField(draft.card, field, oembed[field], SOURCE);
}

/** Returns the candidates with the oEmbed image inserted at its rank. */
export function withThumbnail(
  images: readonly ImageCandidate[],
  { image }: OembedFields,
): readonly ImageCandidate[] {
  const thumbnail = image && { image, source: SOURCE };
  if (!thumbnail || !hasEligibleSize(thumbnail)) return images;
  const higherRanked = images.filter(({ source }) => getImageSourceRank(source) < getImageSourceRank(SOURCE));
  return images.toSpliced(higherRanked.length, 0, thumbnail);
}

function parseOembed(text: string): OembedReader {
  if (text.trimStart().startsWith('<')) return parseXmlOembed(text);
  const properties = parseJsonObject(text);
  return (name) =>
    /^(?:string|number)$/.test(typeof properties[name]) ? String(properties[name]) : undefined;
}

/** An XML response is a flat list of text-only elements. */
function parseXmlOembed(text: string): OembedReader {
  if (!text.includes('<oembed')) return () => undefined;
  return (name) => {
    const start = text.indexOf(`<${name}>`);
    const end = text.indexOf(`</${name}>`, start);
    if (start < 0 || end < 0) return undefined;
    const value = text.slice(start + name.length + 2, end).trim();
    return value.startsWith('<![CDATA[') ? value.slice('<![CDATA['.length, -']]>'.length) : decodeXML(value);
  };
}

/** The markup is untrusted, so only the URL and dimensions of its iframe are used. */
function readEmbedFrame(readProperty: OembedReader): PreviewMedia | undefined {
  const frame = findElement(parseHtml(readProperty('html') ?? ''), ({ tag }) => tag === 'iframe');
  const url = resolveHttpUrl(frame?.attribute('src'));
  if (!isEmbeddable(url)) return undefined;
  const [width, height] = ['width', 'height'].map(
    (dimension) => Number(frame?.attribute(dimension)) || readProperty(dimension),
  );
  return createMedia(url, width, height, 'text/html');
}

function readOembedImage(readProperty: OembedReader, base: string): PreviewImage | undefined {
  const prefix = readProperty('type') === 'photo' && readProperty('url') ? '' : 'thumbnail_';
  const url = resolveHttpUrl(readProperty(`${prefix}url`), base);
  return url
    ? { ...createMedia(url, readProperty(`${prefix}width`), readProperty(`${prefix}height`)), alt: null }
    : undefined;
}
