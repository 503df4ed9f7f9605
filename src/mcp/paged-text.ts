export interface TextPart {
  text: string;
  /** The `start_index` of the next part, if there is one. */
  nextIndex?: number;
}

/** A code fence, which may open a list item; a heading, with the blank line after it; or a blank line. */
const MARKDOWN_TOKEN = /^ *(?:(?:[-*]|\d+\.) +)?(`{3,}|~{3,})(.*)|^#{1,6} .*\n\n|\n\n/gm;

/** A tool's complete result, which a caller reads in parts that end at block boundaries. */
export class PagedText {
  readonly text: string;
  /** The start offset of each block after the first, and the length of the text. */
  readonly #boundaries: number[];
  /**
   * A caller may step by `maxLength` instead of following `nextIndex`. For each such index, this has the
   * offset at which the previous part really ended, so that no text is skipped.
   */
  readonly #resumeOffsets = new Map<number, number>();

  private constructor(text: string, boundaries: number[]) {
    this.text = text;
    this.#boundaries = [...boundaries, text.length];
  }

  static fromBlocks(blocks: readonly string[], separator: string): PagedText {
    let offset = 0;
    const boundaries = blocks.slice(0, -1).map((block) => {
      offset += block.length + separator.length;
      return offset;
    });
    return new PagedText(blocks.join(separator), boundaries);
  }

  /** A blank line ends a block, unless it is in a code fence or follows a heading. */
  static fromMarkdown(text: string): PagedText {
    const boundaries: number[] = [];
    let openFence: string | undefined;
    for (const { 0: token, 1: fence, 2: info, index } of text.matchAll(MARKDOWN_TOKEN)) {
      if (!openFence && token === '\n\n') boundaries.push(index + token.length);
      else if (!openFence && fence && !info.includes('`')) openFence = fence;
      else if (openFence && fence?.startsWith(openFence) && !info) openFence = undefined;
    }
    return new PagedText(text, boundaries);
  }

  getPart(startIndex: number, maxLength: number): TextPart {
    const start = this.#resumeOffsets.get(startIndex) ?? startIndex;
    const limit = startIndex + maxLength;
    if (limit >= this.text.length) return { text: this.text.slice(start) };
    const end = this.#findEnd(startIndex, limit);
    this.#resumeOffsets.set(limit, end).delete(end);
    return { text: this.text.slice(start, end), nextIndex: end };
  }

  /** Only a block that fits in no part is split: at a line, else at a word, else between characters. */
  #findEnd(start: number, limit: number): number {
    const maxLength = limit - start;
    const nextBoundaryIndex = this.#boundaries.findIndex((offset) => offset > limit);
    const blockStart = this.#boundaries[nextBoundaryIndex - 1] ?? 0;
    const isBlockTooLong = this.#boundaries[nextBoundaryIndex] - blockStart > maxLength;
    const minEnd = start + Math.ceil(maxLength / 2);
    if (blockStart >= (isBlockTooLong ? minEnd : start + 1)) return blockStart;
    for (const separator of ['\n', ' ']) {
      const end = this.text.lastIndexOf(separator, limit - 1) + 1;
      if (end >= minEnd) return end;
    }
    const splitsSurrogatePair = (this.text.codePointAt(limit - 1) as number) > 0xffff;
    if (!splitsSurrogatePair) return limit;
    return maxLength > 1 ? limit - 1 : limit + 1;
  }
}
