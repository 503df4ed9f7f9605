import type { LayoutBlock, PageLayout } from '../content/layout.js';
import { retainHiddenClass } from '../hidden-classes.js';
import { resolveUrl } from '../html/urls.js';
import type { AuthorSearch } from './authors.js';
import { startAuthorSearch } from './authors.js';
import { findBylineBlocks } from './byline.js';
import { readCanonical } from './canonical.js';
import { parseDate } from './dates.js';
import { readSiteNameSuffix } from './declared-titles.js';
import { readDescription } from './description.js';
import { readMainImage } from './image.js';
import type { DetectLanguage } from './language.js';
import { normalizeLanguageTag, readLanguage } from './language.js';
import { MetadataLines } from './lines.js';
import type { PageMarkup } from './markup.js';
import committedModel from './model.json' with { type: 'json' };
import { cleanAuthors, deduplicateNames } from './names.js';
import { MetadataPage } from './page.js';
import { isUnambiguousDateline, readDates } from './published.js';
import type { MetadataModel, SourcedValue } from './ranker.js';
import { selectBestCandidate } from './ranker.js';
import { cleanDeclaredText, toComparisonKey } from './text.js';
import { collectTitleCandidates, findMainHeading, findTitleBlocks, selectBestTitle } from './title.js';

export type { MetadataModel };

export interface Metadata {
  title: string | null;
  authors: string[];
  /** ISO 8601, with the UTC offset and precision that the page uses. */
  published: string | null;
  modified: string | null;
  description: string | null;
  language: string | null;
  siteName: string | null;
  image: string | null;
  /** The canonical URL. */
  url: string | null;
}

export type MetadataField = keyof Metadata;

/** A field value supplied by the caller. The first valid one takes precedence over values in the page. */
export interface SuppliedCandidate {
  readonly field: MetadataField;
  readonly text: string;
  readonly source: string;
}

export interface MetadataInput {
  readonly markup: PageMarkup;
  readonly layout: PageLayout;
  /** The URL that the page was fetched from. */
  readonly url?: string | undefined;
  /** The base for relative URLs. Defaults to `url`. */
  readonly baseUrl?: string | undefined;
  readonly candidates?: readonly SuppliedCandidate[] | undefined;
  /** Called only if the page declares no language and its writing system does not determine one. */
  readonly detectLanguage?: DetectLanguage | undefined;
}

type SourcedFields = {
  [Name in MetadataField]?: SourcedValue<NonNullable<Metadata[Name]>> | undefined;
};

export const createEmptyMetadata = (): Metadata => toMetadata(() => undefined);

/** Reads a page's metadata from its markup and its visible text. Each field is computed on first use. */
export class MetadataReader {
  /** The language that is known without the detector. The content depends only on this one. */
  readonly knownLanguage: SourcedValue<string> | undefined;
  /** The blocks that display the title. */
  titleBlocks: readonly LayoutBlock[];
  readonly #input: MetadataInput;
  readonly #model: MetadataModel;
  readonly #title: SourcedValue<string> | undefined;
  readonly #mainHeading: LayoutBlock | undefined;
  readonly #lines: MetadataLines;
  readonly #fields = new Map<MetadataField, SourcedFields[MetadataField]>();
  readonly #clearedFields = new Set<MetadataField>();
  #authorSearch: AuthorSearch | undefined;
  #knownDates: SelectedDates | undefined;
  #dates: SelectedDates | undefined;
  #bylineBlocks: readonly LayoutBlock[] | undefined;
  #metadata: Metadata | undefined;

  constructor(input: MetadataInput, model: MetadataModel = committedModel) {
    this.#input = input;
    this.#model = model;
    const page = new MetadataPage(input.markup, input.layout, input.url);
    const titles = collectTitleCandidates(page);
    const suppliedTitle = this.#readSupplied('title', cleanDeclaredText);
    const candidate = suppliedTitle
      ? titles.find(({ key }) => key === toComparisonKey(suppliedTitle.value))
      : selectBestTitle(titles, page, model.title);
    const title = suppliedTitle ?? (candidate && { value: candidate.value.text, source: candidate.source });
    this.#title = title;
    this.#mainHeading = findMainHeading(candidate?.value, titles, page);
    this.titleBlocks = findTitleBlocks(title?.value ?? '', candidate?.value, this.#mainHeading);
    this.knownLanguage =
      this.#readSupplied('language', normalizeLanguageTag) ?? readLanguage(page, undefined);
    this.#lines = new MetadataLines(page, this.#mainHeading, this.knownLanguage?.value);
    retainHiddenClass(this);
  }

  /** The blocks that contain only the byline or dateline. They never depend on `detectLanguage`. */
  get bylineBlocks(): readonly LayoutBlock[] {
    if (this.#bylineBlocks) return this.#bylineBlocks;
    const mayShowAuthors =
      this.#input.candidates?.some(({ field }) => field === 'authors') ||
      this.#getAuthorSearch().hasCandidates;
    const authors = (mayShowAuthors && this.#getCachedField('authors')?.value) || [];
    this.#bylineBlocks = findBylineBlocks(this.#lines, authors, () => {
      const { published, modified } = this.#getKnownDates();
      return [published?.value, modified?.value].filter((date) => date !== undefined);
    });
    return this.#bylineBlocks;
  }

  get metadata(): Metadata {
    return this.readAllFields();
  }

  readAllFields(): Metadata {
    this.#metadata ??= this.readFields(FIELD_NAMES);
    return this.#metadata;
  }

  /** Returns metadata in which only `names` are filled. */
  readFields(names: readonly MetadataField[]): Metadata {
    return toMetadata((name) => (names.includes(name) ? this.getField(name) : undefined));
  }

  /** The source of each field that has a value. */
  get sources(): Partial<Record<MetadataField, string>> {
    const sources: Partial<Record<MetadataField, string>> = {};
    for (const field of FIELD_NAMES) {
      const source = this.getField(field)?.source;
      if (source) sources[field] = source;
    }
    return sources;
  }

  getField<Name extends MetadataField>(field: Name): SourcedFields[Name] {
    return this.#clearedFields.has(field) ? undefined : this.#getCachedField(field);
  }

  /** Like `getField`, but never depends on `detectLanguage`. */
  getKnownField(field: MetadataField): SourcedFields[MetadataField] {
    if (field === 'language') return this.knownLanguage;
    return field === 'published' || field === 'modified'
      ? this.#getKnownDates()[field]
      : this.getField(field);
  }

  /** Omits `field` from the result. Its blocks are still excluded from the content. */
  clearField(field: MetadataField): void {
    this.#clearedFields.add(field);
  }

  #getCachedField<Name extends MetadataField>(field: Name): SourcedFields[Name] {
    if (!this.#fields.has(field)) this.#fields.set(field, this.#readField(field));
    return this.#fields.get(field) as SourcedFields[Name];
  }

  #readField(field: MetadataField): SourcedFields[MetadataField] {
    const { markup, url, baseUrl = url, candidates = [], detectLanguage } = this.#input;
    const lines = this.#lines;
    const parseUrl = (text: string) => (text.trim() ? resolveUrl(text.trim(), baseUrl) : undefined);
    switch (field) {
      case 'title':
        return this.#title;
      case 'authors':
        return readSuppliedAuthors(candidates) ?? this.#getAuthorSearch().finish();
      case 'published':
      case 'modified':
        this.#dates ??= this.#readDatesInDetectedLanguage() ?? this.#getKnownDates();
        return this.#dates[field];
      case 'description':
        return this.#readSupplied(field, cleanDeclaredText) ?? readDescription(markup);
      case 'language':
        return this.knownLanguage ?? (detectLanguage && readLanguage(lines.page, detectLanguage));
      case 'siteName':
        return (
          this.#readSupplied(field, cleanDeclaredText) ??
          lines.page.site.name ??
          readSiteNameSuffix(markup.title, this.#title?.value)
        );
      case 'image':
        return this.#readSupplied(field, parseUrl) ?? readMainImage(lines, baseUrl);
      case 'url':
        return this.#readSupplied(field, parseUrl) ?? readCanonical(markup, url, baseUrl);
    }
  }

  #getAuthorSearch(): AuthorSearch {
    this.#authorSearch ??= startAuthorSearch(this.#lines, this.#model.authors);
    return this.#authorSearch;
  }

  #getKnownDates(): SelectedDates {
    this.#knownDates ??= this.#selectDates(this.#lines);
    return this.#knownDates;
  }

  /** The language decides the order of day and month, so dates are read again if the detector supplies it. */
  #readDatesInDetectedLanguage(): SelectedDates | undefined {
    const language = this.knownLanguage ? undefined : this.#getCachedField('language');
    return (
      language && this.#selectDates(new MetadataLines(this.#lines.page, this.#mainHeading, language.value))
    );
  }

  #selectDates(lines: MetadataLines): SelectedDates {
    const parseLocalDate = (text: string) => parseDate(text, lines.language);
    const { candidates, declared, modified } = readDates(lines);
    return {
      published:
        this.#readSupplied('published', parseLocalDate) ??
        selectBestCandidate(candidates, this.#model.published) ??
        declared ??
        candidates.find(isUnambiguousDateline),
      modified: this.#readSupplied('modified', parseLocalDate) ?? modified,
    };
  }

  #readSupplied(
    field: MetadataField,
    parse: (text: string) => string | undefined,
  ): SourcedValue<string> | undefined {
    for (const candidate of this.#input.candidates ?? []) {
      const value = candidate.field === field && parse(candidate.text);
      if (value) return { value, source: candidate.source };
    }
    return undefined;
  }
}

type SelectedDates = Pick<SourcedFields, 'published' | 'modified'>;

/** Returns all the names from the first source that has any. */
function readSuppliedAuthors(candidates: readonly SuppliedCandidate[]): SourcedValue<string[]> | undefined {
  const bylines = candidates.filter(({ field }) => field === 'authors');
  const source = bylines.find(({ text }) => cleanAuthors(text).length > 0)?.source;
  if (source === undefined) return undefined;
  const names = bylines.flatMap((byline) => (byline.source === source ? cleanAuthors(byline.text) : []));
  return { value: deduplicateNames(names), source };
}

function toMetadata(getField: <Name extends MetadataField>(field: Name) => SourcedFields[Name]): Metadata {
  return {
    title: getField('title')?.value ?? null,
    authors: getField('authors')?.value ?? [],
    published: getField('published')?.value ?? null,
    modified: getField('modified')?.value ?? null,
    description: getField('description')?.value ?? null,
    language: getField('language')?.value ?? null,
    siteName: getField('siteName')?.value ?? null,
    image: getField('image')?.value ?? null,
    url: getField('url')?.value ?? null,
  };
}

const FIELD_NAMES = Object.keys(createEmptyMetadata()) as MetadataField[];
