import type { Extraction } from '../../core/extract/extraction.js';
import type { Block } from '../../core/render/content.js';
import { listLeaves, toLeafBlock } from '../../core/render/leaves.js';
import { toPlainText, writeText } from '../../core/render/text.js';

const REFERENCES_HEADING =
  /^[\d. ]*(?:references?(?: list| cited)?|bibliography|(?:literature|works) cited|literatur(?:verzeichnis)?|r[ée]f[ée]rences|bibliographie|refer[eê]ncias|bibliograf[ií]a|参考文献)[:.]?$/i;

/**
 * Returns the text of each heading, paragraph, list item, table and footnote of the main content. A wall or an
 * error page has none, so that its teaser is not taken for the full text.
 */
export function readParagraphs(extraction: Extraction, includesReferences: boolean): string[] {
  const { content, status } = extraction.toResult();
  if (status !== 'ok') return [];
  const blocks = listLeaves(content.blocks).map(toLeafBlock);
  return [
    ...(includesReferences ? blocks : omitReferences(blocks)).map((block) =>
      writeText({ blocks: [block], footnotes: [] }),
    ),
    ...content.footnotes.map((footnote) => writeText({ blocks: [], footnotes: [footnote] })),
  ].filter(Boolean);
}

function omitReferences(blocks: Block[]): Block[] {
  let omittedLevel = Infinity;
  return blocks.filter((block) => {
    if (block.type === 'heading' && block.level <= omittedLevel)
      omittedLevel = REFERENCES_HEADING.test(toPlainText(block.content)) ? block.level : Infinity;
    return omittedLevel === Infinity;
  });
}
