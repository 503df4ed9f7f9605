// Recognises code that is not in a `<pre>`, and the header that some highlighters put inside one.
import { Trait } from '../../html/tags.js';
import type { Element } from '../../html/tree.js';
import { findElement } from '../../html/walk.js';
import { findNearStart, getAdjacentElement, getLeadingElement, readShortText } from '../traversal.js';
import { isKnownLanguage, readDeclaredLanguage } from './code-language.js';
import { LINE_CLASS } from './code-text.js';

const CONTAINER_TAGS = new Set(['div', 'span', 'section', 'p']);
/** An element with one of these inside wraps a code block, or is prose. */
const NON_CODE_TAGS = new Set(['pre', 'table', 'p', 'ul', 'img', 'textarea', 'blockquote']);
const MONOSPACE_FONT = /font(?:-family)?:[^;]*(?:mono|consolas|courier|menlo|monaco)/i;

/** Whether `element`, which has a code block's class, has no `<pre>` and holds the code itself. */
export function isCodeByClass(element: Element): boolean {
  const first = getLeadingElement(element);
  const hasLineElements =
    first?.tag === 'div' && (LINE_CLASS.test(first.className) || first.className === 'foldopen');
  const hasLanguage =
    first?.tag !== 'code' &&
    (element.traits & Trait.Block) !== 0 &&
    (element.hasAttribute('data-lang') || readDeclaredLanguage(element) !== undefined);
  return (hasLineElements || hasLanguage) && holdsOnlyCode(element);
}

/** Whether `element` is styled as preformatted monospace lines, as text pasted from an editor is. */
export function isCodeByStyle(element: Element): boolean {
  const style = element.attribute('style');
  if (!style || !isPreformattedStyle(style) || !MONOSPACE_FONT.test(style) || !holdsOnlyCode(element))
    return false;
  if (element.traits & Trait.Block) return true;
  // Word processors style each run of a line this way.
  return element.children.some((child) => child.type === 'text' && child.text.trim().includes('\n'));
}

export const isPreformattedStyle = (style: string) =>
  /white-space: ?(?:pre(?!-line)|break-spaces)/.test(style);

function holdsOnlyCode(element: Element): boolean {
  return (
    CONTAINER_TAGS.has(element.tag) &&
    !findElement(element, ({ tag, traits }) => NON_CODE_TAGS.has(tag) || (traits & Trait.Heading) !== 0)
  );
}

const MAX_HEADER_LENGTH = 100;
const MAX_HEADER_DEPTH = 4;
const HEADER_CLASS =
  /(?:^|[\s_-])(?:head(?:er)?|toolbar|title(?:bar)?|lang(?:uage)?|label|filename)(?:\s|$)/i;

/** Returns the element at the start of `block` that holds a language label, a file name or buttons. */
export function findCodeHeader(block: Element): Element | undefined {
  let isInCode = block.tag === 'code';
  let element = getLeadingElement(block);
  for (let depth = 0; element && depth < MAX_HEADER_DEPTH; depth++) {
    if (isCodeHeader(element, isInCode)) return element;
    isInCode ||= element.tag === 'code';
    element = getLeadingElement(element);
  }
  return undefined;
}

function isCodeHeader(element: Element, isInCode: boolean): boolean {
  const next = getAdjacentElement(element, 'next');
  const label = next && element.tag !== 'code' && readShortText(element, MAX_HEADER_LENGTH);
  if (!label || LINE_CLASS.test(element.className) || containsTag(element, 'code')) return false;
  // A highlighter's token may have a class such as `title`, so a span counts only outside the code.
  if (!(element.traits & Trait.Block)) {
    const precedesCode = !isInCode && (next.tag === 'code' || next.tag === 'button');
    return precedesCode && (isKnownLanguage(label) || HEADER_CLASS.test(element.className));
  }
  if (HEADER_CLASS.test(element.className) || containsTag(element, 'button')) return true;
  return !isInCode && isKnownLanguage(label) && (containsTag(next, 'code') || containsTag(next, 'button'));
}

function containsTag(element: Element, tag: string): boolean {
  return element.tag === tag || findNearStart(element, (descendant) => descendant.tag === tag) !== undefined;
}
