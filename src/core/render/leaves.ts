import type { Block, Inline } from './content.js';

/** What a format writes as one piece of text: a block without child blocks, a table, or a term. */
export type Leaf = Block | Inline[];

/** Called with each leaf and the text written for it, in output order. */
export type LeafListener = (leaf: Leaf, text: string) => void;

/** Returns the leaves of `blocks`, in order. */
export function listLeaves(blocks: readonly Block[], leaves: Leaf[] = []): Leaf[] {
  for (const block of blocks) {
    if (block.type === 'list') for (const item of block.items) listLeaves(item.blocks, leaves);
    else if (block.type === 'definitions') {
      for (const entry of block.entries) {
        leaves.push(entry.term);
        listLeaves(entry.blocks, leaves);
      }
    } else if ('blocks' in block) {
      listLeaves(block.blocks, leaves);
      if (block.type === 'figure') listLeaves(block.caption, leaves);
    } else leaves.push(block);
  }
  return leaves;
}

export function toLeafBlock(leaf: Leaf): Block {
  return Array.isArray(leaf) ? { type: 'paragraph', content: leaf } : leaf;
}

/** Passes `text` to `onLeaf`, and returns it. */
export function reportLeaf(leaf: Leaf, text: string, onLeaf: LeafListener | undefined): string {
  onLeaf?.(leaf, text);
  return text;
}
