import type { Element } from '../../html/tree.js';
import { resolveUrl } from '../../html/urls.js';
import type { CalloutKind } from '../content.js';
import type { ContentReader } from '../reader.js';
import { findNearStart } from '../traversal.js';

export function readQuote(element: Element, reader: ContentReader): void {
  const blocks = reader.readBlocks(element);
  const url = reader.includesLinks && findPostUrl(element, blocks.length === 0, reader);
  if (url) blocks.push({ type: 'embed', url, title: url });
  reader.flow.endParagraph();
  if (blocks.length > 0) reader.flow.addBlock({ type: 'quote', blocks });
}

/**
 * A social media post is embedded as a quote that a script replaces. If no link has its URL, an attribute
 * does.
 */
function findPostUrl(quote: Element, isEmpty: boolean, reader: ContentReader): string | undefined {
  if (!quote.hasAttributes() || !/embed|instagram|tweet/.test(quote.className)) return undefined;
  const link = findNearStart(quote, ({ tag }) => tag === 'a');
  // A link with content is either already in the output or was excluded deliberately.
  if (link?.firstChild || (link && !isEmpty)) return undefined;
  const href =
    quote.attribute('data-instgrm-permalink') ?? quote.attribute('cite') ?? link?.attribute('href');
  return href && resolveUrl(href, reader.baseUrl);
}

const CALLOUT_KINDS: readonly (readonly [RegExp, CalloutKind])[] = [
  [/caution|danger|error/, 'caution'],
  [/warn|attention/, 'warning'],
  [/important/, 'important'],
  [/\btip|hint|success/, 'tip'],
];

const CALLOUT_TAGS = new Set(['div', 'aside', 'section', 'blockquote', 'details']);
/**
 * An element with more blocks than this is page content with a class such as "note" or "tip", not a callout.
 */
const MAX_CALLOUT_BLOCKS = 12;

/** Returns false if the tag of `element` is never used for a callout. */
export function readCallout(element: Element, reader: ContentReader): boolean {
  if (!CALLOUT_TAGS.has(element.tag)) return false;
  const names = `${element.attribute('class')} ${element.attribute('data-callout') ?? ''}`.toLowerCase();
  const kind = CALLOUT_KINDS.find(([pattern]) => pattern.test(names))?.[1] ?? 'note';
  const blocks = reader.readBlocks(element);
  const hasNestedCallout = blocks.some(({ type }) => type === 'callout');
  reader.flow.endParagraph();
  if (hasNestedCallout || blocks.length > MAX_CALLOUT_BLOCKS)
    for (const block of blocks) reader.flow.addBlock(block);
  else if (blocks.length > 0) reader.flow.addBlock({ type: 'callout', kind, blocks });
  return true;
}
