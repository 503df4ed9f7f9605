import type { Element, Node } from '../../html/tree.js';
import type { ContentReader } from '../reader.js';
import { getClassRole } from './roles.js';

/** A figure that lacks either content or a caption is replaced by its blocks. */
export function readFigure(element: Element, reader: ContentReader): void {
  const captions: Node[] = [];
  const blocks = reader.collectBlocks(() => {
    for (let child = element.firstChild; child; child = child.next) {
      if (!isCaption(child)) reader.readNode(child);
      else {
        captions.push(child);
        reader.flow.endParagraph();
      }
    }
  });
  const caption = reader.collectBlocks(() => {
    for (const part of captions) reader.readNode(part);
  });
  reader.flow.endParagraph();
  if (blocks.length > 0 && caption.length > 0) reader.flow.addBlock({ type: 'figure', blocks, caption });
  else for (const block of blocks.concat(caption)) reader.flow.addBlock(block);
}

function isCaption(node: Node): boolean {
  return node.type === 'element' && (node.tag === 'figcaption' || getClassRole(node) === 'caption');
}
