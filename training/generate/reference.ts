import type { LayoutBlock, PageLayout } from '../../src/core/content/layout.js';
import { isHeading } from '../../src/core/content/structure.js';
import { prepareLayout } from '../../src/core/extract/prepare.js';
import { parseHtml } from '../../src/core/html/parse.js';
import type { Document, Element } from '../../src/core/html/tree.js';
import { containsNode } from '../../src/core/html/walk.js';
import { readMarkup } from '../../src/core/metadata/markup.js';
import { compileCss } from '../../src/core/query/css.js';

export const segmentDocument = (document: Document): PageLayout =>
  prepareLayout(document, readMarkup(document));

export function segmentHtml(html: string): { document: Document; layout: PageLayout } {
  const document = parseHtml(html);
  return { document, layout: segmentDocument(document) };
}

/** Returns the `text` and `parts` of a label whose content is the visible blocks among `blocks`. */
export function createReference(blocks: readonly LayoutBlock[]): { text: string; parts: string[] } {
  const visibleBlocks = blocks.filter(({ box }) => !box.hiddenBy);
  return {
    text: visibleBlocks.map(({ text }) => text).join('\n'),
    parts: visibleBlocks
      .filter((block) => isHeading(block) || ['pre', 'dt'].includes(block.box.element.tag))
      .map(({ text }) => text),
  };
}

/** Returns the reference of the blocks that are inside `containers`, but in no element that `navigation` selects. */
export function selectReference(
  { document, layout }: ReturnType<typeof segmentHtml>,
  containers: readonly Element[],
  navigation: string | undefined,
): ReturnType<typeof createReference> {
  const excluded = navigation ? compileCss(navigation).all(document) : [];
  const isInside = (elements: readonly Element[], { textNodes: [node] }: LayoutBlock) =>
    elements.some((element) => containsNode(element, node));
  return createReference(
    layout.blocks.filter((block) => isInside(containers, block) && !isInside(excluded, block)),
  );
}
