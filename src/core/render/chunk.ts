import { createOptionError } from '../errors.js';
import { locateOverlap, locatePieces } from './chunks/offsets.js';
import { prependOverlap } from './chunks/overlap.js';
import { listSegments } from './chunks/segments.js';
import type { Piece } from './chunks/splitter.js';
import { ChunkSplitter } from './chunks/splitter.js';
import type { Content, PageRange } from './content.js';
import { addPageRanges } from './page-numbers.js';
import type { Format } from './render.js';
import { renderContent } from './render.js';
import type { SectionLocation } from './sections.js';
import { toLocation, toTitle } from './sections.js';
import type { TextRange } from './source-map.js';
import { SourceMap } from './source-map.js';

export const CHUNK_UNITS = ['characters', 'tokens'] as const;

/** The chunk options that are plain data. */
export interface ChunkSizes {
  /** The maximum size of a chunk, its overlap included. */
  size: number;
  /** The maximum size of the text that a chunk repeats from the previous chunk of its section. */
  overlap?: number;
  /** The unit of `size` and `overlap`. Characters by default. */
  unit?: (typeof CHUNK_UNITS)[number];
}

export interface ChunkOptions extends ChunkSizes {
  /** Markdown by default. */
  format?: Format;
  /** Returns the size of a text in a unit of the caller's choice. It overrides `unit`. */
  measure?: (text: string) => number;
}

/** The range is that of the chunk's text in the whole content. The anchor is the innermost of `headings`. */
export interface Chunk extends SectionLocation, TextRange {
  /** The headings and definition terms of the sections that contain the chunk, outermost first. */
  headings: string[];
  content: string;
  /** The pages of a PDF that the chunk's paragraphs, tables and other blocks are on. */
  pages?: PageRange;
}

/**
 * Splits `content` at every section, and between blocks where a section exceeds `options.size`. A block, item
 * or row is split only if it exceeds the size by itself. Footnotes come last, with no headings.
 */
export function splitIntoChunks(content: Content, options: ChunkOptions, contentMap?: SourceMap): Chunk[] {
  const { size, overlap = 0, format = 'markdown' } = options;
  checkChunkSizes(options);
  const measure = getMeasure(options);
  const sourceMap = contentMap ?? new SourceMap(content, format);
  const measureContent = (part: Content) => measure(renderContent(part, format));
  const chunks: Chunk[] = [];
  for (const { path, headings, body, footnotes } of listSegments(content)) {
    const pieces: (Piece & { text: string })[] = [];
    const splitter = new ChunkSplitter(
      (part) => measureContent(part) <= (pieces.length > 0 ? size - overlap : size),
      (piece) => {
        const text = renderContent(piece.content, format);
        if (text.trim()) pieces.push({ ...piece, text });
      },
    );
    splitter.splitSection(headings, body);
    splitter.splitFootnotes(footnotes);
    const ranges = locatePieces(pieces, sourceMap, chunks.at(-1)?.end ?? 0);
    for (const [index, piece] of pieces.entries()) {
      // A term that has an anchor is in `path` already.
      const terms = piece.terms.map(({ term }) => toTitle(term, {}));
      const titles = path.concat(terms[0]?.text === path.at(-1)?.text ? terms.slice(1) : terms);
      const chunk: Chunk = {
        headings: titles.flatMap(({ text }) => text || []),
        content: piece.text,
        ...toLocation(titles.findLast(({ anchors, pageUrl }) => anchors ?? pageUrl)),
        ...ranges[index],
      };
      if (overlap > 0 && index > 0) {
        const gap = sourceMap.output.slice(ranges[index - 1].end, chunk.start);
        const extended = prependOverlap(
          pieces[index - 1],
          piece,
          gap,
          (tail, whole) => measureContent(tail) <= overlap && measureContent(whole) <= size,
        );
        if (extended) {
          chunk.content = renderContent(extended.content, format);
          Object.assign(chunk, locateOverlap(chunk, extended.tail, ranges[index - 1], sourceMap));
        }
      }
      chunks.push(chunk);
    }
  }
  addPageRanges(chunks, content.blocks, sourceMap);
  return chunks;
}

export function checkChunkSizes({ size, overlap = 0, unit = 'characters' }: ChunkSizes): void {
  if (!(size >= 1)) throw createOptionError(`The size of a chunk must be 1 or more, not ${size}.`);
  if (typeof overlap !== 'number' || !(overlap >= 0 && overlap <= size - 1))
    throw createOptionError(`The overlap of chunks must be from 0 to ${size - 1}, not ${overlap}.`);
  if (!CHUNK_UNITS.includes(unit))
    throw createOptionError(`The unit of chunks must be ${CHUNK_UNITS.join(' or ')}, not ${unit}.`);
}

function getMeasure({ measure, unit }: ChunkOptions): (text: string) => number {
  if (!measure && unit === 'tokens')
    throw createOptionError('extract() loads no tokenizer: pass chunks.measure, such as countTokens.');
  return measure ?? ((text) => text.length);
}
