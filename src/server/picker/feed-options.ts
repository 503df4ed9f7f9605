// A feed URL has no pattern, only two CSS selectors: `selector` for the content and `strip` for what to remove.

import { extract } from '../../core/extract/extract.js';
import type { ExtractOptions } from '../../core/extract/options.js';
import type { Document, Element } from '../../core/html/tree.js';
import { containsNode, findClosest, getTextContent } from '../../core/html/walk.js';
import { inferSelector } from '../../core/learn/index.js';
import { findCommonAncestor } from '../../core/learn/records.js';
import type { PatternsOption } from '../../core/patterns/patterns.js';
import { compileCss } from '../../core/query/css.js';
import { MAX_SELECTOR_LENGTH } from '../../pipeline/option-schema.js';
import { withSiteconfig } from '../../pipeline/tasks.js';
import { learnFix } from './fix.js';
import { IndexedPage } from './indexed-page.js';
import type { PickerRequest, PickerResponse } from './schemas.js';

/** Each costs a search of the page. */
const MAX_STRIP_CANDIDATES = 60;
/** A selector that ends in a name. One that ends in a plain tag or has a position would strip other content. */
const NAMED_SELECTOR = /^(?!.*:nth-).*(?:[.#][\w-]+|\]|\b(?:aside|footer|form|nav))$/;
/** Text that needs no escaping in a selector, and is long enough to identify an element. */
const QUOTABLE_TEXT = /[^\s"'\\()][^"'\\()\p{Cc}]{11,59}/u;

export function toFeedOptions(
  request: PickerRequest<'feed'>,
  patterns: PatternsOption,
): PickerResponse<'feed'> {
  const { snapshot, corrections } = request;
  const { blocks, matches, stripped, learned } = learnFix(request, patterns);
  const page = new IndexedPage(snapshot);
  const { document } = page;
  const getBlockElements = (isKept: boolean) =>
    page.getElements(blocks.flatMap(({ index, kept }) => (kept === isKept ? (index ?? []) : [])));
  const getCorrected = (role: string) =>
    page.getElements(matches.filter((_, position) => corrections[position].role === role).flat());
  const [kept, keeps] = [getBlockElements(true), getCorrected('keep')];

  // Without a selector the model finds the content, which is more robust. Only a selector can add to it.
  const roots = keeps.length > 0 ? findContentRoots(kept, keeps) : [];
  const selector = joinSelectors(roots.map((root) => inferSelector(document, [root])?.css));
  const protectedElements = collectAncestry([...kept, ...roots]);
  const unwanted = new Set([
    ...getCorrected('drop'),
    ...page.getElements(stripped),
    ...getBlockElements(false)
      .filter((element) => roots.some((root) => containsNode(root, element)))
      .flatMap((element) => findClosest(element, ({ parent }) => protectedElements.has(parent)) ?? []),
  ]);
  const strip = joinSelectors(
    [...unwanted]
      .slice(0, MAX_STRIP_CANDIDATES)
      .map((element) => findStripSelector(document, element, protectedElements, unwanted)),
  );

  const readLines = (options: ExtractOptions) =>
    new Set(extract(snapshot.html, { ...options, url: snapshot.url, format: 'text' }).content.match(/\S.*/g));
  const expected = readLines({ patterns: withSiteconfig(patterns, { siteconfig: learned?.pattern }) });
  const actual = readLines({ patterns, selector, strip });
  return {
    selector,
    strip,
    missingCount: expected.difference(actual).size,
    extraCount: actual.difference(expected).size,
  };
}

/** Returns the container of the content that needs no correction, and the corrections outside it. */
function findContentRoots(kept: Element[], keeps: Element[]): Element[] {
  const others = kept.filter((element) => !keeps.some((keep) => containsNode(keep, element)));
  if (others.length === 0) return keeps;
  const container = findCommonAncestor(others);
  return [container, ...keeps.filter((keep) => !containsNode(container, keep))];
}

function collectAncestry(elements: Element[]): Set<Element | null> {
  const ancestry = new Set<Element | null>();
  for (const element of elements) {
    for (let current: Element | null = element; current && !ancestry.has(current); current = current.parent)
      ancestry.add(current);
  }
  return ancestry;
}

/** Returns a selector that identifies `element` by a name or by its text, and that removes no content. */
function findStripSelector(
  document: Document,
  element: Element,
  protectedElements: ReadonlySet<Element | null>,
  unwanted: ReadonlySet<Element>,
): string | undefined {
  // The title is omitted from the content in any case, and the feed's item needs it.
  if (element.tag === 'h1') return undefined;
  const named = [false, true]
    .flatMap((isRepeated) => inferSelector(document, [element], { isRepeated })?.css ?? [])
    .filter((css) => NAMED_SELECTOR.test(css));
  const quote = QUOTABLE_TEXT.exec(getTextContent(element))?.[0].trimEnd();
  const byText = `${element.tag}:contains("${quote}")`;
  // Each ancestor contains the text too, so only the innermost match is selected.
  const quoted = quote && /^[a-z][a-z\d-]*$/.test(element.tag) ? [`${byText}:not(:has(${byText}))`] : [];
  const removesNoContent = (match: Element) =>
    !protectedElements.has(match) && (unwanted.has(match) || match.className === element.className);
  return [...named, ...quoted].find((css) => {
    const matches = compileCss(css).all(document);
    return matches.includes(element) && matches.every(removesNoContent);
  });
}

/** Omits the selectors that would make the list longer than a request may be. */
function joinSelectors(selectors: (string | undefined)[]): string | undefined {
  let list: string | undefined;
  for (const selector of new Set(selectors)) {
    const longerList = list ? `${list}, ${selector}` : selector;
    if (selector && longerList && longerList.length <= MAX_SELECTOR_LENGTH) list = longerList;
  }
  return list;
}
