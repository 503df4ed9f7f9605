import { parseDate } from '../../core/metadata/dates.js';
import type { SchemaEntity } from '../../core/metadata/entity.js';
import { normalizeLanguageTag } from '../../core/metadata/language.js';
import type { PageMarkup } from '../../core/metadata/markup.js';
import { getMetaContent } from '../../core/metadata/markup.js';
import { cleanAuthor, deduplicateNames } from '../../core/metadata/names.js';
import { cleanDeclaredText } from '../../core/metadata/text.js';
import { findDeclaredFeeds } from '../../formats/feeds/declared.js';
import { isSameSite } from '../../pipeline/urls.js';
import type { PreviewField, PreviewFieldValues } from './card.js';
import { extractExcerpt } from './excerpt.js';
import {
  findElementStream,
  findOpenGraphPlayer,
  findOpenGraphStream,
  findSchemaStream,
  findTwitterPlayer,
  findTwitterStream,
} from './media.js';
import type { LinkedPage } from './page.js';
import { getDisplayHost, getLastPathSegment } from './urls.js';

/** Images and icons instead have lists of candidates, which are narrowed down by probing. */
export type SingleValueField = Exclude<PreviewField, 'image' | 'icon'>;
export type FieldSources<Value> = Record<string, (page: LinkedPage) => Value | null | undefined>;

/** A placeholder that reserves the rank of oEmbed, which is requested later. */
const oEmbed = () => undefined;

/** Creates one source for each meta tag name. */
function createMetaSources(
  names: string[],
  read: (text: string, page: LinkedPage) => string | undefined,
): FieldSources<string> {
  const createSource = (name: string) => (page: LinkedPage) => {
    const text = page.markup.getMeta(name);
    return text && read(text, page);
  };
  return Object.fromEntries(names.map((name) => [name, createSource(name)]));
}

/** Returns the values of a meta name, excluding `itemprop` tags, which may describe any item on the page. */
function readPageMetas(markup: PageMarkup, metaName: string): string[] {
  return markup.metaTags
    .filter(
      ({ name, element }) =>
        name === metaName && (element.hasAttribute('name') || element.hasAttribute('property')),
    )
    .flatMap(({ element }) => getMetaContent(element) || []);
}

const keepVerbatim = (text: string) => text;
const toPlainText = (text: string | undefined) => text && cleanDeclaredText(text);
const toDate = (text: string | undefined, page: LinkedPage) => text && parseDate(text, page.markup.language);
const toLanguageTag = (text: string | undefined) => text && normalizeLanguageTag(text);

function resolveSameSiteUrl(href: string | undefined, page: LinkedPage): string | undefined {
  const url = page.resolveUrl(href);
  return url && (!page.url || isSameSite(url, page.url)) ? url : undefined;
}

function findPublisherLogo(entity: SchemaEntity | undefined, page: LinkedPage): string | undefined {
  return page.resolveUrl(entity?.getEntities('publisher')[0]?.getUrls('logo')[0]);
}

const MAX_AUTHOR_LENGTH = 128;

/** Joins as many of the names as fit in `MAX_AUTHOR_LENGTH`. */
export function formatByline(names: readonly string[]): string {
  let line = '';
  for (const name of deduplicateNames(names)) {
    const extended = line ? `${line}, ${name}` : name;
    if (extended.length > MAX_AUTHOR_LENGTH) break;
    line = extended;
  }
  return line;
}

export const formatAuthors = (fields: readonly string[] = []) => formatByline(fields.flatMap(cleanAuthor));

function findFeedUrl(page: LinkedPage): string | undefined {
  return findDeclaredFeeds(page.markup)
    .map((link) => page.resolveUrl(link.attribute('href')))
    .find(Boolean);
}

/** The value is used in a style attribute, so anything that could escape its declaration is rejected. */
const sanitizeColor = (text: string) =>
  /^(?:#[\da-f]{3,8}|[a-z]+|(?:rgb|hsl|hwb|(?:ok)?l(?:ab|ch))a?\([\w .,%/-]+\))$/i.test(text)
    ? text
    : undefined;

const createStreamSources = (kind: 'video' | 'audio'): FieldSources<PreviewFieldValues['video']> => ({
  [`og:${kind}`]: (page) => findOpenGraphStream(page, kind),
  'twitter:player:stream': (page) => findTwitterStream(page, kind),
  'schema.org': (page) => findSchemaStream(page, kind),
  [`<${kind}>`]: (page) => findElementStream(page, kind),
});

/** The sources of each field, in rank order. `page` is the extractor's metadata for the entire page. */
export const FIELD_SOURCES: { [Field in SingleValueField]: FieldSources<PreviewFieldValues[Field]> } = {
  title: {
    pattern: (page) => page.readPatternField('title')?.title,
    ...createMetaSources(['og:title', 'twitter:title'], keepVerbatim),
    'JSON-LD': ({ jsonLd }) => toPlainText(jsonLd?.getText('headline', 'name')),
    microdata: ({ microdata }) => toPlainText(microdata?.getText('headline', 'name')),
    oEmbed,
    ...createMetaSources(['citation_title', 'dc.title'], toPlainText),
    page: ({ metadataResult }) => metadataResult.metadata.title,
    path: ({ url }) => getLastPathSegment(url),
    host: ({ url }) => getDisplayHost(url),
  },
  description: {
    ...createMetaSources(['og:description', 'twitter:description'], keepVerbatim),
    description: ({ markup }) => toPlainText(readPageMetas(markup, 'description')[0]),
    'JSON-LD': ({ jsonLd }) => toPlainText(jsonLd?.getText('description')),
    microdata: ({ microdata }) => toPlainText(microdata?.getText('description')),
    ...createMetaSources(['dc.description'], toPlainText),
    content: extractExcerpt,
  },
  siteName: {
    ...createMetaSources(['og:site_name'], keepVerbatim),
    'JSON-LD': ({ jsonLd }) => toPlainText(jsonLd?.getNames('publisher')[0]),
    oEmbed,
    ...createMetaSources(['application-name'], toPlainText),
    page: ({ metadataResult }) => metadataResult.metadata.siteName,
    host: ({ url }) => getDisplayHost(url),
  },
  url: {
    ...createMetaSources(['og:url'], resolveSameSiteUrl),
    'link canonical': (page) => resolveSameSiteUrl(page.markup.getLinkHref('canonical'), page),
    address: ({ url }) => url,
  },
  logo: {
    ...createMetaSources(['og:logo'], (text, page) => page.resolveUrl(text)),
    microdata: (page) =>
      findPublisherLogo(page.microdata, page) ??
      page.resolveUrl(page.markup.microdata.flatMap((item) => item.getUrls('logo'))[0]),
    'JSON-LD': (page) => findPublisherLogo(page.jsonLd, page),
  },
  author: {
    pattern: (page) => formatByline(page.readPatternField('author')?.authors ?? []),
    'JSON-LD': ({ jsonLd }) => formatAuthors(jsonLd?.getNames('author')),
    author: ({ markup }) => formatAuthors(readPageMetas(markup, 'author')),
    'article:author': ({ markup }) => formatAuthors(markup.getMetaValues('article:author')),
    citation_author: ({ markup }) => formatAuthors(markup.getMetaValues('citation_author')),
    microdata: ({ microdata }) => formatAuthors(microdata?.getNames('author')),
    oEmbed,
    page: ({ metadataResult }) => formatByline(metadataResult.metadata.authors),
  },
  published: {
    pattern: (page) => page.readPatternField('date')?.published,
    'JSON-LD': (page) => toDate(page.jsonLd?.getText('datePublished'), page),
    ...createMetaSources(['article:published_time'], toDate),
    microdata: (page) => toDate(page.microdata?.getText('datePublished'), page),
    ...createMetaSources(['citation_date'], toDate),
    page: ({ metadataResult }) => metadataResult.metadata.published,
  },
  modified: {
    'JSON-LD': (page) => toDate(page.jsonLd?.getText('dateModified'), page),
    ...createMetaSources(['article:modified_time'], toDate),
    microdata: (page) => toDate(page.microdata?.getText('dateModified'), page),
    page: ({ metadataResult }) => metadataResult.metadata.modified,
  },
  lang: {
    '<html lang>': ({ markup }) => toLanguageTag(markup.language),
    ...createMetaSources(['og:locale'], toLanguageTag),
    'JSON-LD': ({ jsonLd }) => toLanguageTag(jsonLd?.getText('inLanguage')),
    'Content-Language': (page) => toLanguageTag(page.language),
    page: ({ metadataResult }) => metadataResult.metadata.language,
  },
  type: {
    ...createMetaSources(['og:type'], keepVerbatim),
    'JSON-LD': ({ jsonLd }) => jsonLd?.types[0],
    oEmbed,
    default: () => 'website',
  },
  video: createStreamSources('video'),
  audio: createStreamSources('audio'),
  embed: { oEmbed, 'twitter:player': findTwitterPlayer, 'og:video': findOpenGraphPlayer },
  feed: { 'link alternate': findFeedUrl },
  themeColor: createMetaSources(['theme-color'], sanitizeColor),
  card: createMetaSources(['twitter:card'], keepVerbatim),
};

/** Returns the 0-based rank of `source` for `field`. An undefined source ranks last. */
export function getSourceRank(field: SingleValueField, source: string | undefined): number {
  return source === undefined ? Infinity : Object.keys(FIELD_SOURCES[field]).indexOf(source);
}
