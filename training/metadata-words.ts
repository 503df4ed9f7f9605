// Prints src/core/metadata/common-words.json from the pages of a corpus: node metadata-words.js DIR. It reads
// no labels. Only lower-case words are counted, which excludes proper names.
import { buildLayout } from '../src/core/content/blocks.js';
import { parseHtml } from '../src/core/html/parse.js';
import { getSiteName, readCorpus } from './corpus.js';

const WORD_COUNT = 2500;
const LOWER_CASE_WORD = /(?<=^| )\p{Ll}{3,}(?=[ ,]|\.? |\.?$)/gu;

const sitesByWord = new Map<string, Set<string>>();
for (const page of readCorpus(process.argv[2])) {
  const site = getSiteName(page.url);
  for (const block of buildLayout(parseHtml(page.readHtml()).body).blocks) {
    for (const word of block.text.match(LOWER_CASE_WORD) ?? []) {
      sitesByWord.set(word, (sitesByWord.get(word) ?? new Set<string>()).add(site));
    }
  }
}

const mostFrequent = [...sitesByWord].sort(([, a], [, b]) => b.size - a.size).slice(0, WORD_COUNT);
console.log(
  JSON.stringify(
    mostFrequent
      .map(([word]) => word)
      .sort()
      .join(' '),
  ),
);
