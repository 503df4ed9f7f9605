import type { Block, Inline } from './content.js';

const BREAK: Inline = { type: 'break' };
/** Between the cells of a table that is nested in a cell. */
const CELL_SEPARATOR = ' | ';

/** Appends `inline` to `content`, merging adjacent text and adjacent code. */
export function appendInline(content: Inline[], inline: Inline): void {
  const last = content.length > 0 ? content[content.length - 1] : undefined;
  if (typeof last === 'string' && typeof inline === 'string') content[content.length - 1] = last + inline;
  else if (isCode(last) && isCode(inline))
    content[content.length - 1] = { type: 'code', text: last.text + inline.text };
  else content.push(inline);
}

function isCode(inline: Inline | undefined): inline is Extract<Inline, { type: 'code' }> {
  return typeof inline === 'object' && inline.type === 'code';
}

/**
 * Flattens `blocks` to inline content joined by `separator`, for headings, captions and cells, which cannot
 * contain blocks.
 */
export function flattenToInlines(blocks: readonly Block[], separator: Inline = BREAK): Inline[] {
  if (blocks.length === 1 && blocks[0].type === 'paragraph') return blocks[0].content;
  const content: Inline[] = [];
  for (const line of flattenToLines(blocks)) {
    if (line.length === 0) continue;
    if (content.length > 0) appendInline(content, separator);
    for (const inline of line) appendInline(content, inline);
  }
  return content;
}

function flattenToLines(blocks: readonly Block[]): Inline[][] {
  return blocks.flatMap((block): Inline[][] => {
    switch (block.type) {
      case 'paragraph':
      case 'heading':
        return [block.content];
      case 'quote':
      case 'callout':
        return flattenToLines(block.blocks);
      case 'figure':
        return flattenToLines(block.blocks.concat(block.caption));
      case 'definitions':
        return block.entries.flatMap((entry) => [entry.term].concat(flattenToLines(entry.blocks)));
      case 'list':
        return block.items.flatMap((item) => flattenToLines(item.blocks));
      case 'table':
        return [block.caption].concat(
          block.rows.map((row) => {
            const cells = row.map(
              ({ blocks }): Block => ({ type: 'paragraph', content: flattenToInlines(blocks, ' ') }),
            );
            return flattenToInlines(cells, CELL_SEPARATOR);
          }),
        );
      case 'codeBlock':
        return block.text.split('\n').map((text) => (text.trim() ? [{ type: 'code', text }] : []));
      case 'mathBlock':
        return [[{ type: 'math', tex: block.tex.replace(/\s+/g, ' ') }]];
      case 'embed':
        return [[{ type: 'link', url: block.url, content: [block.title] }]];
      default:
        return [];
    }
  });
}

/** Returns the inlines of `blocks` in order, with each span replaced by its content. */
export function listInlineLeaves(blocks: readonly Block[]): Inline[] {
  const expandSpan = (inline: Inline): Inline[] =>
    typeof inline === 'object' && 'content' in inline ? inline.content.flatMap(expandSpan) : [inline];
  return flattenToLines(blocks).flat().flatMap(expandSpan);
}
