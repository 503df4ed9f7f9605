import type { Content } from './content.js';
import type { SectionLocation } from './sections.js';
import { listSections, parseSections, toLocation } from './sections.js';
import type { SourceMap, TextRange } from './source-map.js';

/** A heading, or a term that has an anchor. The range covers its section, subsections included. */
export interface OutlineEntry extends SectionLocation, TextRange {
  /** 1 to 6 for a heading. A term's level is one more than that of the section around it. */
  level: number;
  text: string;
}

export function buildOutline(content: Content, sourceMap: SourceMap): OutlineEntry[] {
  return listSections(parseSections(content.blocks)).flatMap(({ level, titles, blocks }) => {
    const range = sourceMap.getBlocksRange(blocks) ?? { start: 0, end: sourceMap.output.length };
    return titles
      .filter((title, index) => title.text && (index === 0 || title.anchors))
      .map((title) => ({ level, text: title.text, ...toLocation(title), ...range }));
  });
}
