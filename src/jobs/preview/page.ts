import { isKept } from '../../core/content/decisions.js';
import type { LayoutBlock, PageLayout } from '../../core/content/layout.js';
import { Extraction } from '../../core/extract/extraction.js';
import type { Status } from '../../core/extract/status/status.js';
import type { Document } from '../../core/html/tree.js';
import { getBaseUrl } from '../../core/html/urls.js';
import { findElement } from '../../core/html/walk.js';
import type { SchemaEntity } from '../../core/metadata/entity.js';
import type { PageMarkup } from '../../core/metadata/markup.js';
import type { Metadata, MetadataReader } from '../../core/metadata/metadata.js';
import { FIELD_BY_DIRECTIVE } from '../../core/patterns/fields.js';
import type { PatternsOption } from '../../core/patterns/patterns.js';
import type { RuleSet } from '../../core/patterns/rules.js';
import { revealNoscriptImages } from './images/noscript.js';
import { resolveHttpUrl } from './urls.js';

interface LinkedPageOptions {
  url?: string;
  language?: string;
  patterns?: PatternsOption;
}

/** A parsed page whose expensive properties are computed lazily, when a field needs them. */
export class LinkedPage {
  readonly url: string | undefined;
  /** The `Content-Language` header of the response. */
  readonly language: string | undefined;
  readonly document: Document;
  readonly markup: PageMarkup;
  readonly baseUrl: string | undefined;
  readonly #extraction: Extraction;
  #hasRevealedImages = false;
  #content: readonly LayoutBlock[] | undefined;
  #status: Status | undefined;

  constructor(html: string, { url, language, patterns }: LinkedPageOptions = {}) {
    this.url = url;
    this.language = language;
    this.#extraction = new Extraction(html, { url, patterns });
    this.document = this.#extraction.parsed.document;
    this.markup = this.#extraction.parsed.markup;
    const pageUrl =
      url ??
      resolveHttpUrl(this.markup.getLinkHref('canonical')) ??
      resolveHttpUrl(this.markup.getMeta('og:url'));
    this.baseUrl = getBaseUrl(this.document, pageUrl);
  }

  /** Resolves `href` against the page's base URL. Returns `undefined` unless the result is an HTTP(S) URL. */
  resolveUrl(href: string | undefined): string | undefined {
    return resolveHttpUrl(href, this.baseUrl);
  }

  /** The page's main JSON-LD entity. */
  get jsonLd(): SchemaEntity | undefined {
    return this.markup.mainEntities.find((entity) => !entity.element);
  }

  /**
   * The page's main microdata item. One of several items of the same type is a teaser or a post, unless it
   * contains an `<h1>`.
   */
  get microdata(): SchemaEntity | undefined {
    const main = this.markup.mainEntities.find((entity) => entity.element);
    const hasSameTypeItem =
      main && this.markup.microdata.some((item) => item !== main && item.types[0] === main.types[0]);
    return hasSameTypeItem && main.element && !findElement(main.element, ({ tag }) => tag === 'h1')
      ? undefined
      : main;
  }

  get layout(): PageLayout {
    return this.#stages.layout;
  }

  /** The extractor's metadata, which also draws on the visible content. */
  get metadataResult(): MetadataReader {
    return this.#stages.metadata;
  }

  /** The extractor's metadata, if the user's own pattern has a rule that gives `field`. */
  readPatternField(field: keyof typeof FIELD_BY_DIRECTIVE): Metadata | undefined {
    if (!hasOwnRule(this.#extraction.parsed.rules, field)) return undefined;
    const { metadata, sources } = this.metadataResult;
    const { fieldMatches } = this.#extraction.matched;
    return fieldMatches.some(({ source }) => source === sources[FIELD_BY_DIRECTIVE[field]])
      ? metadata
      : undefined;
  }

  /** The blocks of the main content, without the title and byline. */
  get content(): readonly LayoutBlock[] {
    const { decisions } = this.#stages.body.assembly;
    this.#content ??= this.layout.blocks.filter(({ index }) => isKept(decisions[index]));
    return this.#content;
  }

  get status(): Status {
    this.#status ??= this.#stages.classifyStatus().status;
    return this.#status;
  }

  /** The extraction, for the stages after parsing. */
  get #stages(): Extraction {
    if (!this.#hasRevealedImages) revealNoscriptImages(this.document);
    this.#hasRevealedImages = true;
    return this.#extraction;
  }
}

export function hasOwnRule(rules: RuleSet, directive: keyof typeof FIELD_BY_DIRECTIVE): boolean {
  return rules.getAll(directive).some((rule) => rules.isUserRule(rule) && rules.getScope(rule) === 'site');
}
