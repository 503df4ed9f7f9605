import type { LayoutMedia } from '../../core/content/layout.js';
import type { Element } from '../../core/html/tree.js';
import { findElement } from '../../core/html/walk.js';
import type { SchemaEntity } from '../../core/metadata/entity.js';
import { Hint, HintIndex } from '../../core/metadata/hints.js';
import { getMetaContent } from '../../core/metadata/markup.js';
import type { PreviewImage, PreviewMedia } from './card.js';
import { createMedia } from './card.js';
import type { LinkedPage } from './page.js';

type StreamKind = 'video' | 'audio';

/**
 * Returns each `og:image`, `og:video` or `og:audio` with the structured properties, such as `:width`, that
 * follow it.
 */
export function readOpenGraphMedia(page: LinkedPage, kind: StreamKind | 'image'): PreviewImage[] {
  const prefix = `og:${kind}`;
  const groups: Map<string, string>[] = [];
  for (const { name, element } of page.markup.metaTags) {
    if (!name.startsWith(prefix)) continue;
    const [property, value] = [name.slice(prefix.length), getMetaContent(element)];
    const last = groups.at(-1);
    const isUrlProperty = property === '' || property === ':url' || property === ':secure_url';
    if (!last || (isUrlProperty && startsNewGroup(last, property, value)))
      groups.push(new Map([[property, value]]));
    else if (!last.get(property)) last.set(property, value);
  }
  return groups.flatMap((group) => {
    const url = [':secure_url', ':url', ''].map((name) => page.resolveUrl(group.get(name))).find(Boolean);
    if (!url) return [];
    const media = createMedia(url, group.get(':width'), group.get(':height'), group.get(':type'));
    return { ...media, alt: group.get(':alt') || null };
  });
}

function startsNewGroup(group: ReadonlyMap<string, string>, property: string, value: string): boolean {
  if (group.has(property)) return group.get(property) !== value;
  return property === '' && group.has(':url') && group.get(':url') !== value;
}

const isPlayer = ({ type }: PreviewMedia) => type === 'text/html';
const withoutAlt = ({ alt, ...media }: PreviewImage): PreviewMedia => media;

export function findOpenGraphStream(page: LinkedPage, kind: StreamKind): PreviewMedia | undefined {
  const streams = readOpenGraphMedia(page, kind).map(withoutAlt);
  return streams.find((media) => !isPlayer(media) && media.type !== 'application/x-shockwave-flash');
}

export function findOpenGraphPlayer(page: LinkedPage): PreviewMedia | undefined {
  return readOpenGraphMedia(page, 'video')
    .map(withoutAlt)
    .find((media) => isPlayer(media) && isEmbeddable(media.url));
}

export const isEmbeddable = (url: string | undefined): url is string => url?.startsWith('https:') === true;

export function findTwitterPlayer(page: LinkedPage): PreviewMedia | undefined {
  const url = page.resolveUrl(page.markup.getMeta('twitter:player'));
  return isEmbeddable(url) ? withPlayerSize(page, url, 'text/html') : undefined;
}

export function findTwitterStream(page: LinkedPage, kind: StreamKind): PreviewMedia | undefined {
  const url = page.resolveUrl(page.markup.getMeta('twitter:player:stream'));
  const type = page.markup.getMeta('twitter:player:stream:content_type');
  const isAudio = type
    ? /^audio/i.test(type)
    : /\.(?:mp3|m4a|aac|oga|opus|wav|flac)(?:$|\?)/i.test(url ?? '');
  return url && isAudio === (kind === 'audio') ? withPlayerSize(page, url, type) : undefined;
}

function withPlayerSize({ markup }: LinkedPage, url: string, type: string | undefined): PreviewMedia {
  return createMedia(
    url,
    markup.getMeta('twitter:player:width'),
    markup.getMeta('twitter:player:height'),
    type,
  );
}

export function findSchemaStream(page: LinkedPage, kind: StreamKind): PreviewMedia | undefined {
  const getMediaEntities = (entity: SchemaEntity) =>
    [kind, 'associatedMedia'].flatMap((name) => entity.getEntities(name));
  for (const entity of page.markup.mainEntities.flatMap(getMediaEntities).concat(page.markup.entities)) {
    const matchesKind =
      entity.types.includes(`${kind}object`) || entity.getText('encodingFormat')?.startsWith(kind);
    const url = matchesKind && page.resolveUrl(entity.getText('contentUrl'));
    if (url)
      return createMedia(
        url,
        entity.getText('width'),
        entity.getText('height'),
        entity.getText('encodingFormat'),
      );
  }
  return undefined;
}

const NON_CONTENT_HINTS = Hint.aside | Hint.menu | Hint.footer | Hint.comment | Hint.dialog;

/** Returns the `<video>` or `<audio>` elements that are neither hidden nor in a boilerplate region. */
export function findPlayerElements({ layout }: LinkedPage, kind: StreamKind): LayoutMedia[] {
  const hints = new HintIndex(layout);
  return layout.media
    .filter(({ element, box }) => element.tag === kind && !box.hiddenBy)
    .filter(({ box }) => !box.parent || !(hints.getBoxHints(box) & NON_CONTENT_HINTS));
}

export function findElementStream(page: LinkedPage, kind: StreamKind): PreviewMedia | undefined {
  const getSourceUrl = (element: Element | undefined) => page.resolveUrl(element?.attribute('src'));
  for (const { element: player } of findPlayerElements(page, kind)) {
    const source = getSourceUrl(player)
      ? player
      : findElement(player, (element) => element.tag === 'source' && !!getSourceUrl(element));
    const url = getSourceUrl(source);
    if (url)
      return createMedia(
        url,
        player.attribute('width'),
        player.attribute('height'),
        source?.attribute('type'),
      );
  }
  return undefined;
}
