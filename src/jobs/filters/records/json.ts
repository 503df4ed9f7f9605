import { jsonValueToText } from '../../../formats/json/numbers.js';
import { escapeXml } from '../../../formats/xml/escape.js';

/**
 * Returns the values at a `path` such as `data.items` or `shops.*.stock`. A non-numeric key is looked up in
 * each item of an array.
 */
export function getValuesAtPath(root: unknown, path: string): unknown[] {
  const getChildValues = (value: unknown, key: string): unknown[] => {
    if (typeof value !== 'object' || value === null) return [];
    if (key === '*') return Object.values(value);
    if (Array.isArray(value) && !/^\d+$/.test(key)) return value.flatMap((item) => getChildValues(item, key));
    return Object.hasOwn(value, key) ? [(value as Record<string, unknown>)[key]] : [];
  };
  return (path ? path.split('.') : []).reduce(
    (values, key) => values.flatMap((value) => getChildValues(value, key)),
    [root],
  );
}

const NAME_LETTERS = 'A-Za-z_À-ÖØ-öø-˿Ͱ-ͽͿ-\u1fff\u2c00-\u2fef\u3001-\ud7ff';
const INVALID_NAME_CHARACTER = new RegExp(`[^\\u0300-\\u036f${NAME_LETTERS}\\d.-]`, 'gu');
const NAME_START = new RegExp(`^[${NAME_LETTERS}]`);

function toXmlName(key: string): string {
  const name = key.replace(INVALID_NAME_CHARACTER, '_');
  return NAME_START.test(name) ? name : `_${name}`;
}

/**
 * Keys become elements. An array repeats its key's element, and an array without a key contains `<item>`
 * elements.
 */
export function serializeAsXml(root: string, data: unknown): string {
  const serializeElement = (name: string, value: unknown): string => {
    if (typeof value !== 'object' || value === null)
      return `<${name}>${escapeXml(jsonValueToText(value))}</${name}>`;
    let inner = '';
    for (const [key, propertyValue] of Array.isArray(value)
      ? [['item', value] as const]
      : Object.entries(value)) {
      const childName = toXmlName(key);
      for (const item of Array.isArray(propertyValue) ? propertyValue : [propertyValue])
        inner += serializeElement(childName, item);
    }
    return `<${name}>${inner}</${name}>`;
  };
  return serializeElement(root, data);
}
