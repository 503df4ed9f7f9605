import { retainHiddenClass } from '../hidden-classes.js';
import type { Element } from '../html/tree.js';
import { containsNode, findClosest, getVisibleText } from '../html/walk.js';
import type { SchemaEntity } from './entity.js';
import { COMMENT_TYPES } from './entity.js';
import type { PageMarkup } from './markup.js';
import { cleanAuthor, deduplicateNames, isPersonalName, startsWithAuthorLabel } from './names.js';
import type { MetadataPage } from './page.js';
import type { FieldCandidate } from './ranker.js';
import { CandidateMap } from './ranker.js';
import type { SiteIdentity } from './site.js';
import { toComparisonKey } from './text.js';

const AUTHOR_TAGS = [
  'author',
  'authors',
  'article:author',
  'og:article:author',
  'og:author',
  'dc.creator',
  'dcterms.creator',
  'parsely-author',
  'sailthru.author',
  'cxenseparse:author',
  'byl',
];
/** The largest physics collaborations have about 5,000 authors. */
const MAX_AUTHORS = 10_000;

const INSTITUTION = /\b(?:Institute|University|College|Network|Foundation)\b/;

/** Candidate author lists, keyed by their names regardless of order. */
export class AuthorLists extends CandidateMap<string[]> {
  /** A declared list that needs no ranking. If it is set, no other candidates are collected. */
  definitive: FieldCandidate<string[]> | undefined = undefined;

  private readonly site: SiteIdentity;

  constructor(site: SiteIdentity) {
    super();
    this.site = site;
    retainHiddenClass(this);
  }

  addNames(names: string[], source: string): FieldCandidate<string[]> | undefined {
    // Publishers list themselves, and their writers' affiliations, along with the writers.
    const isWriter = (name: string, index: number) =>
      !this.site.isSiteName(toComparisonKey(name)) &&
      !(index > 0 && isPersonalName(names[0]) && INSTITUTION.test(name));
    const writers = names.length > 1 ? names.filter(isWriter) : names;
    return writers.length > 0
      ? this.getOrCreate(writers.map(toComparisonKey).sort().join(' '), writers, source)
      : undefined;
  }
}

/** Returns the author lists declared in the page's markup. */
export function readDeclaredAuthors({ markup, site }: MetadataPage): AuthorLists {
  const lists = new AuthorLists(site);
  const addFields = (fields: readonly string[], source: string, kind: string) => {
    if (fields.length === 0) return undefined;
    const names: string[] = [];
    for (const field of fields.slice(0, MAX_AUTHORS)) names.push(...cleanAuthor(field));
    const candidate = lists.addNames(deduplicateNames(names), source);
    for (const feature of [source, kind, 'declared']) candidate?.addFeature(feature);
    return candidate;
  };
  const addEntity = (entity: SchemaEntity, source: string, kind: string) => {
    const property = entity.getValues('author').length > 0 ? 'author' : 'creator';
    const names = entity.getNames(property);
    const count =
      names.length > 1 && !markup.jsonLd.includes(entity)
        ? countCoauthors(markup, entity, property)
        : undefined;
    const candidate = addFields(names.slice(0, count), source, kind);
    candidate?.addFeature('organization', entity.getEntities(property)[0]?.hasType(/organization$/) === true);
    return candidate;
  };

  lists.definitive = addFields(
    markup.getMetaValues('citation_author'),
    'citation_author',
    'of the main entity',
  );
  for (const entity of markup.mainEntities) {
    if (lists.definitive) return lists;
    const candidate = addEntity(
      entity,
      entity.element ? 'microdata author' : 'JSON-LD author',
      'of the main entity',
    );
    // A microdata item often spans the whole page, including teasers and comments.
    if (!candidate || entity.element || candidate.hasFeature('organization')) continue;
    if (isPersonalName(candidate.value[0]) && !site.resemblesSiteName(candidate.key))
      lists.definitive = candidate;
  }
  if (lists.definitive) return lists;
  for (const tag of AUTHOR_TAGS)
    addFields(markup.getMetaValues(tag), tag === 'author' ? 'meta author' : tag, 'in a meta tag');
  if (startsWithAuthorLabel(markup.getMeta('twitter:label1') ?? '')) {
    addFields(markup.getMetaValues('twitter:data1'), 'twitter:data1', 'in a meta tag');
  }
  const otherEntity = markup.entities.find(
    (entity) =>
      !markup.mainEntities.includes(entity) &&
      !entity.hasType(COMMENT_TYPES) &&
      entity.getValues('author').length > 0,
  );
  if (otherEntity) addEntity(otherEntity, 'author of another entity', 'of another entity');
  return lists;
}

/** A name with a job title and an affiliation is shorter than this. A post or a teaser list is longer. */
const MAX_AUTHOR_BOX_LENGTH = 300;

/**
 * A microdata `item` that spans a page also has the authors of its replies and teasers. Returns how many
 * leading values of `property` stand together, or `undefined` if all do.
 */
function countCoauthors(markup: PageMarkup, item: SchemaEntity, property: string): number | undefined {
  const isScope = (element: Element) => element.hasAttribute('itemscope');
  const elements = markup
    .findItemprops(property)
    .filter(({ parent }) => parent && findClosest(parent, isScope) === item.element);
  const isInLargeBox = (element: Element, other: Element) => {
    let box = element;
    while (box.parent && !containsNode(box.parent, other)) box = box.parent;
    return box !== element && getVisibleText(box).length > MAX_AUTHOR_BOX_LENGTH;
  };
  const count = elements.findIndex(
    (element, index) =>
      index > 0 && (isInLargeBox(element, elements[index - 1]) || isInLargeBox(elements[index - 1], element)),
  );
  return count > 0 ? count : undefined;
}
