import type { Chunk } from '../core/render/chunk.js';

export interface PassageQuery {
  chunks: Chunk[];
  query: string;
}

/** A few paragraphs, so that five passages fit in the default `max_length`. */
export const PASSAGE_LENGTH = 900;
const MAX_PASSAGES = 50;
/** A first chunk has its heading in its content too. At 1 or more, a common word in a signature ranks first. */
const HEADING_WEIGHT = 0.5;
/** A longer term also matches the words that it starts, which stands in for stemming in any language. */
const MIN_PREFIX_LENGTH = 4;
const UNSPACED_SCRIPT = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]`;
/** A word, or one character of a script that has no spaces. */
const TERM = new RegExp(String.raw`${UNSPACED_SCRIPT}|[[\p{L}\p{N}\p{M}]--${UNSPACED_SCRIPT}]+`, 'gv');

/** Returns the chunks that match `query`, best first by BM25, each under a line that names its section. */
export async function rankPassages({ chunks, query }: PassageQuery): Promise<string[]> {
  const { default: MiniSearch } = await import('minisearch');
  const index = new MiniSearch({
    fields: ['content', 'headings'],
    tokenize: (text) => text.normalize('NFKC').match(TERM) ?? [],
  });
  index.addAll(chunks.map(({ content, headings }, id) => ({ id, content, headings: headings.join(' ') })));
  return index
    .search(query, {
      boost: { headings: HEADING_WEIGHT },
      prefix: (term) => term.length >= MIN_PREFIX_LENGTH,
    })
    .slice(0, MAX_PASSAGES)
    .map(({ id }) => formatPassage(chunks[id]));
}

function formatPassage({ headings, anchor, content }: Chunk): string {
  const location = [headings.join(' > '), anchor && `(#${anchor})`].filter(Boolean).join(' ');
  return `[Passage${location && ` in ${location}`}]\n${content}`;
}
