import type { Element } from '../../../core/html/tree.js';
import { createElement, Text } from '../../../core/html/tree.js';

const STYLE_TAGS = ['strong', 'em', 's', 'sup', 'sub', 'code'] as const;

/** The formatting of a text run, keyed by the HTML tag that represents it. */
export type TextStyle = { [Tag in (typeof STYLE_TAGS)[number]]?: boolean };

const MONOSPACED_FONT = /courier|consolas|menlo|monaco|mono\b|source code/i;

export const isMonospacedFont = (font: string) => MONOSPACED_FONT.test(font);

/**
 * Editors split text into runs at every edit, so a run is merged with the previous one if their styles match.
 */
export function appendRun(parent: Element, text: string, style: TextStyle): void {
  if (!text) return;
  let target = parent;
  for (const tag of STYLE_TAGS) if (style[tag]) target = getOrAppendElement(target, tag);
  target.append(new Text(text));
}

/** Returns the last child of `parent` if it links to `href`, and otherwise appends a new link. */
export function getOrAppendLink(parent: Element, href: string | undefined): Element {
  // An internal link has no target after conversion.
  if (!href || href.startsWith('#')) return parent;
  const last = parent.lastChild;
  if (last?.type === 'element' && last.attribute('href') === href) return last;
  return appendElement(parent, 'a', { href });
}

function getOrAppendElement(parent: Element, tag: string): Element {
  const last = parent.lastChild;
  return last?.type === 'element' && last.tag === tag && !last.hasAttributes()
    ? last
    : appendElement(parent, tag);
}

export function appendElement(
  parent: Element,
  tag: string,
  attributes?: Readonly<Record<string, string>>,
): Element {
  const element = createElement(tag, attributes);
  parent.append(element);
  return element;
}

/** An embedded image has no URL, but its `alt` text is useful to filters. */
export function appendImage(parent: Element, alt = '', src = ''): void {
  const isHttpUrl = /^https?:/.test(src);
  if (alt || isHttpUrl) appendElement(parent, 'img', isHttpUrl ? { src, alt } : { alt });
}
