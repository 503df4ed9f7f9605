import type { VisibleElement, VisibleTree } from './visible-tree.js';

const PERIPHERAL_ROLES = /^(?:navigation|menu|menubar|banner|contentinfo|complementary|dialog)$/;
const PERIPHERAL_NAME =
  /(?<!(?:has|with|no|without|card|post|entry|item|product)-+)\b(?:nav|navbar|navigation|(?:mega|sub)?menu|footer|sidebar|dropdown|drawer|modal|popup|cookie|mini-?cart|facets?|(?:site|main|global|page-top)-header|related|recommend\w*|recently|upsells?|cross-?sells?)\b/;
/** A wrapper of the paged records may have the name of its control. */
const CONTROL_NAME = /\b(?:breadcrumbs?|pagination)\b/;
const MAX_CONTROL_LENGTH = 400;
const SECTION_TAGS = new Set(['article', 'main', 'section', 'li']);

/** Tells the main area of a page from its menus, sidebars, footer and recommendations. */
export class PageRegions {
  readonly #tree: VisibleTree;
  readonly #isPeripheral = new Map<VisibleElement, boolean>();

  constructor(tree: VisibleTree) {
    this.#tree = tree;
  }

  isPeripheral(node: VisibleElement): boolean {
    const path: VisibleElement[] = [];
    let ancestor = node;
    for (; ancestor.parent && !this.#isPeripheral.has(ancestor); ancestor = ancestor.parent)
      path.push(ancestor);
    let isPeripheral = this.#isPeripheral.get(ancestor) ?? false;
    for (const step of path.reverse()) {
      isPeripheral ||= this.#startsPeripheralRegion(step);
      this.#isPeripheral.set(step, isPeripheral);
    }
    return isPeripheral;
  }

  #startsPeripheralRegion(node: VisibleElement): boolean {
    const { root } = this.#tree;
    const { element, contentLength, textLength } = node;
    const { tag } = element;
    const isPageLevel = () => !node.findClosest((ancestor) => SECTION_TAGS.has(ancestor.element.tag), 8);
    const isLandmark =
      tag === 'nav' ||
      tag === 'aside' ||
      ((tag === 'footer' || tag === 'header') && isPageLevel()) ||
      PERIPHERAL_ROLES.test(element.rawAttribute('role') ?? '');
    // An unclosed landmark, or a wrapper that is named after its sidebar, contains the main area too.
    const hasMostContent = contentLength * 2 > root.contentLength;
    if (isLandmark)
      return !(hasMostContent && contentLength < textLength * 0.9 && this.#hasMainHeading(node));
    const isNamed =
      node.hasName(PERIPHERAL_NAME) || (textLength < MAX_CONTROL_LENGTH && node.hasName(CONTROL_NAME));
    return isNamed && !hasMostContent && !this.#hasMainHeading(node);
  }

  #hasMainHeading(node: VisibleElement): boolean {
    this.#mainElements ??= this.#tree.nodes
      .filter(({ element: { tag }, textLength }) => textLength > 0 && (tag === 'h1' || tag === 'main'))
      .slice(0, MAX_MAIN_ELEMENTS);
    return this.#mainElements.some((main) => node.contains(main));
  }

  #mainElements: VisibleElement[] | undefined;
}

const MAX_MAIN_ELEMENTS = 3;
