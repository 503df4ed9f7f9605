import type { Element } from '../../html/tree.js';
import type { Inline } from '../content.js';
import { isTrackingPixel, resolveImageSource } from '../images.js';
import { normalizeText } from '../normalize.js';
import type { ContentReader } from '../reader.js';
import { findNearStart, readShortText } from '../traversal.js';
import { getClassRole } from './roles.js';

const MAX_LABEL_LENGTH = 80;
const FILE_NAME = /\.(?:png|gif|jpe?g|svg|webp)$/i;
const CONTROL_TAGS = new Set(['button', 'select', 'textarea']);

/** The words in the class, file or symbol name of an icon, as in `fa-check`, and what the icon displays. */
const SYMBOLS_BY_NAME: readonly (readonly [RegExp, string])[] = [
  [
    /(?:^|[^a-z])(?:xmark|times|cross|close|cancel|unchecked|(?:icon|bi|lucide|octicon)-(?:x|no))(?![a-z])/i,
    '✗',
  ],
  [/(?:^|[^a-z])(?:check(?:mark|ed)?|tick|done|yes|(?:icon|glyphicon)-ok)(?![a-z])/i, '✓'],
  [/(?:^|[^a-z])(?:minus|dash)(?![a-z])/i, '–'],
];

/** Returns the value of a table `cell` that has no text: its icon's label or symbol, or else its small image. */
export function readCellIcon(cell: Element, reader: ContentReader): Inline | undefined {
  // A link in a data cell is an action or a thumbnail. In a header it is a logo that names the column.
  const isControl = (element: Element) =>
    CONTROL_TAGS.has(element.tag) ||
    (cell.tag === 'td' && element.tag === 'a' && element.hasAttribute('href'));
  if (!cell.firstChild || findNearStart(cell, isControl)) return undefined;
  const text = readFirst(cell, readLabel) ?? readFirst(cell, readSymbol);
  if (text) return text;
  const image = reader.includesImages && findNearStart(cell, ({ tag }) => tag === 'img');
  const source = image && !isTrackingPixel(image) && resolveImageSource(image, reader.baseUrl);
  return source ? { type: 'image', alt: '', url: source.url } : undefined;
}

function readFirst(cell: Element, read: (element: Element) => string | undefined): string | undefined {
  const element = findNearStart(cell, (descendant) => Boolean(read(descendant)));
  return element && read(element);
}

function readLabel(element: Element): string | undefined {
  if (element.tag === 'input') return undefined;
  const { firstChild } = element;
  const label =
    element.tag === 'title' && firstChild?.type === 'text'
      ? firstChild.text
      : getClassRole(element) === 'spoken'
        ? readShortText(element, MAX_LABEL_LENGTH)
        : element.attribute('aria-label') || element.attribute('alt') || element.attribute('title');
  return label && label.length <= MAX_LABEL_LENGTH && !FILE_NAME.test(label)
    ? normalizeText(label).trim()
    : undefined;
}

function readSymbol(element: Element): string | undefined {
  if (element.tag === 'input') {
    // An enabled checkbox selects the row, and is no value.
    const isValue = element.attribute('type') === 'checkbox' && element.hasAttribute('disabled');
    return isValue ? (element.hasAttribute('checked') ? '✓' : '✗') : undefined;
  }
  const url = element.attribute('src') ?? element.attribute('href') ?? element.attribute('xlink:href') ?? '';
  // An icon font displays its text, such as `check`, as one glyph.
  const ligature = getClassRole(element) === 'control' ? readShortText(element, MAX_LABEL_LENGTH) : '';
  const fileName = url.startsWith('data:') ? '' : url.slice(url.lastIndexOf('/') + 1);
  const names = `${element.className} ${element.attribute('data-icon') ?? ''} ${fileName} ${ligature}`;
  return SYMBOLS_BY_NAME.find(([pattern]) => pattern.test(names))?.[1];
}
