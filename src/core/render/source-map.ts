import type { Block, Content } from './content.js';
import type { Leaf, LeafListener } from './leaves.js';
import { listLeaves, toLeafBlock } from './leaves.js';
import type { Format } from './render.js';
import { renderContent } from './render.js';

/** Offsets in UTF-16 code units, for `slice`. */
export interface TextRange {
  start: number;
  end: number;
}

/** Content as written in a format, with the offsets of its leaves. */
export class SourceMap {
  readonly output: string;
  readonly #ranges = new Map<Leaf, TextRange>();

  /** `prefix`, such as front matter, starts the output. */
  constructor(content: Content, format: Format, prefix = '') {
    const written: Parameters<LeafListener>[] = [];
    this.output = prefix + renderContent(content, format, (leaf, text) => written.push([leaf, text]));
    // A formatter function reports nothing, so it is called again for each leaf.
    if (typeof format === 'function') {
      for (const leaf of listLeaves(content.blocks.concat(content.footnotes.flatMap(({ blocks }) => blocks))))
        written.push([leaf, format({ blocks: [toLeafBlock(leaf)], footnotes: [] }).trim()]);
    }
    let cursor = prefix.length;
    for (const [leaf, text] of written) {
      const start = text ? this.output.indexOf(text, cursor) : -1;
      if (start < 0) continue;
      cursor = start + text.length;
      this.#ranges.set(leaf, { start, end: cursor });
    }
  }

  getLeafRange(leaf: Leaf): TextRange | undefined {
    return this.#ranges.get(leaf);
  }

  /** Returns the range from the first leaf of `blocks` to the last, if any was written. */
  getBlocksRange(blocks: readonly Block[]): TextRange | undefined {
    const ranges = listLeaves(blocks).flatMap((leaf) => this.#ranges.get(leaf) ?? []);
    return ranges.length > 0 ? { start: ranges[0].start, end: ranges[ranges.length - 1].end } : undefined;
  }
}
