// The language detector's data is an object literal with an object for each n-gram, which takes a thread 160 ms
// and 26 MB to evaluate. The build replaces it with one string, which is searched in place.

/** For each n-gram, its score by language index. */
export type NgramScores = Record<string, Record<number, number> | undefined>;

/** Returns one line per n-gram, in sorted order: the n-gram, a tab, and a character pair per language. */
export function packNgrams(ngrams: NgramScores): string {
  const packScores = (scores = {}) =>
    Object.entries<number>(scores)
      .flat()
      .map((value) => String.fromCharCode(Number(value) + VALUE_OFFSET))
      .join('');
  return Object.keys(ngrams)
    .sort()
    .map((ngram) => `${ngram}\t${packScores(ngrams[ngram])}\n`)
    .join('');
}

/** Keeps the packed values clear of the separators. */
const VALUE_OFFSET = 0x20;

/** Returns a read-only view of the output of `packNgrams`, with the properties of its input. */
export function openNgrams(table: string): NgramScores {
  return new Proxy({}, { get: (_, ngram: string) => findScores(table, ngram) });
}

function findScores(table: string, ngram: string): NgramScores[string] {
  for (let low = 0, high = table.length; low < high;) {
    const end = table.indexOf('\n', (low + high) >> 1);
    const start = table.lastIndexOf('\n', end - 1) + 1;
    const separator = table.indexOf('\t', start);
    const candidate = table.slice(start, separator);
    if (candidate === ngram) return unpackScores(table.slice(separator + 1, end));
    if (candidate < ngram) low = end + 1;
    else high = start;
  }
  return undefined;
}

function unpackScores(pairs: string): Record<number, number> {
  const scores: Record<number, number> = {};
  for (let index = 0; index < pairs.length; index += 2)
    scores[pairs.charCodeAt(index) - VALUE_OFFSET] = pairs.charCodeAt(index + 1) - VALUE_OFFSET;
  return scores;
}
