// Footnotes that a script or a style sheet opens. Their markers are not links to them.
import { parseFragment } from '../../html/parse.js';
import { Trait } from '../../html/tags.js';
import type { Element, Node } from '../../html/tree.js';
import { createElement } from '../../html/tree.js';
import {
  findNearStart,
  getAdjacentElement,
  getOnlyElement,
  isHiddenByAttribute,
  readShortText,
} from '../traversal.js';
import { MAX_LABEL_LENGTH, parseFootnoteLabel, readFootnoteLabel } from './footnote-labels.js';

const NOTE_NAME =
  /(?:foot|side|end|margin)[_-]?note|littlefoot|\bm?fn(?![a-z]|-?bracket)|\bref(?:num|body)|noteref/i;
const TEXT_ATTRIBUTES = [
  'data-footnote-content',
  'data-bigfoot-footnote',
  'data-content',
  'data-bs-content',
  'data-tippy-content',
  'data-footnote',
  'data-note',
  'data-text',
  'data-tooltip',
  'title',
];
const TARGET_ATTRIBUTES = [
  'aria-controls',
  'aria-describedby',
  'aria-details',
  'popovertarget',
  'data-target',
  'data-bs-target',
  'data-href',
  'data-footnote',
  'data-footnote-id',
];
const HINT = /^(?:(?:go|jump) to|see|show|read|view|open|foot-?note|note|ref\w*)\b[\w ]{0,24}\.?$/i;
const MAX_MARKER_DEPTH = 3;

/** A quick test that rejects almost all elements that are not a footnote's marker. */
export function mayBeMarker(element: Element): boolean {
  if (element.tag === 'sup' || element.tag === 'button' || element.tag === 'label') return true;
  let node: Node | null = element.firstChild;
  for (let depth = 0; node?.type === 'element' && depth < MAX_MARKER_DEPTH; depth++) node = node.firstChild;
  return node?.type === 'text' && node.maxLength <= MAX_LABEL_LENGTH && /^\s*[[(]?[\d*†‡]/.test(node.text);
}

export function hasNoteName(element: Element): boolean {
  return NOTE_NAME.test(`${element.className} ${element.attribute('id')} ${element.attribute('role')}`);
}

/** Returns the note in `wrapper`, if that holds only a label and a note, as in `<span>1<span>Text</span></span>`. */
export function findWrappedNote(wrapper: Element): { label: string; note: Element } | undefined {
  const { firstChild } = wrapper;
  const label = firstChild?.type === 'text' && parseFootnoteLabel(firstChild.text.trim());
  const note = label && getAdjacentElement(firstChild, 'next');
  return note && !note.next && isPopup(note, wrapper, false) ? { label, note } : undefined;
}

/** Returns the note that directly follows `marker`. */
export function findAdjacentNote(marker: Element): Element | undefined {
  let next = getAdjacentElement(marker, 'next');
  // A checkbox opens a sidenote on narrow screens.
  if (next?.tag === 'input') next = getAdjacentElement(next, 'next');
  return next && isPopup(next, marker, true) ? next : undefined;
}

function isPopup(note: Element, marker: Element, isSibling: boolean): boolean {
  if (note.traits & Trait.Block || readShortText(note, MAX_LABEL_LENGTH) === '') return false;
  // Another marker, or a list of them.
  if (
    readFootnoteLabel(note) ||
    (isSibling && note.tag === marker.tag && note.className === marker.className)
  )
    return false;
  if (note.tag === 'sup' || note.tag === 'a') return false;
  const isTooltip =
    isHiddenByAttribute(note) || /tooltip|popup|popover/i.test(`${note.className} ${note.attribute('role')}`);
  return hasNoteName(note) || (isTooltip && (hasNoteName(marker) || marker.tag === 'sup'));
}

/** Returns the ids that the attributes of `marker` may name as its note. */
export function listTargetIds(marker: Element): string[] {
  const handler = `${marker.attribute('onclick')} ${marker.attribute('href')}`;
  const handlerArguments = Array.from(handler.matchAll(/['"]#?([\w:.-]+)['"]/g), ([, id]) => id);
  return TARGET_ATTRIBUTES.flatMap((name) => marker.attribute(name)?.replace(/^#/, '') ?? []).concat(
    handlerArguments,
  );
}

/** Returns a detached element with the note that an attribute of `marker` holds. */
export function parseAttributeNote(marker: Element): Element | undefined {
  for (const name of TEXT_ATTRIBUTES) {
    const value = marker.attribute(name)?.trim();
    // An id has no space, and "Jump to footnote 1" is a hint.
    if (value?.includes(' ') && !HINT.test(value))
      return createElement(
        'div',
        {},
        name === 'title' && !/<\/\w+>/.test(value) ? [value] : parseFragment(value),
      );
  }
  return undefined;
}

/** Returns `marker` and the elements that it only wraps, any of which may have the attributes. */
export function listMarkerElements(marker: Element): Element[] {
  const elements = [marker];
  for (
    let child = getOnlyElement(marker);
    child && elements.length <= MAX_MARKER_DEPTH;
    child = getOnlyElement(child)
  )
    elements.push(child);
  return elements;
}

export const isSuperscriptMarker = (marker: Element) =>
  marker.tag === 'sup' ||
  marker.parent?.tag === 'sup' ||
  findNearStart(marker, ({ tag }) => tag === 'sup') !== undefined;
