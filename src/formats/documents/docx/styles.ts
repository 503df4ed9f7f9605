import type { XmlElement } from '../../xml/xml.js';
import type { ParagraphRole } from '../write/paragraphs.js';
import { getRoleForStyle } from '../write/paragraphs.js';
import type { TextStyle } from '../write/runs.js';
import { isMonospacedFont } from '../write/runs.js';

/** Inheritance chains are short, but a corrupt file may contain a cycle. */
const MAX_INHERITANCE_DEPTH = 12;
const BODY_TEXT_LEVEL = 9;

/** Returns the `w:val` of the property `name`. */
export const getPropertyValue = (properties: XmlElement | undefined, name: string) =>
  properties?.getChild(name)?.getAttribute('val');

/** A toggle property is enabled if it is present, unless its value disables it. */
export const isEnabled = (property: XmlElement | undefined) =>
  property !== undefined && !/^(?:0|false|off|none)$/.test(property.getAttribute('val') ?? '');

export class DocxStyles {
  readonly language: string | undefined;
  private readonly styles = new Map<string | undefined, XmlElement>();

  constructor(styleSheet: XmlElement | undefined) {
    for (const style of styleSheet?.getChildren('style') ?? [])
      this.styles.set(style.getAttribute('styleId') ?? '', style);
    this.language = styleSheet?.getChild('docDefaults')?.findAll('lang')[0]?.getAttribute('val');
  }

  getRole(properties: XmlElement | undefined): ParagraphRole {
    const getOutlineLevel = (paragraphProperties: XmlElement | undefined) => {
      const level = paragraphProperties?.getChild('outlineLvl')?.getUnsignedInt('val');
      return level === undefined ? undefined : level < BODY_TEXT_LEVEL ? level + 1 : 0;
    };
    const styleRole = this.findInherited(
      getPropertyValue(properties, 'pStyle'),
      (style) =>
        getRoleForStyle(getPropertyValue(style, 'name') ?? '') ?? getOutlineLevel(style.getChild('pPr')),
    );
    return styleRole || getOutlineLevel(properties) || undefined;
  }

  /** Returns the ID of a paragraph's list and its level in that list. */
  getListLevel(properties: XmlElement | undefined): { id: string | undefined; level: number } {
    const readNumberingProperty = (name: string) => {
      const readValue = (paragraphProperties: XmlElement | undefined) =>
        getPropertyValue(paragraphProperties?.getChild('numPr'), name);
      return (
        readValue(properties) ??
        this.findInherited(getPropertyValue(properties, 'pStyle'), (style) =>
          readValue(style.getChild('pPr')),
        )
      );
    };
    return { id: readNumberingProperty('numId'), level: Number(readNumberingProperty('ilvl')) || 0 };
  }

  /** Returns `undefined` if the run is hidden. */
  getTextStyle(properties: XmlElement | undefined): TextStyle | undefined {
    if (!properties) return {};
    const readRunProperty = (name: string) => this.findRunProperty(properties, name);
    if (isEnabled(readRunProperty('vanish'))) return undefined;
    const position = readRunProperty('vertAlign')?.getAttribute('val');
    return {
      strong: isEnabled(readRunProperty('b')),
      em: isEnabled(readRunProperty('i')),
      s: isEnabled(readRunProperty('strike')) || isEnabled(readRunProperty('dstrike')),
      sup: position === 'superscript',
      sub: position === 'subscript',
      code: isMonospacedFont(this.getFont(properties)),
    };
  }

  getFont(properties: XmlElement | undefined): string {
    return (properties && this.findRunProperty(properties, 'rFonts')?.getAttribute('ascii')) ?? '';
  }

  private findRunProperty(properties: XmlElement, name: string): XmlElement | undefined {
    return (
      properties.getChild(name) ??
      this.findInherited(getPropertyValue(properties, 'rStyle'), (style) =>
        style.getChild('rPr')?.getChild(name),
      )
    );
  }

  /** Returns the first defined result of `read` for style `id` and then its base styles. */
  private findInherited<Value>(
    id: string | undefined,
    read: (style: XmlElement) => Value | undefined,
  ): Value | undefined {
    let style = this.styles.get(id);
    for (let depth = 0; style && depth < MAX_INHERITANCE_DEPTH; depth++) {
      const value = read(style);
      if (value !== undefined) return value;
      style = this.styles.get(getPropertyValue(style, 'basedOn'));
    }
    return undefined;
  }
}
