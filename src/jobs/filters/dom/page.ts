import type { Document, Element } from '../../../core/html/tree.js';
import { createElement } from '../../../core/html/tree.js';
import { findClosest, findElement, normalizeWhitespace } from '../../../core/html/walk.js';
import { MEDIA_TYPES } from '../../../core/media-types.js';
import type { DocumentHead, FilterDocument } from '../document.js';
import type { Metadata, MetadataValues } from '../metadata.js';
import { DomElement, DomScope } from './element.js';
import { addNoindexRange } from './noindex-ranges.js';

/** A parsed page, which DOM filters edit in place. */
export class DomPage extends DomScope<Document> {
  /** The document as it was before the DOM step. */
  readonly document: DocumentHead;
  /** State shared by the DOM filters of one step. It is discarded with the page. */
  readonly scratch = new Map<string, unknown>();
  readonly #input: FilterDocument;
  readonly #metadataChanges = new Map<string, [name: string, values: string[]]>();
  #hasNoindexRanges: true | undefined;

  constructor(document: FilterDocument) {
    super(document.tree());
    this.document = this.#input = document;
  }

  get url(): string {
    return this.document.url;
  }

  get head(): DomElement {
    return new DomElement(this.node.head);
  }

  get body(): DomElement {
    return new DomElement(this.node.body);
  }

  /** Encloses `element` in `<!--noindex-->` and `<!--endnoindex-->`. */
  markNoindex(element: Element): void {
    addNoindexRange(element);
    this.#hasNoindexRanges = true;
  }

  /** The text of `<title>`, or an empty string. */
  get title(): string {
    return normalizeWhitespace(this.#findTitleElement()?.text ?? '');
  }

  set title(title: string) {
    if (!this.#findTitleElement()) this.node.head.append(createElement('title'));
    (this.#findTitleElement() as DomElement).text = title;
  }

  /** The document's metadata, including changes made on this page. */
  get metadata(): Metadata {
    return this.#input.metadata.with(this.#getMetadataChanges());
  }

  /** Appends `values` to the metadata `name`, and adds a `<meta>` tag for each. */
  addMetadata(name: string, values: string | readonly string[]): void {
    const key = name.toLowerCase();
    const change = this.#metadataChanges.get(key) ?? [name, [...this.#input.metadata.all(name)]];
    this.#metadataChanges.set(key, change);
    const { head } = this.node;
    for (const content of [values].flat().map(String)) {
      change[1].push(content);
      head.append(createElement('meta', { name, content }));
    }
  }

  /** Replaces the values and `<meta>` tags of `name`. An empty array removes them. */
  setMetadata(name: string, values: string | readonly string[]): void {
    const key = name.toLowerCase();
    for (const tag of this.metaTags(name)) tag.remove();
    this.#metadataChanges.set(key, [name, []]);
    this.addMetadata(name, values);
  }

  /** Returns the `<meta>` tags in `<head>` whose name equals `name`, ignoring case. */
  metaTags(name: string): DomElement[] {
    const key = name.toLowerCase();
    return this.head.selectAll('meta[name]').filter((tag) => tag.attribute('name')?.toLowerCase() === key);
  }

  /** Returns the edited document. The tree is passed on without being serialized. */
  finish(): FilterDocument {
    return this.#input.with({
      content: this.node,
      hasNoindexRanges: this.#hasNoindexRanges,
      type: MEDIA_TYPES.html,
      metadata: this.#getMetadataChanges(),
    });
  }

  #getMetadataChanges(): MetadataValues {
    return Object.fromEntries(this.#metadataChanges.values());
  }

  #findTitleElement(): DomElement | undefined {
    const title = findElement(
      this.node,
      (node) => node.tag === 'title' && !findClosest(node, ({ tag }) => tag === 'svg'),
    );
    return title && new DomElement(title);
  }
}
