/** Metadata that the page declares outside its visible text. */
export interface PageHints {
  readonly url: string;
  /** The declared titles, including any site name. */
  readonly title: string;
  readonly description: string;
  /** The article body or product description from JSON-LD. */
  readonly body: string;
  /** The ingredients and steps of the declared recipe. */
  readonly recipe: string;
  /** The declared price of the page's product. */
  readonly price: string;
  /** The `og:type` and the schema.org types, separated by spaces. */
  readonly declaredTypes: string;
}
