import { computeNameMask } from '../html/attributes.js';
import type { Element } from '../html/tree.js';
import { HiddenSelectors } from './style-rules.js';

const HIDING_STYLE =
  /(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|(?:left|top|text-indent)\s*:\s*-\d{4,}px)/i;
const ZERO_HEIGHT = /(?:^|[;\s])(?:max-)?height\s*:\s*0(?:px)?\s*(?:;|$|!)/i;
const OVERFLOW_HIDDEN = /overflow(?:-y)?\s*:\s*hidden/i;
const TINY_FONT_SIZE = /(?:^|[;\s])font-size\s*:\s*[01](?:px)?\s*(?:;|$|!)/i;

/** Classes and ids of panels that a script expands on click. */
const PANEL_NAME =
  /accordi|collaps|expand|toggle|spoiler|answer|faq|read-?_?more|\btabs?(?:\b|_)|tab-?(?:pane|content)/i;
const CALLOUT_NAME = /callout|admonition|foldable|collapsible/i;

/**
 * Creates a predicate for elements that are hidden and cannot be expanded, given the page's inline style
 * `sheets`.
 */
export function createHiddenPredicate(sheets: readonly string[]): (element: Element) => boolean {
  const selectors = new HiddenSelectors(sheets);
  return (element) => {
    if (element.tag === 'dialog') return !element.hasAttribute('open');
    return element.hasAttributes() && isHiddenByStyle(element, selectors) && !isExpandablePanel(element);
  };
}

const HIDING_ATTRIBUTES = computeNameMask('hidden', 'style');

function isHiddenByStyle(element: Element, selectors: HiddenSelectors): boolean {
  if (element.mayHaveAttributes(HIDING_ATTRIBUTES)) {
    const style = element.attribute('style');
    if (element.hasAttribute('hidden') || (style && isHiddenByInlineStyle(style, element))) return true;
    if (style?.includes('display')) return false;
  }
  return selectors.size > 0 && selectors.isElementHidden(element);
}

function isHiddenByInlineStyle(style: string, { firstChild }: Element): boolean {
  if (HIDING_STYLE.test(style)) return true;
  // Embedded players use `height: 0` with padding to keep their aspect ratio.
  if (ZERO_HEIGHT.test(style)) return OVERFLOW_HIDDEN.test(style) && !style.includes('padding');
  // On a container, `font-size: 0` only removes the white space between child elements.
  return TINY_FONT_SIZE.test(style) && firstChild?.type === 'text' && !firstChild.isBlank();
}

/** A collapsed tab or accordion panel counts as visible, like a closed `<details>`. */
function isExpandablePanel(element: Element): boolean {
  const role = element.attribute('role');
  if (role === 'dialog' || role === 'alertdialog' || role === 'menu') return false;
  if (role === 'tabpanel' || role === 'region' || element.attribute('hidden') === 'until-found') return true;
  // A panel refers to the heading that expands it with `aria-labelledby`.
  if (!role && element.hasAttribute('aria-labelledby') && !element.hasAttribute('aria-modal')) return true;
  if (
    PANEL_NAME.test(
      `${element.attribute('class')} ${element.attribute('id')} ${element.attribute('data-testid')}`,
    )
  )
    return true;
  let previous = element.previous;
  while (previous && previous.type !== 'element') previous = previous.previous;
  // The body of a folded call-out follows its title.
  if (previous && CALLOUT_NAME.test(element.parent?.className ?? '')) return true;
  return (
    previous !== null &&
    (isToggle(previous) || previous.children.some((child) => child.type === 'element' && isToggle(child)))
  );
}

const isToggle = (element: Element) => element.hasAttribute('aria-expanded');
