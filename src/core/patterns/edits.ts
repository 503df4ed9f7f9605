import type { Document, Element, Node } from '../html/tree.js';
import { createElement } from '../html/tree.js';
import type { QueryNode } from '../query/nodes.js';
import type { Rule } from './directives.js';
import { RuleMatcher } from './match.js';
import type { RuleSet } from './rules.js';

/** Applies `wrap_in`. */
export function wrapElements(rules: RuleSet, matcher: RuleMatcher): void {
  for (const rule of rules.getAll('wrap_in()')) {
    const elements = matcher.selectNodes(rule).filter((node) => node.type === 'element' && isInBody(node));
    for (const element of elements as Element[]) {
      const wrapper = createElement(rule.argument);
      element.before(wrapper);
      wrapper.append(element);
    }
    if (elements.length > 0) matcher.rebuildIndex();
  }
}

/** Applies `src_lazy_load_attr`. */
export function loadLazyImages(rules: RuleSet, matcher: RuleMatcher): void {
  const name = rules.getFirst('src_lazy_load_attr')?.value.toLowerCase();
  if (!name) return;
  for (const image of matcher.getElementsByTag('img')) {
    const source = image.attribute(name);
    if (source) image.attributes.set('src', source);
  }
  matcher.rebuildIndex();
}

/** These attributes never reach the output, and code languages and footnotes are detected from them. */
const PRESERVED_ATTRIBUTE_PATH = /\/@(?:class|id|style)$/;

/** Applies `post_strip_attr`. */
export function stripAttributes(rules: RuleSet, document: Document): void {
  for (const rule of rules.getAll('post_strip_attr')) {
    if (PRESERVED_ATTRIBUTE_PATH.test(rule.value)) continue;
    for (const node of new RuleMatcher(document).selectNodes(rule))
      if (node.type === 'attribute') node.owner.attributes.delete(node.name);
  }
}

const STRUCTURAL_TAGS = new Set(['#document', 'html', 'head', 'body']);

/** A rule such as `strip_id_or_class: sidebar` also matches `<body class="has-sidebar">` unintentionally. */
const isInBody = (node: Node) => node.type !== 'element' || !STRUCTURAL_TAGS.has(node.tag);

export const STRIP_DIRECTIVES = ['strip', 'strip_attr', 'strip_id_or_class', 'strip_image_src'] as const;

/** An XPath that selects elements by a part of their class, as in `//div[contains(@class, 'ad')]`. */
const CLASS_SEARCH = /^\/\/[\w*]+\[contains\(@class, *(['"])([\w-]+)\1\)\]$/;

/** Pattern files often quote their values. */
const unquoteValues = (values: readonly string[]) =>
  values.map((value) => value.replace(/["']/g, '')).filter(Boolean);

/** Applies strip rules, and can restore the nodes that they removed. */
export class NodeStripper {
  private readonly matcher: RuleMatcher;
  private readonly removals: { node: Node; parent: Element; next: Node | null }[] = [];

  constructor(matcher: RuleMatcher) {
    this.matcher = matcher;
  }

  strip(rules: readonly Rule[]): void {
    const getRuleValues = (name: string) =>
      rules.filter(({ directive }) => directive === name).map(({ value }) => value);
    const xpathRules = rules.filter(({ directive }) => directive === 'strip' || directive === 'strip_attr');
    const names = getRuleValues('strip_id_or_class');
    // One search finds the candidates of all rules that test a class name. Most pages have none.
    const getClassName = ({ value }: Rule) => CLASS_SEARCH.exec(value)?.[2] ?? [];
    const classNames = unquoteValues(names).concat(xpathRules.flatMap(getClassName));
    const hasClassMatch = this.matcher.findByAttributeSubstring('*', 'class', classNames).length > 0;
    for (const rule of xpathRules) {
      if (!hasClassMatch && CLASS_SEARCH.test(rule.value)) continue;
      for (const node of this.matcher.selectNodes(rule)) this.remove(node);
    }
    if (hasClassMatch) this.stripByAttribute('*', 'class', names);
    this.stripByAttribute('*', 'id', names);
    this.stripByAttribute('img', 'src', getRuleValues('strip_image_src'));
  }

  /** Removes the elements whose `class` or `id` contains any of `names`. */
  stripByClassOrId(names: readonly string[]): void {
    this.stripByAttribute('*', 'class', names);
    this.stripByAttribute('*', 'id', names);
  }

  private stripByAttribute(tag: string, name: string, values: readonly string[]): void {
    // The index is not updated when `strip_attr` removes an attribute.
    for (const element of this.matcher.findByAttributeSubstring(tag, name, unquoteValues(values)))
      if (element.hasAttribute(name)) this.remove(element);
  }

  /** Reinserts the removed nodes and returns them. Removed attributes are not restored. */
  restore(): Set<Node> {
    const removals = this.removals.splice(0).reverse();
    for (const { node, parent, next } of removals) parent.insert(node, next);
    return new Set(removals.map(({ node }) => node));
  }

  private remove(node: QueryNode): void {
    if (node.type === 'attribute') node.owner.attributes.delete(node.name);
    else if (node.parent && isInBody(node)) {
      this.removals.push({ node, parent: node.parent, next: node.next });
      node.remove();
    }
  }
}
