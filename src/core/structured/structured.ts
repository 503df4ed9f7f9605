import type { StructuralFeatures } from '../content/structure.js';
import type { Document, Element, Node } from '../html/tree.js';
import type { PageMarkup } from '../metadata/markup.js';
import type { MetadataReader } from '../metadata/metadata.js';
import type { SourcedValue } from '../metadata/ranker.js';
import type { Content } from '../render/content.js';
import type { ReadContentOptions } from '../render/reader.js';
import { createEmptyEvent, EVENT_TYPES, readEvent } from './event.js';
import type { SourcedFields, SubjectPage } from './fields.js';
import { findItems } from './items.js';
import type { PageType, PageTypeModel } from './page-type.js';
import { selectPageType } from './page-type.js';
import { readPosts } from './post-content.js';
import type { LocatedPost } from './posts.js';
import { locatePosts } from './posts.js';
import {
  findArticleText,
  findCommentArea,
  findSkippedElements,
  hasIngredientsLabel,
  hasLocationNearTitle,
  hasManyTitleLinks,
  hasPriceNearTitle,
} from './prechecks.js';
import { createEmptyProduct, findDeclaredProducts, PRODUCT_TYPES, readProduct } from './product.js';
import { findProductPrices } from './product-price.js';
import { createEmptyRecipe, RECIPE_TYPES, readRecipe } from './recipe.js';
import { PageRegions } from './regions.js';
import { describeElements } from './repetition.js';
import type { DeclaredEntity } from './schema-org.js';
import { filterByType, readDeclaredEntities, toSchemaOrgObjects } from './schema-org.js';
import type { Item, PageContext, Product, StructuredData } from './types.js';
import { VisibleTree } from './visible-tree.js';

export interface StructureInput {
  readonly document: Document;
  readonly markup: PageMarkup;
  readonly structure: StructuralFeatures;
  readonly baseUrl: string | undefined;
}

/** The main content, as a decision for each block and as a node filter. */
export interface ContentSelection {
  readonly decisions: Int8Array;
  readonly isIncluded: (node: Node) => boolean;
}

const THREAD_TYPE = /\b(?:discussionforumposting|qapage)\b/;
/** A page is searched for a thread if it is a forum page with at least this probability. */
const MIN_THREAD_PROBABILITY = 0.1;
/** Below this probability, repeated names make a thread only if they come with dates. */
const MIN_UNDATED_THREAD_PROBABILITY = 0.25;
/** A page is searched for items if it is a listing or a collection with at least this probability. */
const MIN_LISTING_PROBABILITY = 0.2;
/** A page with less text than this and no links is a notice, which the classifier has hardly seen. */
const MIN_LISTING_LENGTH = 200;
/** Clear evidence on the page, such as a prominent price, outweighs the classifier down to this probability. */
const MIN_POSSIBLE_PROBABILITY = 0.03;
/** The fraction of the main content that a list must hold, if the page is possibly or probably not a listing. */
const MIN_ITEM_CONTENT_RATIOS = { possibleListing: 0.25, other: 0.5 };

/** The type and the structured data of one page. Each part is computed when it is first read. */
export class PageStructure {
  readonly pageType: PageType;
  /** The source of each field that has been read, by its path, such as `structured.product.price`. */
  readonly sources: Record<string, string> = {};
  readonly #input: StructureInput;
  readonly #metadata: MetadataReader;
  readonly #selection: ContentSelection;
  /** The headings of posts are content, which must not depend on the language detector. */
  readonly #postContext: PageContext;
  readonly #probabilities: Record<PageType, number>;
  #cachedTree: VisibleTree | undefined;
  #cachedThread: readonly LocatedPost[] | undefined;
  #cachedPosts: readonly LocatedPost[] | undefined;

  constructor(
    model: PageTypeModel,
    input: StructureInput,
    metadata: MetadataReader,
    selection: ContentSelection,
  ) {
    this.#input = input;
    this.#metadata = metadata;
    this.#selection = selection;
    this.#postContext = { baseUrl: input.baseUrl, language: metadata.knownLanguage?.value };
    this.#probabilities = model.predict(input.structure);
    const { length, linkCount } = input.structure.layout.boxes[0];
    const hasNoList = length < MIN_LISTING_LENGTH && linkCount === 0;
    this.pageType = selectPageType(
      hasNoList ? { ...this.#probabilities, listing: 0, collection: 0 } : this.#probabilities,
    );
    this.sources.pageType = `model, with probability ${this.#probabilities[this.pageType].toFixed(2)}`;
  }

  /** The posts of a thread, and readers' comments. */
  get posts(): readonly LocatedPost[] {
    this.#cachedPosts ??= this.#thread.length > 0 ? this.#thread : this.#locateComments();
    return this.#cachedPosts;
  }

  /** Whether the main content is a thread. Other pages do not pay for the search for posts. */
  get isThread(): boolean {
    const posts = this.#thread;
    // One post whose comments are all outside the content is a blog post, even if it is classified as `forum`.
    const contentPostCount = posts.filter(
      ({ isInThread, node }) => isInThread || node.contentLength > 0,
    ).length;
    if (contentPostCount === 1 && posts.length > 1) return false;
    return posts.some(({ isInThread }) => isInThread);
  }

  /** The posts and comments of a page that is, or that proves to be, a forum page. */
  get #thread(): readonly LocatedPost[] {
    if (this.#cachedThread) return this.#cachedThread;
    const isForum = this.pageType === 'forum' || THREAD_TYPE.test(this.#input.structure.hints.declaredTypes);
    const mayBeForum = isForum || this.#probabilities.forum >= MIN_THREAD_PROBABILITY;
    const posts = mayBeForum ? locatePosts(this.#tree, this.#postContext, true) : [];
    const needsDate = this.#probabilities.forum < MIN_UNDATED_THREAD_PROBABILITY;
    const signedCount = posts.filter(
      ({ isInThread, author, date }) => isInThread && author && (date || !needsDate),
    ).length;
    this.#cachedThread = isForum || signedCount > 1 ? posts : [];
    return this.#cachedThread;
  }

  readData(options: ReadContentOptions): StructuredData<Content> {
    const { document, markup, baseUrl, structure } = this.#input;
    const declared = readDeclaredEntities(document, markup);
    const data: StructuredData<Content> = { schemaOrg: toSchemaOrgObjects(declared, baseUrl) };
    if (declared.length > 0)
      this.sources['structured.schemaOrg'] = [...new Set(declared.map(({ syntax }) => syntax))].join(', ');
    const declares = (types: RegExp) => filterByType(declared, types).length > 0;
    let page: SubjectPage | undefined;
    const getPage = () => {
      page ??= this.#createSubjectPage(declared);
      return page;
    };
    const mayBeProduct =
      this.#probabilities.product >= MIN_POSSIBLE_PROBABILITY ||
      declares(PRODUCT_TYPES) ||
      hasPriceNearTitle(structure);
    const product = mayBeProduct && this.#findProduct(getPage());
    if (product) data.product = this.#fillFields('product', createEmptyProduct(), product);
    const recipe = (declares(RECIPE_TYPES) || hasIngredientsLabel(structure.layout)) && readRecipe(getPage());
    if (recipe) data.recipe = this.#fillFields('recipe', createEmptyRecipe(), recipe);
    const event = (declares(EVENT_TYPES) || hasLocationNearTitle(structure)) && readEvent(getPage());
    if (event) data.event = this.#fillFields('event', createEmptyEvent(), event);
    if (this.posts.length > 0) {
      data.posts = readPosts(this.posts, options, structure.layout.isHidden);
      this.#recordPostSources();
    }
    const hasOtherSubject = this.isThread || Boolean(product);
    const minContentRatio = this.#getMinItemContentRatio(hasOtherSubject);
    const found =
      minContentRatio !== undefined &&
      findItems(this.#tree, getPage().regions, this.#context, minContentRatio);
    if (found) {
      data.items = found.items;
      this.sources['structured.items'] = found.source;
    }
    return data;
  }

  /** Returns the items of a page that the caller takes for a listing. The teasers around an article are none. */
  findListingItems(): Item[] {
    const { document, structure } = this.#input;
    const findIn = (
      root: Element,
      minRatio: number,
      isIncluded?: (node: Node) => boolean,
      minCount?: number,
    ) => {
      const tree = new VisibleTree(root, { isHidden: structure.layout.isHidden, isIncluded });
      return findItems(tree, new PageRegions(tree), this.#context, minRatio, minCount)?.items ?? [];
    };
    const { listing, collection } = this.#probabilities;
    const article =
      listing + collection < MIN_POSSIBLE_PROBABILITY
        ? findArticleText(structure, this.#selection.decisions)
        : undefined;
    const minContentRatio = article ? MIN_ITEM_CONTENT_RATIOS.possibleListing : 0;
    const items = findIn(document.body, minContentRatio, this.#selection.isIncluded);
    if (items.length > 0) return items;
    // The content model may drop a plain archive, and a new blog has two posts. Dates or summaries tell these from menus.
    const droppedItems = findIn(article ?? document.body, 0, undefined, 2);
    const entryCount = droppedItems.filter(
      ({ published, summary }) => published ?? (!article && summary),
    ).length;
    return entryCount * 2 > droppedItems.length ? droppedItems : [];
  }

  #createSubjectPage(declared: readonly DeclaredEntity[]): SubjectPage {
    const { markup, structure } = this.#input;
    const { titleBlocks, metadata } = this.#metadata;
    const titleBlock =
      titleBlocks.find(({ box }) => box.element.tag === 'h1') ??
      titleBlocks[0] ??
      structure.layout.blocks[structure.titleIndex];
    const tree = this.#tree;
    return {
      ...this.#context,
      tree,
      regions: new PageRegions(tree),
      declared,
      title: metadata.title ?? undefined,
      titleNode: titleBlock && tree.nodes.find(({ element }) => element === titleBlock.box.element),
      image: metadata.image ?? undefined,
      getMeta: (...names) => markup.getMeta(...names),
    };
  }

  get #context(): PageContext {
    return { baseUrl: this.#input.baseUrl, language: this.#metadata.getField('language')?.value };
  }

  get #tree(): VisibleTree {
    this.#cachedTree ??= this.#buildTree(this.#input.document.body, this.#selection.isIncluded);
    return this.#cachedTree;
  }

  #buildTree(root: Element, isIncluded: (node: Node) => boolean): VisibleTree {
    const skipped = findSkippedElements(this.#input.structure, this.#selection.decisions);
    return new VisibleTree(root, { isHidden: (element) => skipped.has(element), isIncluded });
  }

  #locateComments(): LocatedPost[] {
    const area = findCommentArea(this.#input.structure);
    return area
      ? locatePosts(
          this.#buildTree(area, () => false),
          this.#postContext,
          false,
        )
      : [];
  }

  /** Returns the fraction of the main content that a list of items must hold, or nothing if there can be none. */
  #getMinItemContentRatio(hasOtherSubject: boolean): number | undefined {
    if (this.#isListing) return 0;
    const { listing, collection } = this.#probabilities;
    if (listing + collection >= MIN_LISTING_PROBABILITY) return MIN_ITEM_CONTENT_RATIOS.possibleListing;
    if (hasOtherSubject || !hasManyTitleLinks(this.#input.structure.layout, this.#selection.decisions))
      return undefined;
    const isPossible = listing + collection >= MIN_POSSIBLE_PROBABILITY;
    return MIN_ITEM_CONTENT_RATIOS[isPossible ? 'possibleListing' : 'other'];
  }

  #findProduct(page: SubjectPage): SourcedFields<Product> | undefined {
    const products = findDeclaredProducts(page);
    const prices = findProductPrices(page);
    const probability = this.#probabilities.product;
    const { best, isProminent, isInBuyBox, isAlone } = prices;
    const isPossible = probability >= MIN_POSSIBLE_PROBABILITY;
    // Listings and reviews declare products too, for the stars in search results.
    const isDeclared =
      products.length > 0 && (this.#isListing ? isProminent : isPossible || best !== undefined);
    const isOffered = isProminent && (isInBuyBox || isPossible) && (isAlone || !this.#isListing);
    const isLikely = this.pageType === 'product' && (isProminent || isInBuyBox || probability > 0.5);
    return isDeclared || isOffered || isLikely ? readProduct(page, products, prices) : undefined;
  }

  get #isListing(): boolean {
    return this.pageType === 'listing' || this.pageType === 'collection';
  }

  /** Sets the known `fields` on `empty`, and records their sources. */
  #fillFields<Fields extends object>(name: string, empty: Fields, fields: SourcedFields<Fields>): Fields {
    for (const [field, sourced] of Object.entries(fields) as [string, SourcedValue<unknown> | undefined][]) {
      if (!sourced) continue;
      Object.assign(empty, { [field]: sourced.value });
      this.sources[`structured.${name}.${field}`] = sourced.source;
    }
    return empty;
  }

  #recordPostSources(): void {
    const nodesByField = {
      '': this.posts.map(({ node }) => node),
      '.author': this.posts.flatMap(({ author }) => author?.node ?? []),
      '.published': this.posts.flatMap(({ date }) => date?.node ?? []),
      '.content': this.posts.map(({ body }) => body),
    };
    for (const [field, nodes] of Object.entries(nodesByField))
      if (nodes.length > 0) this.sources[`structured.posts${field}`] = describeElements(nodes);
  }
}
