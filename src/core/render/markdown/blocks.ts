import type { Block, Content, DefinitionEntry, Inline, ListBlock } from '../content.js';
import type { LeafListener } from '../leaves.js';
import { toPlainText } from '../text.js';
import { createFence, escapeTex } from './escape.js';
import { writeInlines } from './inlines.js';
import { writeTable } from './table.js';

/** Writes GitHub Flavored Markdown, with its footnotes, alerts and `$` math. */
export function writeMarkdown({ blocks, footnotes }: Content, onLeaf?: LeafListener): string {
  const body = blocks.length > 0 ? [writeBlocks(blocks, '', onLeaf)] : [];
  const notes = footnotes.map((note) => `[^${note.number}]: ${writeBlocks(note.blocks, '    ', onLeaf)}`);
  return body.concat(notes).join('\n\n');
}

/**
 * `linePrefix` starts every line except the first. Passing it down writes each line once, at any nesting
 * depth.
 */
function writeBlocks(
  blocks: readonly Block[],
  linePrefix: string,
  onLeaf?: LeafListener,
  inItem = false,
): string {
  let markdown = '';
  let previous: Block | undefined;
  let usesAlternateMarker = false;
  for (const block of blocks.some(isGroup) ? flattenGroups(blocks) : blocks) {
    // Two consecutive lists with the same marker would be parsed as one.
    usesAlternateMarker = !usesAlternateMarker && isSameListType(previous, block);
    if (previous)
      markdown +=
        inItem && canFollowDirectly(previous, block) ? `\n${linePrefix}` : writeBlankLine(linePrefix);
    markdown +=
      block.type === 'list'
        ? writeList(block, usesAlternateMarker, linePrefix, onLeaf)
        : writeBlock(block, linePrefix, onLeaf);
    previous = block;
  }
  return markdown;
}

type GroupBlock = Block & { type: 'figure' | 'definitions' };

function isGroup(block: Block): block is GroupBlock {
  return block.type === 'figure' || block.type === 'definitions';
}

/** Markdown has no figures or definition lists, so their blocks are written in sequence. */
function flattenGroups(blocks: readonly Block[], parts: Block[] = []): Block[] {
  for (const block of blocks) {
    if (!isGroup(block)) parts.push(block);
    else if (block.type === 'figure') flattenGroups(block.blocks.concat(block.caption), parts);
    else for (const entry of block.entries) flattenGroups(toDefinitionBlocks(entry), parts);
  }
  return parts;
}

/** `term` is set on the paragraph that stands for a definition's term. */
type MarkdownBlock = Block & { term?: Inline[] };

function toDefinitionBlocks({ term, blocks }: DefinitionEntry): MarkdownBlock[] {
  if (term.length === 0) return blocks;
  const isPlainText = term.every((inline) => typeof inline === 'string');
  const content: Inline[] = isPlainText ? [{ type: 'strong', content: term }] : term;
  return [{ type: 'paragraph', content, term }, ...blocks];
}

function isSameListType(previous: Block | undefined, block: Block): boolean {
  if (previous?.type !== 'list' || block.type !== 'list') return false;
  return (previous.start === undefined) === (block.start === undefined);
}

/** A list can interrupt a paragraph only if it is bulleted or starts at 1, and begins with text. */
function canFollowDirectly(previous: Block, block: Block): boolean {
  if (previous.type !== 'paragraph' || block.type !== 'list') return false;
  return (block.start ?? 1) === 1 && block.items[0].blocks[0].type === 'paragraph';
}

function writeBlock(block: MarkdownBlock, linePrefix: string, onLeaf?: LeafListener): string {
  if (block.type === 'quote') return `> ${writeBlocks(block.blocks, `${linePrefix}> `, onLeaf)}`;
  if (block.type === 'callout') return writeCallout(block, `${linePrefix}> `, onLeaf);
  const lines = writeLeaf(block);
  const markdown =
    linePrefix && lines.includes('\n')
      ? lines.replace(/\n(\n)?/g, (_, blank) => (blank ? writeBlankLine(linePrefix) : `\n${linePrefix}`))
      : lines;
  onLeaf?.(block.term ?? block, markdown);
  return markdown;
}

function writeBlankLine(linePrefix: string): string {
  return linePrefix ? `\n${linePrefix.trimEnd()}\n${linePrefix}` : '\n\n';
}

function writeLeaf(block: Block): string {
  switch (block.type) {
    case 'paragraph':
      return writeInlines(block.content, 'paragraph');
    case 'heading': {
      const text = writeInlines(block.content, 'line');
      return `${'#'.repeat(block.level)} ${text.endsWith('#') ? text.replace(/(^| )(#+)$/, '$1\\$2') : text}`;
    }
    case 'table':
      return writeTable(block);
    case 'codeBlock': {
      const fence = createFence(block.text, 3);
      return `${fence}${block.language ?? ''}\n${block.text}\n${fence}`;
    }
    case 'mathBlock':
      return `$$\n${escapeTex(block.tex)}\n$$`;
    case 'embed':
      return writeInlines([{ type: 'link', url: block.url, content: [block.title] }], 'paragraph');
    default:
      return '---';
  }
}

/** An alert displays its `kind` as its title, so a title equal to `kind` is omitted. */
export function hasRedundantTitle({ kind, blocks }: Block & { type: 'callout' }): boolean {
  const [first] = blocks;
  return blocks.length > 1 && first.type === 'paragraph' && toPlainText(first.content).toLowerCase() === kind;
}

function writeCallout(
  callout: Block & { type: 'callout' },
  linePrefix: string,
  onLeaf?: LeafListener,
): string {
  const { kind, blocks } = callout;
  const body = hasRedundantTitle(callout) ? blocks.slice(1) : blocks;
  const separator = body[0].type === 'paragraph' ? `\n${linePrefix}` : writeBlankLine(linePrefix);
  return `> [!${kind.toUpperCase()}]${separator}${writeBlocks(body, linePrefix, onLeaf)}`;
}

function writeList(
  { start, items }: ListBlock,
  usesAlternateMarker: boolean,
  linePrefix: string,
  onLeaf?: LeafListener,
): string {
  const lines = items.map(({ blocks, checked }, index) => {
    const marker =
      start === undefined
        ? usesAlternateMarker
          ? '* '
          : '- '
        : `${start + index}${usesAlternateMarker ? ')' : '.'} `;
    const checkbox = checked === undefined ? '' : checked ? '[x] ' : '[ ] ';
    return marker + checkbox + writeBlocks(blocks, linePrefix + ' '.repeat(marker.length), onLeaf, true);
  });
  return lines.join(`\n${linePrefix}`);
}
