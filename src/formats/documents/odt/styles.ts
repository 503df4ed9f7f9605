import type { XmlElement } from '../../xml/xml.js';
import type { ParagraphRole } from '../write/paragraphs.js';
import { getRoleForStyle } from '../write/paragraphs.js';
import type { TextStyle } from '../write/runs.js';
import { isMonospacedFont } from '../write/runs.js';

const MAX_INHERITANCE_DEPTH = 12;

export class OdtStyles {
  readonly language: string | undefined;
  private readonly styles = new Map<string, XmlElement>();
  private readonly automaticStyles = new Set<XmlElement>();

  /**
   * Automatic styles contain direct formatting. Those in `styleSheet` apply only to page headers and are
   * ignored.
   */
  constructor(styleSheet: XmlElement | undefined, content: XmlElement) {
    const namedStyles = styleSheet?.getChild('styles')?.getChildren() ?? [];
    for (const style of content.getChild('automatic-styles')?.getChildren() ?? [])
      this.automaticStyles.add(style);
    for (const style of [...namedStyles, ...this.automaticStyles])
      this.styles.set(`${style.getAttribute('family') ?? style.name} ${style.getAttribute('name')}`, style);
    const defaults = this.styles.get('paragraph undefined')?.getChild('text-properties');
    this.language = `${defaults?.getAttribute('language') ?? ''}-${defaults?.getAttribute('country') ?? ''}`;
  }

  getRole(paragraph: XmlElement): ParagraphRole {
    const styleRole = this.getStyleChain('paragraph', paragraph)
      .map((style) => getRoleForStyle(style.getAttribute('name')?.replaceAll('_20_', ' ') ?? ''))
      .find(Boolean);
    return paragraph.name === 'h' && styleRole !== 'title'
      ? paragraph.getUnsignedInt('outline-level') || 1
      : styleRole;
  }

  /** Returns the style of a span or paragraph merged over `inherited`, or `undefined` if it is hidden. */
  getTextStyle(node: XmlElement, inherited: TextStyle = {}): TextStyle | undefined {
    const styles =
      node.name === 'span'
        ? this.getStyleChain('text', node)
        : this.getStyleChain('paragraph', node).filter((style) => this.automaticStyles.has(style));
    const testProperty = (name: string, predicate: (value: string) => boolean, fallback?: boolean) => {
      const value = styles
        .map((style) => style.getChild('text-properties')?.getAttribute(name))
        .find(Boolean);
      return value ? predicate(value) : fallback;
    };
    if (testProperty('display', (value) => value === 'none')) return undefined;
    return {
      strong: testProperty('font-weight', (value) => /bold|[6-9]00/.test(value), inherited.strong),
      em: testProperty('font-style', (value) => value !== 'normal', inherited.em),
      s: testProperty('text-line-through-style', (value) => value !== 'none', inherited.s),
      sup: testProperty('text-position', (value) => /^(?:super|[1-9])/.test(value), inherited.sup),
      sub: testProperty('text-position', (value) => /^(?:sub|-)/.test(value), inherited.sub),
      code: testProperty('font-name', isMonospacedFont, inherited.code),
    };
  }

  /** Returns the start number of a list level, or `undefined` if it is bulleted. */
  getStartNumber(listStyle: string | undefined, level: number): number | undefined {
    const levelStyles = this.styles.get(`list-style ${listStyle}`)?.getChildren('list-level-style-number');
    const levelStyle = levelStyles?.find(
      (style) => style.getUnsignedInt('level') === level && style.getAttribute('num-format'),
    );
    return levelStyle && (levelStyle.getUnsignedInt('start-value') ?? 1);
  }

  /** Returns a node's style, followed by its ancestor styles. */
  private getStyleChain(family: string, node: XmlElement): XmlElement[] {
    const chain: XmlElement[] = [];
    let name = node.getAttribute('style-name');
    while (name !== undefined && chain.length < MAX_INHERITANCE_DEPTH) {
      const style = this.styles.get(`${family} ${name}`);
      if (style) chain.push(style);
      name = style?.getAttribute('parent-style-name');
    }
    return chain;
  }
}
