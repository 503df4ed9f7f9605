import { Trait } from '../../html/tags.js';
import type { Element } from '../../html/tree.js';
import type { ContentReader } from '../reader.js';
import { findNearStart, getAdjacentElement, readShortText } from '../traversal.js';

/** A button with more text than this is clickable content. */
const MAX_LABEL_LENGTH = 100;
/** "Show more" also expands a panel, but a section title is longer. */
const MIN_TITLE_LENGTH = 16;
const ACTION_LABEL =
  /^(?:copy|copied|show|hide|read|see|view|load|expand|collapse|open|close|toggle|share)\b/i;

/**
 * Skips `button` unless it contains a heading, an accordion question, a glossary term or a zoomable image.
 */
export function readButton(button: Element, reader: ContentReader): void {
  if (isContentButton(button)) {
    reader.readChildren(button);
    return;
  }
  const image = findNearStart(button, ({ tag }) => tag === 'img');
  if (image) reader.readNode(image);
  reader.flow.addBoundary();
}

function isContentButton(button: Element): boolean {
  const label = readShortText(button, MAX_LABEL_LENGTH);
  if (label === '') return false;
  if (
    label === undefined ||
    /[?？؟]/.test(label) ||
    findNearStart(button, isTitle) ||
    isEntireTitle(button, label)
  )
    return true;
  if (ACTION_LABEL.test(label) || button.hasAttribute('aria-haspopup'))
    return isInSentence(button) && !ACTION_LABEL.test(label);
  if (isInSentence(button) || /accordion|faq|collapsible/i.test(button.className)) return true;
  return button.hasAttribute('aria-expanded') && label.length >= MIN_TITLE_LENGTH;
}

function isTitle({ tag, traits }: Element): boolean {
  return (traits & Trait.Heading) !== 0 || tag === 'dt' || tag === 'th' || tag === 'summary';
}

function isEntireTitle({ parent }: Element, label: string): boolean {
  const title = parent && (isTitle(parent) ? parent : parent.parent);
  return !!title && isTitle(title) && readShortText(title, label.length + 2) !== undefined;
}

function isInSentence({ previous, next }: Element): boolean {
  return previous?.type === 'text' && !previous.isBlank() && next?.type === 'text' && !next.isBlank();
}

/** Whether the screen-reader text in `element` replaces an `aria-hidden` sibling that has been excluded. */
export function replacesHiddenSibling(element: Element, reader: ContentReader): boolean {
  return [getAdjacentElement(element, 'previous'), getAdjacentElement(element, 'next')].some(
    (sibling) =>
      sibling?.attribute('aria-hidden') === 'true' &&
      !reader.isIncluded(sibling) &&
      sibling.tag !== 'svg' &&
      /[\p{L}\p{N}]/u.test(readShortText(sibling, MAX_LABEL_LENGTH) ?? ''),
  );
}
