import { computeNameMask } from '../../html/attributes.js';
import { Trait } from '../../html/tags.js';
import type { Element } from '../../html/tree.js';
import { listLeaves } from '../leaves.js';
import { hasTexAttribute, readMath } from '../math/read.js';
import { readPageRange } from '../page-numbers.js';
import type { ContentReader } from '../reader.js';
import { getAdjacentElement } from '../traversal.js';
import { readCode, readCodeBlock, readCodeContainer } from './code.js';
import { isCodeByClass, isCodeByStyle } from './code-container.js';
import { readButton, replacesHiddenSibling } from './controls.js';
import { readDefinitions } from './definitions.js';
import { readEmbed } from './embed.js';
import { readFigure } from './figure.js';
import { readHeading } from './heading.js';
import { readImage, readNoscript } from './image.js';
import { readLink } from './link.js';
import { readList, readOrphanItem } from './list.js';
import { readCallout, readQuote } from './quote.js';
import { getClassRole } from './roles.js';
import { readRuby } from './ruby.js';
import {
  createStyleHandler,
  readBold,
  readDropCap,
  readQuotation,
  readSeparatedElement,
  readSpan,
  readSuperscript,
} from './span.js';
import { readTableElement } from './table.js';

type ElementHandler = (element: Element, reader: ContentReader) => void;

const skipElement: ElementHandler = (element, { flow }) =>
  element.traits & Trait.Block ? flow.endParagraph() : flow.addBoundary();

/** Beyond the nesting limit, a container's content is added to its parent. */
function withNestingLimit(read: ElementHandler): ElementHandler {
  return (element, reader) => (reader.canNest ? read(element, reader) : reader.readGeneric(element));
}

const HANDLERS: readonly (readonly [tags: string, read: ElementHandler])[] = [
  ['a', readLink],
  ['span font', readSpan],
  ['b strong', readBold],
  ['i em cite dfn var', createStyleHandler('emphasis')],
  ['s del strike', createStyleHandler('strike')],
  ['sub', createStyleHandler('subscript')],
  ['mark', createStyleHandler('highlight')],
  ['sup', readSuperscript],
  ['q', readQuotation],
  ['ruby', readRuby],
  ['code kbd samp tt', readCode],
  ['br', (_, { flow }) => flow.addLineBreak()],
  ['hr', (_, { flow }) => flow.addBlock({ type: 'rule' })],
  ['h1 h2 h3 h4 h5 h6', readHeading],
  ['pre xmp listing plaintext', readCodeBlock],
  ['ul ol menu dir', withNestingLimit(readList)],
  ['li', withNestingLimit(readOrphanItem)],
  ['dl', withNestingLimit(readDefinitions)],
  ['blockquote', withNestingLimit(readQuote)],
  ['figure', withNestingLimit(readFigure)],
  ['table', withNestingLimit(readTableElement)],
  ['img amp-img', readImage],
  ['noscript', readNoscript],
  ['iframe embed video audio amp-iframe amp-video amp-youtube lite-youtube', readEmbed],
  ['math mjx-container script', readMath],
  ['button', readButton],
  ['d-footnote', (element, { footnotes }) => footnotes.addSidenoteReference(element)],
  ['svg canvas input select textarea option optgroup map rt clipboard-copy mat-icon', skipElement],
];

const HANDLER_BY_TAG = new Map(HANDLERS.flatMap(([tags, read]) => tags.split(' ').map((tag) => [tag, read])));

const MARKER_TAGS = new Set(['sup', 'a', 'span', 'button', 'label']);
const STYLE_ATTRIBUTE = computeNameMask('style');

/** Reads `element` according to the role of its class, or else its tag. */
export function readElement(element: Element, reader: ContentReader): void {
  const pages = element.hasAttributes() ? readPageRange(element) : undefined;
  if (!pages) readByRoleOrTag(element, reader);
  else {
    const blocks = reader.collectBlocks(() => readByRoleOrTag(element, reader));
    for (const leaf of listLeaves(blocks)) if ('type' in leaf) leaf.pages = pages;
    for (const block of blocks) reader.flow.addBlock(block);
  }
}

function readByRoleOrTag(element: Element, reader: ContentReader): void {
  if (isPossibleWordBoundary(element)) reader.flow.addBoundary();
  const read = HANDLER_BY_TAG.get(element.tag);
  if (!read && element.traits & Trait.Unrendered) return;
  if (element.tag === 'aside' && reader.footnotes.isCopy(element)) return;
  if (MARKER_TAGS.has(element.tag) && reader.footnotes.addMarkerReference(element)) return;
  if (element.hasAttributes() && (readByAttribute(element, reader) || readByRole(element, reader))) return;
  if (read) read(element, reader);
  else if (element.tag === 'div' && element.attribute('role') === 'heading') readHeading(element, reader);
  else reader.readGeneric(element);
}

/** Adjacent formatting elements are parts of one word, as in `<b>un</b><i>Known</i>`. */
function isPossibleWordBoundary({ parent, previous, traits, tag }: Element): boolean {
  // A photo credit follows its caption with no space.
  if (previous?.type === 'text') return parent?.tag === 'figcaption';
  if (previous?.type !== 'element' || traits & Trait.Block) return false;
  if (tag === 'wbr' || previous.tag === 'wbr') return false;
  return !(traits & previous.traits & Trait.Formatting) || tag === 'a' || previous.tag === 'a';
}

/** Returns false unless an attribute marks `element` as a formula or as code. */
function readByAttribute(element: Element, reader: ContentReader): boolean {
  if (hasTexAttribute(element)) return readMath(element, reader);
  return (
    element.mayHaveAttributes(STYLE_ATTRIBUTE) && isCodeByStyle(element) && readCodeContainer(element, reader)
  );
}

/** Returns false if `element` has no role, or its structure does not match the role of its class. */
function readByRole(element: Element, reader: ContentReader): boolean {
  const role = getClassRole(element);
  if (role === undefined || element.tag === 'body' || element.tag === 'html') return false;
  const isGeneric = !HANDLER_BY_TAG.has(element.tag) || element.tag === 'span';
  switch (role) {
    case 'spoken':
    case 'control':
      if (role === 'spoken' && replacesHiddenSibling(element, reader)) return false;
      skipElement(element, reader);
      return true;
    case 'language':
      return getAdjacentElement(element, 'next')?.tag === 'pre';
    case 'math':
      return isGeneric && readMath(element, reader);
    case 'editor':
      if (element.tag !== 'div') return false;
      readCodeBlock(element, reader);
      return true;
    case 'code':
      return isCodeByClass(element) && readCodeContainer(element, reader);
    case 'callout':
      return reader.canNest && readCallout(element, reader);
    case 'figure':
      if (element.tag !== 'div' || !reader.canNest) return false;
      readFigure(element, reader);
      return true;
    case 'sidenote':
      if (reader.footnotes.isCopy(element)) return true;
      return element.tag === 'span' && reader.footnotes.addSidenoteReference(element);
    case 'dropCap':
      return readDropCap(element, reader);
    case 'row':
    case 'block':
      if (isGeneric && !element.tag.includes('-'))
        return readSeparatedElement(element, role === 'row', reader);
      if (element.tag !== 'img') reader.flow.addSpace();
      return false;
    default:
      return false;
  }
}
