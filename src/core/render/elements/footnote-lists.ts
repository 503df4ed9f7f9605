// Footnotes with no links: a superscript number refers to an item of a list that is named as footnotes.
import { Trait } from '../../html/tags.js';
import type { Element } from '../../html/tree.js';
import { getNextNode, walkTree } from '../../html/walk.js';
import { getAdjacentElement, getChildElements, getLeadingElement, readShortText } from '../traversal.js';
import { MAX_LABEL_LENGTH, readFootnoteLabel } from './footnote-labels.js';

const LIST_NAME = /(?:foot|end)-?notes?(?![a-z])/i;
const LIST_HEADING =
  /^(?:(?:foot|end ?)?notes|references|fu(?:ß|ss)noten|anmerkungen|notas|note|noten|przypisy|примечания|сноски|脚注|注释|註釋|각주):?$/i;
/** After a variable, a unit or a number, a superscript is an exponent. */
const TEXT_BEFORE_REFERENCE = /(?:[.,;:!?"”’»。，、]|\p{L}{4}|\p{L}{3}\)|\p{sc=Han})\s?$/u;

/** Whether `element` is a superscript number that follows a word or punctuation. */
export function isUnlinkedReference(element: Element): boolean {
  if (element.tag !== 'sup' || !/^\d+$/.test(readFootnoteLabel(element) ?? '')) return false;
  let { previous } = element;
  while (previous?.type === 'element' && previous.tag !== 'sup') previous = previous.lastChild;
  if (previous?.type !== 'text') return previous?.type === 'element';
  return TEXT_BEFORE_REFERENCE.test(previous.text.slice(-6));
}

/** Maps each unlinked reference under `root` to its note, which is in the first footnote list after it. */
export function indexUnlinkedNotes(root: Element): Map<Element, Element> {
  const notesByReference = new Map<Element, Element>();
  let pendingReferences: Element[] = [];
  walkTree(root, (node) => {
    if (node.type !== 'element') return false;
    if (isUnlinkedReference(node)) pendingReferences.push(node);
    if (pendingReferences.length === 0 || !(node.traits & Trait.Block)) return true;
    const notes = readNoteList(node);
    if (notes.size === 0) return true;
    // References count up, which a stray exponent does not.
    let nextNumber = notes.keys().next().value as number;
    for (const reference of pendingReferences) {
      const number = Number(readFootnoteLabel(reference));
      const note = number <= nextNumber && notes.get(number);
      if (note) notesByReference.set(reference, note);
      if (number === nextNumber) nextNumber++;
    }
    pendingReferences = [];
    return false;
  });
  return notesByReference;
}

/** Returns the notes by number, if `element` is the heading or the container of a footnote list. */
function readNoteList(element: Element): Map<number, Element> {
  const notes = new Map<number, Element>();
  const isHeading =
    (element.traits & Trait.Heading || element.tag === 'p') &&
    LIST_HEADING.test(readShortText(element, MAX_LABEL_LENGTH) ?? '');
  const isContainer =
    element.tag !== 'body' &&
    LIST_NAME.test(`${element.className} ${element.attribute('id')} ${element.attribute('role')}`);
  let part = isHeading ? getAdjacentElement(element, 'next') : undefined;
  if (isContainer && !isHeading)
    part = element.tag === 'ol' || element.tag === 'p' ? element : getLeadingElement(element);
  // Skips the list's own heading and rule, and enters its wrappers.
  while (part && (part.traits & Trait.Heading || part.tag === 'hr')) part = getAdjacentElement(part, 'next');
  while (part?.tag === 'div' && readLeadingNumber(part) === undefined) part = getLeadingElement(part);
  if (part?.tag === 'ol') {
    const start = Number(part.attribute('start') ?? 1);
    for (const [index, item] of getChildElements(part).entries()) notes.set(start + index, item);
    return notes;
  }
  for (
    let item = part?.tag === 'ul' ? getLeadingElement(part) : part;
    item;
    item = getAdjacentElement(item, 'next')
  ) {
    const number = readLeadingNumber(item);
    if (
      number === undefined ||
      item.children.some((child) => child.type === 'element' && child.traits & Trait.Block)
    )
      break;
    notes.set(number, item);
  }
  return notes;
}

/** Returns undefined for a wrapper, whose first text is in a block of its own. */
function readLeadingNumber(item: Element): number | undefined {
  for (let node = item.firstChild; node; node = getNextNode(node, item)) {
    if (node.type === 'element' && node.traits & Trait.Block) break;
    if (node.type !== 'text' || node.isBlank()) continue;
    const digits = /^\s*[[(]?(\d{1,4})(?!\d)/.exec(node.text)?.[1];
    return digits === undefined ? undefined : Number(digits);
  }
  return undefined;
}
