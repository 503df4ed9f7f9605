import { escapeXml } from '../../formats/xml/escape.js';

/**
 * Full-Text RSS's JSON mirrors its RSS, so both are serialized from one tree. An array is a repeated element.
 */
export interface ElementTree {
  [name: string]: ElementValue | ElementValue[];
}

type ElementValue = ElementTree | LeafElement | string | number | undefined;
type Attributes = Record<string, string | number | boolean | undefined>;

/** An element with attributes. */
export class LeafElement {
  readonly attributes: [string, string][];
  readonly text: string | undefined;

  constructor(attributes: Attributes, text?: string) {
    const definedEntries = Object.entries(attributes).filter(([, value]) => value !== undefined);
    this.attributes = definedEntries.map(([name, value]) => [name, String(value)]);
    this.text = text;
  }
}

function listChildren(tree: ElementTree): [string, NonNullable<ElementValue>[]][] {
  return Object.entries(tree).map(([name, values]) => [
    name,
    [values].flat().filter((value) => value !== undefined),
  ]);
}

export function toXml(tree: ElementTree): string {
  return listChildren(tree)
    .flatMap(([name, values]) => values.map((value) => serializeElement(name, value)))
    .join('\n');
}

function serializeElement(name: string, value: NonNullable<ElementValue>): string {
  if (typeof value !== 'object') return `<${name}>${escapeXml(String(value))}</${name}>`;
  if (!(value instanceof LeafElement)) return `<${name}>\n${toXml(value)}\n</${name}>`;
  const attributes = value.attributes.map(([key, text]) => ` ${key}="${escapeXml(text)}"`).join('');
  return `<${name}${attributes}${value.text === undefined ? '/>' : `>${escapeXml(value.text)}</${name}>`}`;
}

/** An element that occurs once becomes a single value; a repeated element becomes an array. */
export function toJson(tree: ElementTree): object {
  const entries = listChildren(tree).map(([name, values]) => {
    const jsonValues = values.map(toJsonValue);
    return [name.replace(':', '_'), jsonValues.length > 1 ? jsonValues : jsonValues[0]];
  });
  return Object.fromEntries(entries);
}

function toJsonValue(value: NonNullable<ElementValue>): unknown {
  if (typeof value !== 'object') return String(value);
  if (!(value instanceof LeafElement)) return toJson(value);
  return value.text ?? { '@attributes': Object.fromEntries(value.attributes) };
}
