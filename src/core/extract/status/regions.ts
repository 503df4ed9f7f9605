import type { LayoutBlock, LayoutBox } from '../../content/layout.js';
import type { Element } from '../../html/tree.js';

const BOILERPLATE_TAGS = new Set(['nav', 'footer', 'aside']);
const BOILERPLATE_NAME =
  /(?:^|\s)(?:site-|page-|main-)?(?:nav|navbar|navigation|menu|footer|sidebar|masthead)(?:\s|$)/;
const PAYWALL_NAME =
  /pay[-_]?(?:wall|gate)|reg-?wall|piano-|\btp-(?:modal|container)|poool|zephr|laterpay|pelcro|mepr-unauth|pmpro_content_message|upgrade-cta|(?:subscri(?:be|ber|ption)|premium|content|article)[-_](?:wall|gate|barrier|lock)/i;

export function getIdAndClass(element: Element): string {
  return `${element.attribute('id') ?? ''} ${element.className}`;
}

/** Whether `element` is a header, navigation, sidebar or footer that appears on every page of a site. */
export function isSiteBoilerplate(element: Element): boolean {
  if (element.tag === 'header') return element.parent?.tag === 'body';
  return (
    BOILERPLATE_TAGS.has(element.tag) ||
    (element.tag !== 'body' && BOILERPLATE_NAME.test(getIdAndClass(element)))
  );
}

export const isPaywall = (element: Element): boolean => PAYWALL_NAME.test(getIdAndClass(element));

/**
 * Creates a predicate for blocks with a non-root ancestor that satisfies `predicate`. Results are memoized
 * per box.
 */
export function createAncestorPredicate(
  predicate: (element: Element) => boolean,
): (block: LayoutBlock) => boolean {
  const cache = new Map<LayoutBox, boolean>();
  return (block) => {
    const uncachedBoxes: LayoutBox[] = [];
    let box = block.box;
    for (; box.parent && !cache.has(box); box = box.parent) uncachedBoxes.push(box);
    let isInside = cache.get(box) ?? false;
    for (const uncachedBox of uncachedBoxes.reverse()) {
      isInside ||= predicate(uncachedBox.element);
      cache.set(uncachedBox, isInside);
    }
    return isInside;
  };
}
