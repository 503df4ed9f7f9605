import type { JsonObject } from '../json.js';

/** What a page states beyond its text. A field that the page does not state is `null`. */
export interface StructuredData<PostContent = string> {
  /** The page's JSON-LD, microdata and RDFa entities, in one form. */
  schemaOrg: JsonObject[];
  product?: Product;
  recipe?: Recipe;
  event?: EventDetails;
  posts?: Post<PostContent>[];
  items?: Item[];
}

export interface Product {
  name: string | null;
  /** The price that applies now. */
  price: number | null;
  /** An ISO 4217 code. */
  currency: string | null;
  /** A schema.org `ItemAvailability`, such as `InStock`. */
  availability: string | null;
  brand: string | null;
  sku: string | null;
  rating: Rating | null;
  images: string[];
  /** Values by label, as the page writes them. */
  specifications: Record<string, string>;
}

export interface Rating {
  value: number;
  /** The top of the scale. */
  best: number | null;
  /** The number of ratings or reviews. */
  count: number | null;
}

export interface Recipe {
  name: string | null;
  ingredients: string[];
  instructions: string[];
  /** As the page writes it, such as `4 servings`. */
  yield: string | null;
  prepMinutes: number | null;
  cookMinutes: number | null;
  totalMinutes: number | null;
  image: string | null;
}

export interface EventDetails {
  name: string | null;
  /** ISO 8601, with the UTC offset and precision that the page uses. */
  start: string | null;
  end: string | null;
  location: string | null;
  organizer: string | null;
  price: number | null;
  currency: string | null;
}

/** One post of a thread, a question or answer, or a reader's comment. */
export interface Post<PostContent = string> {
  author: string | null;
  /** ISO 8601, with the UTC offset and precision that the page uses. */
  published: string | null;
  /** In the requested format. */
  content: PostContent;
  /** The post's permalink. */
  url: string | null;
  /** The index in `posts` of the post that this one replies to. */
  replyTo: number | null;
}

/** One record of a listing, a collection, a page of search results or a blog index. */
export interface Item {
  title: string | null;
  url: string | null;
  summary: string | null;
  image: string | null;
  /** ISO 8601, with the UTC offset and precision that the page uses. */
  published: string | null;
  price: number | null;
  /** An ISO 4217 code. */
  currency: string | null;
}

/** What is needed to interpret a page's URLs, dates and currency signs. */
export interface PageContext {
  readonly baseUrl?: string | undefined;
  /** A BCP 47 tag. */
  readonly language?: string | undefined;
}
