import type { Element, Node } from '../../html/tree.js';
import type { Block, ListBlock, ListItem } from '../content.js';
import type { ContentReader } from '../reader.js';
import { getLeadingElement, isBlankOrComment } from '../traversal.js';

/** Markdown's item numbers have at most nine digits, and no sign. */
const MAX_START = 900_000_000;

const LIST_TAGS = new Set(['ul', 'ol', 'menu', 'dir', 'dl']);

export function readList(element: Element, reader: ContentReader): void {
  const parts = collectListChildren(element, isItem, reader);
  const items: ListItem[] = [];
  let start = element.tag === 'ol' ? (readNumberAttribute(element, 'start') ?? 1) : undefined;
  // A reversed list becomes one list per item, because Markdown numbering only ascends.
  let countdown =
    start !== undefined && element.hasAttribute('reversed')
      ? (readNumberAttribute(element, 'start') ?? parts.filter(isItem).length)
      : 0;
  const flushList = () => {
    const list: ListBlock =
      start === undefined
        ? { type: 'list', items: items.splice(0) }
        : { type: 'list', items: items.splice(0), start };
    if (list.items.length > 0) reader.flow.addBlock(list);
  };

  reader.flow.endParagraph();
  for (let index = 0; index < parts.length;) {
    const part = parts[index];
    if (!isItem(part)) {
      const orphanBlocks = reader.collectBlocks(() => {
        while (index < parts.length && !isItem(parts[index])) reader.readNode(parts[index++]);
      });
      addOrphanBlocks(orphanBlocks, items, reader);
      continue;
    }
    index++;
    if (start !== undefined) {
      const value = countdown > 0 ? countdown-- : readNumberAttribute(part, 'value');
      if (value !== undefined && value !== start + items.length) {
        flushList();
        start = value;
      }
    }
    const item = readItem(part, reader);
    const [first] = item.blocks;
    if (first?.type === 'list' && items.length > 0 && start === undefined)
      addOrphanBlocks(item.blocks, items, reader);
    else if (first) items.push(item);
    else if (start !== undefined && items.length === 0 && !reader.isIncluded(part)) start++;
  }
  flushList();
}

function isItem(node: Node): node is Element & { tag: 'li' } {
  return node.type === 'element' && node.tag === 'li';
}

/** Returns the children of `list`, unwrapping the containers that some pages put around items. */
export function collectListChildren(
  list: Element,
  isPart: (node: Node) => boolean,
  reader: ContentReader,
): Node[] {
  const parts: Node[] = [];
  for (let child = list.firstChild; child; child = child.next) {
    const previous = parts.at(-1);
    if (isBlankOrComment(child) && (!previous || isPart(previous))) continue;
    const first =
      child.type === 'element' && !isPart(child) && !LIST_TAGS.has(child.tag) && getLeadingElement(child);
    if (!first || !isPart(first) || !reader.isIncluded(child)) parts.push(child);
    else for (let sibling: Node | null = first; sibling; sibling = sibling.next) parts.push(sibling);
  }
  return parts;
}

/** Reads an `<li>` whose parent is not a list. */
export function readOrphanItem(element: Element, reader: ContentReader): void {
  const item = readItem(element, reader);
  reader.flow.endParagraph();
  if (item.blocks.length > 0) reader.flow.addOrphanItem(item);
}

function readItem(element: Element, reader: ContentReader): ListItem {
  const blocks = reader.isIncluded(element) ? reader.readBlocks(element) : [];
  let checkbox = getLeadingElement(element);
  if (checkbox?.tag === 'p' || checkbox?.tag === 'label') checkbox = getLeadingElement(checkbox);
  const isTask =
    checkbox?.tag === 'input' && checkbox.attribute('type') === 'checkbox' && blocks[0]?.type === 'paragraph';
  return isTask ? { blocks, checked: checkbox?.hasAttribute('checked') } : { blocks };
}

/**
 * Appends `blocks` to the last item. Editors emit a nested list as a sibling of its item, and browsers
 * display it under that item.
 */
function addOrphanBlocks(blocks: readonly Block[], items: readonly ListItem[], reader: ContentReader): void {
  const last = items.at(-1);
  for (const block of blocks) {
    const previous = last?.blocks.at(-1);
    if (!last) reader.flow.addBlock(block);
    else if (isBulleted(previous) && isBulleted(block))
      for (const item of block.items) previous.items.push(item);
    else last.blocks.push(block);
  }
}

function isBulleted(block: Block | undefined): block is ListBlock {
  return block?.type === 'list' && block.start === undefined;
}

function readNumberAttribute(element: Element, attribute: string): number | undefined {
  const number = Number.parseInt(element.attribute(attribute) ?? '', 10);
  return number >= 0 && number <= MAX_START ? number : undefined;
}
