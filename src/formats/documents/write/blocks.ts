import type { Element } from '../../../core/html/tree.js';
import { createElement } from '../../../core/html/tree.js';

interface OpenList {
  element: Element;
  level: number;
  /** The expected number of the next item. */
  nextNumber: number | undefined;
}

/**
 * Appends blocks to an element. Most formats give list items only a level, from which this builds nested
 * lists.
 */
export class BlockWriter {
  readonly parent: Element;
  private readonly openLists: OpenList[] = [];

  constructor(parent: Element) {
    this.parent = parent;
  }

  appendBlock(element: Element): void {
    this.openLists.length = 0;
    this.parent.append(element);
  }

  /** Appends an `<li>` under the last item of a lower `level`. `number` is undefined for a bulleted item. */
  appendListItem(item: Element, level: number, number?: number): void {
    const { openLists } = this;
    while (openLists.length > 1 && openLists[openLists.length - 2].level >= level) openLists.pop();
    let list = openLists.at(-1);
    if (list && list.level >= level && list.nextNumber !== number) openLists.pop();
    list = openLists.at(-1);
    if (!list || list.level < level) {
      const start: Record<string, string> =
        number === undefined || number === 1 ? {} : { start: String(number) };
      const element = createElement(number === undefined ? 'ul' : 'ol', start);
      ((list?.element.lastChild as Element | undefined) ?? this.parent).append(element);
      list = { element, level, nextNumber: number };
      openLists.push(list);
    }
    list.element.append(item);
    list.level = level;
    list.nextNumber = number === undefined ? undefined : number + 1;
  }
}

const LIST_MARKER = /^(?:[•◦▪▫■□●○‣⁃∙·➢➤►✓\uf000-\uf0ff]\s*|[-*+–]\s+|(\d{1,3})[.)]\s+)(?=\S)/;

/** Parses the bullet or number at the start of a line of plain text or PDF text. */
export function parseListMarker(line: string): { length: number; number: number | undefined } | undefined {
  const match = LIST_MARKER.exec(line);
  return match ? { length: match[0].length, number: match[1] ? Number(match[1]) : undefined } : undefined;
}
