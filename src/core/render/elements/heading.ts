import { Trait } from '../../html/tags.js';
import type { Element } from '../../html/tree.js';
import type { Inline } from '../content.js';
import { appendInline, flattenToInlines } from '../inlines.js';
import type { ContentReader } from '../reader.js';
import { withAnchors } from './anchors.js';

/** A heading with more blocks than this is unclosed, and contains the text that follows it. */
const MAX_HEADING_BLOCKS = 3;

export function readHeading(element: Element, reader: ContentReader): void {
  if (reader.heading) {
    reader.readGeneric(element);
    return;
  }
  reader.heading = element;
  const blocks = reader.readBlocks(element);
  reader.heading = undefined;

  const isWellFormed =
    blocks.length <= MAX_HEADING_BLOCKS && blocks.every(({ type }) => type === 'paragraph');
  const blockCount = isWellFormed ? blocks.length : 1;
  const content = toSingleLine(flattenToInlines(blocks.slice(0, blockCount)));
  reader.flow.endParagraph();
  if (content.length > 0)
    reader.flow.addBlock(
      withAnchors({ type: 'heading', level: readHeadingLevel(element), content } as const, element),
    );
  for (const block of blocks.slice(blockCount)) reader.flow.addBlock(block);
}

function readHeadingLevel(heading: Element): number {
  const level = heading.traits & Trait.Heading ? heading.tag[1] : (heading.attribute('aria-level') ?? '');
  return /^[1-6]$/.test(level) ? Number(level) : 2;
}

/** Removes line breaks, and a `strong` span that covers the whole heading. */
function toSingleLine(content: Inline[]): Inline[] {
  const [first] = content;
  if (content.length === 1 && typeof first === 'string') return content;
  if (content.length === 1 && typeof first === 'object' && first.type === 'strong')
    return replaceLineBreaks(first.content);
  return replaceLineBreaks(content);
}

function replaceLineBreaks(content: readonly Inline[]): Inline[] {
  const line: Inline[] = [];
  for (const inline of content) {
    if (typeof inline === 'string') appendInline(line, inline);
    else if (inline.type === 'break') appendInline(line, ' ');
    else line.push('content' in inline ? { ...inline, content: replaceLineBreaks(inline.content) } : inline);
  }
  return line;
}
