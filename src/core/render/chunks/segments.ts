import type { Block, Content, Footnote } from '../content.js';
import type { SectionPart, SectionTitle } from '../sections.js';
import { isSection, parseSections } from '../sections.js';

/** Consecutive blocks that are in the same sections. No chunk spans two segments. */
export interface Segment {
  /** Outermost first. */
  path: SectionTitle[];
  /** Kept with the start of `body`. A heading that is directly followed by a subsection joins that. */
  headings: Block[];
  body: Block[];
  footnotes: Footnote[];
}

export function listSegments({ blocks, footnotes }: Content): Segment[] {
  const segments: Segment[] = [];
  addSegments(parseSections(blocks), [], [], segments);
  if (footnotes.length > 0) segments.push({ path: [], headings: [], body: [], footnotes });
  return segments;
}

function addSegments(
  parts: readonly SectionPart[],
  path: SectionTitle[],
  firstHeadings: Block[],
  segments: Segment[],
): void {
  let headings = firstHeadings;
  let body: Block[] = [];
  const flushSegment = () => {
    if (headings.length + body.length > 0) segments.push(createSegment(path, headings, body));
    [headings, body] = [[], []];
  };
  for (const part of parts) {
    if (!isSection(part)) {
      body.push(part);
      continue;
    }
    if (body.length > 0) flushSegment();
    const title = part.titles.find(({ anchors }) => anchors) ?? part.titles[0];
    addSegments(part.parts, [...path, title], [...headings, part.head], segments);
    headings = [];
  }
  flushSegment();
}

/** Terms are rejoined with their definition, so that the chunk is written as the whole content is. */
function createSegment(path: SectionTitle[], headings: Block[], body: Block[]): Segment {
  const head = headings.at(-1);
  if (head?.type !== 'definitions') return { path, headings, body, footnotes: [] };
  const entries = head.entries.with(-1, { ...head.entries[head.entries.length - 1], blocks: body });
  return { path, headings: headings.slice(0, -1), body: [{ ...head, entries }], footnotes: [] };
}
