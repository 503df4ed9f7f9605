import type { Results, Value } from '../record.js';
import { isNestedRecord, valuesIn } from '../record.js';

/** Alternative element names that third-party scrapers use for the same field. */
const ALIASES: Record<string, string[]> = {
  author_name: ['authors', 'author', 'creators'],
  journal_name: ['journal'],
  journal_issn: ['issn'],
  date_published: ['date'],
  supplementary_file: ['supplementary_material'],
};
const NAME_FIELDS = ['name', 'givenName', 'familyName'];

export type Person = Partial<Record<'name' | 'givenName' | 'familyName' | 'institution', string>>;

/** Returns the trimmed values of the bibliographic field `name`, including empty ones. */
export function getTextsByName(results: Results, name: string): string[] {
  const toText = (value: Value) => String((Array.isArray(value) ? value.find(Boolean) : value) ?? '').trim();
  const getTexts = (key: string) =>
    valuesIn(results[key]).flatMap((value) => (isNestedRecord(value) ? [] : toText(value)));
  return [name, ...(ALIASES[name] ?? [])].map(getTexts).find((texts) => texts.some(Boolean)) ?? [];
}

/**
 * People are either an element with children, or parallel lists such as `author_name` and
 * `author_institution`.
 */
export function readPeople(results: Results, role: string): Person[] {
  const groups = valuesIn(results[role]).filter(isNestedRecord);
  if (groups.length > 0) {
    const fields = [...NAME_FIELDS, 'institution'];
    const createEntry = (person: Results, field: string) => [field, getTextsByName(person, field).join('; ')];
    return groups.map((person) =>
      omitEmptyValues(Object.fromEntries(fields.map((field) => createEntry(person, field)))),
    );
  }
  const columns = NAME_FIELDS.map((field) => [field, getTextsByName(results, `${role}_${field}`)] as const);
  const length = Math.max(...columns.map(([, texts]) => texts.length));
  const institutions = getTextsByName(results, `${role}_institution`);
  // If the counts differ, institutions cannot be matched to people.
  if (institutions.length === length) columns.push(['institution', institutions]);
  const createPerson = (index: number) =>
    omitEmptyValues(Object.fromEntries(columns.map(([field, texts]) => [field, texts[index]])));
  return Array.from({ length }, (_, index) => createPerson(index)).filter((person) => !isEmpty(person));
}

const isEmpty = (value: unknown) => !value || (typeof value === 'object' && Object.keys(value).length === 0);

export function omitEmptyValues<Fields extends object>(record: Fields): Partial<Fields> {
  return Object.fromEntries(Object.entries(record).filter(([, value]) => !isEmpty(value))) as Partial<Fields>;
}
