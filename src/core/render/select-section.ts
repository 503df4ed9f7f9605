import { UnhuskError } from '../errors.js';
import { decodeFragment } from '../html/urls.js';
import { normalizeWhitespace } from '../html/walk.js';
import type { Block, Content, Footnote } from './content.js';
import { listInlineLeaves } from './inlines.js';
import type { Section, SectionPart, SectionTitle } from './sections.js';
import { isSection, listSections, parseSections } from './sections.js';

const MAX_SUGGESTIONS = 8;
const MAX_SUGGESTION_LENGTH = 60;

const toKey = (text: string) =>
  normalizeWhitespace(text.normalize('NFKC').replaceAll('’', "'")).toLowerCase();

/** Removes a section number ("9.4. "), and a function's parameters and what follows them. */
const toShortKey = (text: string) => toKey(text).replace(/^\d+(?:\.\d+)*[.)]? |(?<=\S)\(.*|:$/g, '');

/**
 * Returns the sections that `query` names, by anchor, heading or term, with their footnotes. The page's
 * `title` names all of the content. Throws `no_match` if there is none.
 */
export function selectSection(content: Content, query: string, title: string | null): Content {
  const parts = parseSections(content.blocks, true);
  const anchor = query.trim().replace(/^#/, '');
  const anchors = [anchor, decodeFragment(anchor)];
  const key = toKey(query);
  const shortKey = key.replace(/\(\)$/, '');
  // From the most exact to the least.
  const predicates: ((title: SectionTitle) => boolean | undefined)[] = [
    (title) => title.anchors?.some((name) => anchors.includes(name)),
    (title) => toKey(title.text) === key,
    (title) => title.anchors?.some((name) => toKey(name) === toKey(anchors[1])),
    (title) => toShortKey(title.text) === shortKey,
    // A signature starts with keywords or a return type, as in "class dict(…)".
    (title) => /\S\(/.test(title.text) && toShortKey(title.text).endsWith(` ${shortKey}`),
  ];
  for (const predicate of predicates) {
    const blocks = findOutermost(parts, ({ titles }) => titles.some(predicate)).flatMap(
      ({ blocks }) => blocks,
    );
    if (blocks.length > 0) return { blocks, footnotes: selectFootnotes(blocks, content.footnotes) };
  }
  if (title && toKey(title) === key) return content;
  throw new UnhuskError('no_match', `No section matches "${query}". ${suggestSections(content, shortKey)}`);
}

function findOutermost(parts: readonly SectionPart[], predicate: (section: Section) => boolean): Section[] {
  return parts
    .filter(isSection)
    .flatMap((section) => (predicate(section) ? section : findOutermost(section.parts, predicate)));
}

/** Returns the footnotes that `blocks` refer to, directly or through another footnote. */
function selectFootnotes(blocks: readonly Block[], footnotes: readonly Footnote[]): Footnote[] {
  if (footnotes.length === 0) return [];
  const listReferences = (source: readonly Block[]) =>
    listInlineLeaves(source).flatMap((inline) =>
      typeof inline === 'object' && inline.type === 'footnote' ? inline.number : [],
    );
  const blocksByNumber = new Map(footnotes.map((note) => [note.number, note.blocks]));
  const numbers = new Set(listReferences(blocks));
  for (const number of numbers)
    for (const nested of listReferences(blocksByNumber.get(number) ?? [])) numbers.add(nested);
  return footnotes.filter(({ number }) => numbers.has(number));
}

function suggestSections(content: Content, key: string): string {
  const names = listSections(parseSections(content.blocks))
    .flatMap(({ titles }) => titles)
    .filter(({ text }) => text)
    .map(({ text, anchors }) => (text.length > MAX_SUGGESTION_LENGTH && anchors ? anchors[0] : text));
  if (names.length === 0) return 'The content has no headings.';
  const similarNames = names.filter((name) => toKey(name).includes(key));
  const list = (similarNames.length > 0 ? similarNames : names)
    .slice(0, MAX_SUGGESTIONS)
    .map((name) => `"${name.slice(0, MAX_SUGGESTION_LENGTH)}"`);
  return `Sections include ${list.join(', ')}; the outline lists all ${names.length}.`;
}
