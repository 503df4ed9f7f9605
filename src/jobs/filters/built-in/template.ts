import type { DocumentHead } from '../document.js';

const PLACEHOLDER = /\{([^{}]+)\}/g;

export const listPlaceholders = (template: string) =>
  Array.from(template.matchAll(PLACEHOLDER), ([, name]) => name);

/** Replaces each `{name}` with its value. Returns undefined if any value is missing or empty. */
export function expandTemplate(
  template: string,
  getValue: (name: string) => string | undefined,
): string | undefined {
  if (!listPlaceholders(template).every(getValue)) return undefined;
  return template.replace(PLACEHOLDER, (_, name) => getValue(name) as string);
}

/** Resolves a `name` used in an option: `url`, `type` or `source` first, then metadata, then fields. */
export function getDocumentValues(document: DocumentHead, name: string): readonly string[] {
  if (name === 'url' || name === 'type' || name === 'source') return [document[name]];
  const values = document.metadata.all(name);
  if (values.length > 0 || !Object.hasOwn(document.fields, name)) return values;
  return [document.fields[name] ?? []]
    .flat()
    .map((value) => (typeof value === 'object' ? JSON.stringify(value) : String(value)));
}
