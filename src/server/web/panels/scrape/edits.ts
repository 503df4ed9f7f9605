// The edits of a scraper that need the page: each asks the server for matches or for a selector.
import type { PickerRequest, PickerResponse } from '../../../picker/schemas.js';
import type { OpenedPage, PickedElement } from '../../picker/index.js';
import { callPicker, ViewTree } from '../../picker/index.js';
import type { ScraperDraft, ScraperField } from './definition.js';
import { findNameInSelector, READINGS, suggestName, suggestReading } from './readings.js';

/** The page in the viewer. `link` is set if it is a page that a field links to. */
export interface ShownPage {
  page: OpenedPage;
  link?: Pick<ScraperField, 'id' | 'path'>;
}

export type FieldMatches = PickerResponse<'matches'>['fields'];

/** The clicks that a selector was inferred from. */
export interface Examples {
  examples: number[];
  excluded: number[];
}

export async function fetchMatches(
  draft: ScraperDraft,
  { page, link }: ShownPage,
  signal: AbortSignal,
): Promise<FieldMatches> {
  if (draft.fields.length === 0) return [];
  const request = { snapshot: page.snapshot, definition: String(draft), follow: link?.path };
  return (await callPicker('matches', request, signal)).fields;
}

/** Followables are listed after elements, and may share a name with one. */
export function getMatches(fields: FieldMatches, { path, isFollowable }: ScraperField): number[] {
  const namesakes = fields.filter((other) => JSON.stringify(other.path) === JSON.stringify(path));
  return namesakes.at(isFollowable ? -1 : 0)?.matches ?? [];
}

export const isRecord = ({ children }: ScraperField) => children.length > 0;

/** The examples of each selector that was inferred for a page. Without them, its first match is the example. */
const examplesByPage = new WeakMap<OpenedPage, Map<unknown, Examples>>();

/** One edit of `draft`. Each method returns the field that it added or changed. */
export class PageEdit {
  readonly #draft: ScraperDraft;
  readonly #shown: ShownPage;
  readonly #matches: FieldMatches;
  readonly #signal: AbortSignal;
  readonly #tree: ViewTree;
  readonly #examples: Map<unknown, Examples>;

  static async start(draft: ScraperDraft, shown: ShownPage, signal: AbortSignal): Promise<PageEdit> {
    return new PageEdit(draft, shown, await fetchMatches(draft, shown, signal), signal);
  }

  private constructor(draft: ScraperDraft, shown: ShownPage, matches: FieldMatches, signal: AbortSignal) {
    this.#draft = draft;
    this.#shown = shown;
    this.#matches = matches;
    this.#signal = signal;
    this.#tree = ViewTree.from(shown.page.view);
    this.#examples = examplesByPage.get(shown.page) ?? new Map();
    examplesByPage.set(shown.page, this.#examples);
  }

  /** Adds a field for the element, inside the record that contains it. A field that has it already is returned. */
  async addField({ index, attribute }: PickedElement): Promise<ScraperField> {
    const { fields } = this.#draft;
    const existing = fields.find(
      (field) =>
        this.#getMatches(field).includes(index) && (!attribute || field.element.attribute === attribute),
    );
    if (existing) return existing;
    const record = fields.findLast(
      (field) => isRecord(field) && this.#findMatchAround(field, index) !== undefined,
    );
    const link = record ? undefined : this.#draft.getField(this.#shown.link?.id);
    const inferred = await this.#infer(record ? 'single' : 'repeated', [index], [], record);
    const { selector } = inferred;
    const tags = this.#tree
      .getAncestry(index)
      .slice(0, 2)
      .map((other) => this.#tree.getElement(other)?.tag);
    const name = inferred.attribute ? 'image' : suggestName(selector, tags);
    const element = { selector, ...suggestReading(attribute ?? inferred.attribute), follow: link?.name };
    return this.#draft.addField(record ?? link?.parent, name, element);
  }

  /** Adds a field for the link around or inside each match of `field`. */
  async addLinkField(field: ScraperField): Promise<ScraperField> {
    const [example] = this.#getExamples(field).examples;
    const link = this.#tree.findLink(example) as number;
    const kind = isRepeated(this.#matches, field) ? 'repeated' : 'single';
    const selector =
      link === example
        ? field.element.selector
        : (await this.#infer(kind, [link], [], getScope(field))).selector;
    const element = { selector, ...READINGS.Link, follow: field.element.follow };
    return this.#draft.addField(field.parent, 'link', element);
  }

  async setRepeated(field: ScraperField, shouldRepeat: boolean): Promise<ScraperField> {
    const examples = this.#getExamples(field).examples.slice(0, 1);
    const kind = shouldRepeat ? 'repeated' : 'single';
    field.element.selector = (await this.#infer(kind, examples, [], getScope(field))).selector;
    return field;
  }

  /** Excludes the match at the element `index` or, if there is none, includes that element. */
  async toggleMatch(field: ScraperField, index: number): Promise<ScraperField> {
    const match = this.#findMatchAround(field, index);
    const previous = this.#getExamples(field);
    const isOutside = (outer: number) => (inner: number) => !this.#tree.getAncestry(inner).includes(outer);
    let examples =
      match === undefined ? [...previous.examples, index] : previous.examples.filter(isOutside(match));
    const excluded =
      match === undefined
        ? previous.excluded.filter((other) => isOutside(other)(index))
        : [...previous.excluded, match];
    if (examples.length === 0)
      examples = this.#getMatches(field)
        .filter((other) => other !== match)
        .slice(0, 1);
    if (examples.length === 0) throw new Error('This is the only match. To drop it, remove the field.');
    const kind = isRecord(field) ? 'record' : 'repeated';
    field.element.selector = (await this.#infer(kind, examples, excluded, getScope(field))).selector;
    return field;
  }

  /** Creates a record around each match of `field`, and moves into it every sibling that lies within them. */
  async groupIntoRecords(field: ScraperField): Promise<ScraperField> {
    const { selector, matches } = await this.#infer('record', this.#getExamples(field).examples, []);
    const records = new Set(matches);
    const isInRecord = (index: number) => this.#tree.findContainer(index, records) !== undefined;
    const isMember = (sibling: ScraperField) =>
      !sibling.isFollowable &&
      sibling.element.follow === field.element.follow &&
      this.#getMatches(sibling).length > 0 &&
      this.#getMatches(sibling).every(isInRecord);
    const members = this.#draft
      .getSiblings(field.parent)
      .filter((sibling) => sibling.id === field.id || isMember(sibling));
    for (const member of members)
      if (this.#getMatches(member).some((index) => records.has(index))) member.element.selector = '.';
    return this.#draft.groupFields(members, findNameInSelector(selector) ?? 'item', selector);
  }

  #getMatches(field: ScraperField): number[] {
    return getMatches(this.#matches, field);
  }

  #findMatchAround(field: ScraperField, index: number): number | undefined {
    return this.#tree.findContainer(index, new Set(this.#getMatches(field)));
  }

  #getExamples(field: ScraperField): Examples {
    const known = this.#examples.get(field.element.selector);
    const matchesField = (index: number) => this.#findMatchAround(field, index) !== undefined;
    return known?.examples.every(matchesField)
      ? known
      : { examples: this.#getMatches(field).slice(0, 1), excluded: [] };
  }

  async #infer(
    kind: PickerRequest<'selector'>['kind'],
    examples: number[],
    excluded: number[],
    scope?: ScraperField,
  ): Promise<PickerResponse<'selector'>> {
    const { snapshot } = this.#shown.page;
    const scopes = scope && this.#getMatches(scope);
    const inferred = await callPicker(
      'selector',
      { snapshot, kind, examples, excluded, scopes },
      this.#signal,
    );
    this.#examples.set(inferred.selector, { examples, excluded });
    return inferred;
  }
}

/** Returns the record in whose matches `field` is evaluated. A field that follows a link has the whole page. */
export function getScope({ element, parent }: ScraperField): ScraperField | undefined {
  if (element.follow || !parent) return undefined;
  return parent.element.selector ? parent : getScope(parent);
}

/** Whether `field` has more matches than there are records, or more than one outside a record. */
export function isRepeated(matches: FieldMatches, field: ScraperField): boolean {
  const scope = getScope(field);
  return getMatches(matches, field).length > (scope ? getMatches(matches, scope).length : 1);
}
