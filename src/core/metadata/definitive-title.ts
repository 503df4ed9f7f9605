import { getWeightedLength } from '../content/characters.js';
import type { LayoutBlock } from '../content/layout.js';
import {
  listTitleVariants,
  MAX_TITLE_LENGTH,
  readDeclaredTitles,
  STRONG_SEPARATOR,
} from './declared-titles.js';
import { getHeadingText } from './headings.js';
import type { MetadataPage } from './page.js';
import { FieldCandidate } from './ranker.js';
import { toComparisonKey } from './text.js';
import type { TitleValue } from './title-filters.js';

/** On most pages the first `<h1>` agrees with the declared titles, so no ranking is needed. */
export function findDefinitiveTitle(page: MetadataPage): FieldCandidate<TitleValue> | undefined {
  const heading = page.headings.find(({ box }) => box.element.tag === 'h1');
  if (!heading || heading.length > MAX_TITLE_LENGTH) return undefined;
  const [first] = readDeclaredTitles(page.markup, 1);
  if (!first) return undefined;
  const [declaredText, [source]] = first;
  const visibleText = getHeadingText(heading);
  const key = toComparisonKey(visibleText);
  if (!key || page.site.resemblesSiteName(key)) return undefined;
  const isConfirmed =
    declaredText === visibleText ||
    declaredText.startsWith(`${visibleText} | `) ||
    (declaredText.startsWith(visibleText) && startsEveryDeclaredTitle(heading, visibleText, page));
  const text = isConfirmed ? visibleText : findReliableVariant(declaredText, key, page);
  if (!text || STRONG_SEPARATOR.test(text)) return undefined;
  const duplicates = page.layout.blocks.filter((block) => block.fingerprint === heading.fingerprint);
  return new FieldCandidate(key, { text, blocks: duplicates, sourceCount: 1 }, `${source} and <h1>`);
}

const SUFFIX_SEPARATOR = /^ [-–—|·•»] /;

/** Whether each declared title is `text`, the text of `heading`, with at most a suffix after a separator. */
function startsEveryDeclaredTitle(heading: LayoutBlock, text: string, page: MetadataPage): boolean {
  if (page.kind === 'home page' || heading.link || heading.box.hiddenBy) return false;
  return [...readDeclaredTitles(page.markup).keys()].every((title) => {
    if (title === text) return true;
    const rest = title.slice(text.length);
    if (!title.startsWith(text) || !SUFFIX_SEPARATOR.test(rest)) return false;
    // If another heading displays the suffix, either of them may be the banner.
    const suffix = rest.replace(SUFFIX_SEPARATOR, '');
    const length = getWeightedLength(suffix);
    return !page.headings.some(
      (other) => Math.abs(other.length - length) <= 1 && getHeadingText(other) === suffix,
    );
  });
}

/** Returns the variant of `title` that has `key`. Its last segment alone may be the banner, so that is ranked. */
function findReliableVariant(title: string, key: string, { site }: MetadataPage): string | undefined {
  if (!toComparisonKey(title).includes(key)) return undefined;
  return listTitleVariants(title, site).find(
    (variant) => variant.key === key && variant.isReliable && !variant.features.includes('last segment'),
  )?.text;
}
