import { getBaseUrl } from '../../../core/html/urls.js';
import { MEDIA_TYPES } from '../../../core/media-types.js';
import { CHUNK_UNITS, checkChunkSizes, splitIntoChunks } from '../../../core/render/chunk.js';
import { readContent } from '../../../core/render/read.js';
import { renderContent } from '../../../core/render/render.js';
import { SourceMap } from '../../../core/render/source-map.js';
import { readVerbatim } from '../../../core/render/verbatim.js';
import { withTokenMeasure } from '../../../pipeline/tokens.js';
import type { Rendering } from '../content.js';
import type { FilterDocument } from '../document.js';
import { defineFilter } from '../filter.js';
import { isTextOrMarkdown, toConvertedTree } from './convert.js';

/** About 500 tokens, which fits the input limit of common embedding models. */
const DEFAULT_CHUNK_CHARS = 2000;

export const chunkFilter = defineFilter({
  description: 'Splits extracted content, HTML, Markdown or text at headings and blocks',
  options: (z) => ({
    size: z.int().positive().default(DEFAULT_CHUNK_CHARS).describe('maximum size of a chunk'),
    overlap: z.int().min(0).default(0).describe('maximum size of the text repeated from the previous chunk'),
    unit: z.enum(CHUNK_UNITS).default('characters').describe('the unit of size and overlap'),
  }),
  setup(sizes) {
    checkChunkSizes(sizes);
    return withTokenMeasure(sizes);
  },
  accepts: (document) => document.isHtml || isTextOrMarkdown(document),
  async run(document, sizes) {
    const { content, format } = document.rendering ?? (await createRendering(document));
    // Offsets count the front matter that `extract` wrote.
    const text = document.rendering ? document.text() : '';
    const frontMatter = text.slice(0, Math.max(0, text.length - renderContent(content, format).length));
    const chunks = splitIntoChunks(
      content,
      { ...sizes, format },
      new SourceMap(content, format, frontMatter),
    );
    // Skipping keeps the row of an empty page, whose `status` gives the cause.
    if (chunks.length === 0) return 'skip';
    return document.split(chunks, ({ content, url = document.address, ...fields }, chunkNumber) => ({
      content,
      url: url && withFragment(url, fields.anchor),
      fields: {
        chunk: chunkNumber,
        ...fields,
        chunks: undefined,
        ...(chunkNumber > 1 && { comments: undefined, outline: undefined, outlinks: undefined }),
      },
    }));
  },
});

/** Without an `anchor` the URL is unchanged, as its own fragment may be a route or a part's number. */
function withFragment(url: string, anchor: string | null): string {
  return anchor === null ? url : Object.assign(new URL(url), { hash: anchor }).href;
}

async function createRendering(document: FilterDocument): Promise<Rendering> {
  const { tree, plainText } = await toConvertedTree(document);
  const baseUrl = getBaseUrl(tree, document.address);
  const format = document.isHtml ? 'html' : document.type === MEDIA_TYPES.md ? 'markdown' : 'text';
  if (plainText && format !== 'html') return { content: readVerbatim(plainText), format };
  return { content: readContent(tree.body, { baseUrl }), format };
}
