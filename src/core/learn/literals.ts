import type { Element, Node } from '../html/tree.js';
import { findElement, getTextContent } from '../html/walk.js';
import { normalizeXPathSpace } from '../query/xpath/values.js';
import { createCandidates } from './candidates.js';
import { getConditions, isMeaningful } from './conditions.js';
import type { Sample } from './sample.js';
import { toXPath, toXPathLiteral } from './syntax.js';

/** A longer text is identified by its start and its length. */
const MAX_LITERAL_LENGTH = 200;

export const getNormalizedText = (node: Node) => normalizeXPathSpace(getTextContent(node));

/** Returns the start of `text` that can be written in a rule. Control characters cannot. */
const getWritablePrefix = (text: string) => text.slice(0, MAX_LITERAL_LENGTH).split(/[\p{Cc}\p{Cs}]/u, 1)[0];

function createTextPredicate(text: string): string {
  const prefix = getWritablePrefix(text);
  if (prefix === text) return `[normalize-space()=${toXPathLiteral(text)}]`;
  return `[starts-with(normalize-space(), ${toXPathLiteral(prefix)})][string-length(normalize-space())=${[...text].length}]`;
}

function toStepXPath(element: Element): string {
  return toXPath([{ tag: element.tag, conditions: getConditions(element).filter(isMeaningful).slice(0, 1) }]);
}

/**
 * Returns an XPath that selects `node` by its text, or by its image if it has no text, so that it cannot select
 * other content on any page. Returns `undefined` if `node` has neither.
 */
export function createLiteralXPath(node: Node, { document, getLength }: Sample): string | undefined {
  const text = getNormalizedText(node);
  if (node.type !== 'element') {
    if (node.type !== 'text' || node.isBlank()) return undefined;
    const [parent] = createCandidates(node.parent as Element, document);
    return `${toXPath(parent)}/text()${createTextPredicate(text)}`;
  }
  const hasSource = (element: Element) => element.tag !== 'script' && Boolean(element.attribute('src'));
  const media = getLength(node) > 0 ? undefined : hasSource(node) ? node : findElement(node, hasSource);
  if (!media) return text ? toStepXPath(node) + createTextPredicate(text) : undefined;
  const source = media.attribute('src') as string;
  const prefix = getWritablePrefix(source);
  const test =
    prefix === source ? `@src=${toXPathLiteral(source)}` : `starts-with(@src, ${toXPathLiteral(prefix)})`;
  return `${toStepXPath(media)}[${test}]`;
}
