import type { Element } from '../html/tree.js';
import type { Content } from './content.js';
import { readElement } from './elements/element.js';
import { readTextNode } from './elements/text.js';
import { ContentReader, type NodeHandlers, type ReadContentOptions } from './reader.js';

const NODE_HANDLERS: NodeHandlers = { readElement, readText: readTextNode };

/** Converts `root` to content. It does not modify the tree, and copies nothing executable. */
export function readContent(root: Element, options: ReadContentOptions = {}): Content {
  const reader = new ContentReader(root, options, NODE_HANDLERS);
  const blocks = reader.collectBlocks(() => reader.readElement(root));
  return { blocks, footnotes: reader.footnotes.readFootnotes(options.onFootnote) };
}
