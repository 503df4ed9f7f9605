// What a field reads from its matches, and what a new field is called.
import type { ElementFields } from '../../../../jobs/scrapers/definition.js';

export type Reading = Pick<ElementFields, 'attribute' | 'as'>;

export const READINGS = {
  Text: { attribute: undefined, as: 'line' },
  Date: { attribute: undefined, as: 'date' },
  Link: { attribute: 'href', as: 'url' },
  HTML: { attribute: 'html', as: undefined },
} satisfies Record<string, Reading>;

const URL_ATTRIBUTE = /(?:^|-)(?:href|src|url|original|lazy)$/;

/** Returns the label of a field's reading. One that is not in `READINGS` is named after its attribute. */
export function getReadingLabel({ attribute, as }: Reading): string {
  const [label] =
    Object.entries(READINGS).find(([, known]) => known.attribute === attribute && known.as === as) ?? [];
  return label ?? (attribute && attribute !== 'text' ? `Attribute “${attribute}”` : 'As in the JSON');
}

export function suggestReading(attribute: string | undefined): Reading {
  return attribute ? { attribute, as: URL_ATTRIBUTE.test(attribute) ? 'url' : 'line' } : READINGS.Text;
}

const NAME_BY_TAG: Record<string, string> = { time: 'date', p: 'text' };
/** Words in class names that describe the layout, not the value. */
const LAYOUT_WORD =
  /^(?:block|box|col|column|container|content|field|flex|grid|inner|link|row|wrap|wrapper)$/;

/** Returns the last word of the class, ID or attribute value that ends `selector`, if it is descriptive. */
export function findNameInSelector(selector: string): string | undefined {
  const word = /[.#"](?:[\w:-]*[-_:])?([a-z]{3,})[-_]*(?:"\])?$/i.exec(selector)?.[1].toLowerCase();
  return word && !LAYOUT_WORD.test(word) ? word : undefined;
}

/** `tags` are those of the element and its parent. */
export function suggestName(selector: string, tags: (string | undefined)[]): string {
  const isHeading = tags.some((tag) => /^h\d$/.test(tag ?? ''));
  return findNameInSelector(selector) ?? NAME_BY_TAG[tags[0] ?? ''] ?? (isHeading ? 'title' : 'value');
}
