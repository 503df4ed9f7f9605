import type { Element, Node } from '../../html/tree.js';
import type { DefinitionEntry } from '../content.js';
import { flattenToInlines } from '../inlines.js';
import type { ContentReader } from '../reader.js';
import { withAnchors } from './anchors.js';
import { collectListChildren } from './list.js';

export function readDefinitions(list: Element, reader: ContentReader): void {
  const entries: DefinitionEntry[] = [];
  const parts = collectListChildren(list, isTerm, reader);
  for (let index = 0; index < parts.length;) {
    const part = parts[index];
    if (isTerm(part)) {
      const term = flattenToInlines(
        reader.collectBlocks(() => reader.readNode(parts[index++])),
        ' ',
      );
      if (term.length > 0) entries.push(withAnchors({ term, blocks: [] }, part));
    } else {
      const blocks = reader.collectBlocks(() => {
        while (index < parts.length && !isTerm(parts[index])) reader.readNode(parts[index++]);
      });
      const last = entries.at(-1);
      if (last?.blocks.length === 0) last.blocks = blocks;
      else if (blocks.length > 0) entries.push({ term: [], blocks });
    }
  }
  reader.flow.endParagraph();
  // A list without terms is only used for indentation, as on wikis.
  if (entries.some(({ term }) => term.length > 0)) reader.flow.addBlock({ type: 'definitions', entries });
  else for (const block of entries.flatMap(({ blocks }) => blocks)) reader.flow.addBlock(block);
}

function isTerm(node: Node): node is Element & { tag: 'dt' } {
  return node.type === 'element' && node.tag === 'dt';
}
