import { escapeAttribute, escapeText } from 'entities/escape';
import { Trait } from './tags.js';
import type { Element, Node } from './tree.js';
import { Document } from './tree.js';
import { walkTree } from './walk.js';

/** Raw text elements in which character references are decoded. */
export const ESCAPABLE_RAW_TEXT: ReadonlySet<string> = new Set(['title', 'textarea']);

/** Serialises `node` without sanitising it. Use `render/` for HTML that is safe to embed. */
export function getOuterHtml(node: Node): string {
  if (node instanceof Document) return `<!DOCTYPE html>${getInnerHtml(node)}`;
  return node.type === 'element'
    ? serializeNodeStart(node) + getInnerHtml(node) + serializeEndTag(node)
    : serializeNodeStart(node);
}

export function getInnerHtml(root: Element): string {
  let html = '';
  walkTree(
    root,
    (node) => {
      html += serializeNodeStart(node);
      return true;
    },
    (element) => {
      html += serializeEndTag(element);
    },
  );
  return html;
}

function serializeNodeStart(node: Node): string {
  if (node.type === 'comment') return `<!--${node.text.replace(/^(-?)>|(--!?)>/g, '$1$2&gt;')}-->`;
  if (node.type === 'text') {
    const { parent, text } = node;
    const isRawText = parent && parent.traits & Trait.RawText && !ESCAPABLE_RAW_TEXT.has(parent.tag);
    if (isRawText) return text;
    // A parser drops the first line break of these elements.
    const needsExtraNewline =
      !node.previous && text[0] === '\n' && (parent?.tag === 'pre' || parent?.tag === 'textarea');
    return (needsExtraNewline ? '\n' : '') + escapeText(text);
  }
  let tag = `<${node.tag}`;
  if (node.hasAttributes()) {
    for (const [name, value] of node.attributes) tag += ` ${name}="${escapeAttribute(value)}"`;
  }
  return `${tag}>`;
}

function serializeEndTag(element: Element): string {
  return element.traits & Trait.Void ? '' : `</${element.tag}>`;
}
