import type { Element } from '../../html/tree.js';
import { createElement, Text } from '../../html/tree.js';
import { walkTree } from '../../html/walk.js';
import { getChildElements } from '../traversal.js';

const MATHML_NAME =
  /^m(?:ath|[ion]|text|row|frac|sqrt|root|su[bp]|subsup|over|under|underover|table|t[rd]|style)$/;
/** Wrappers in MathJax's output that correspond to `<mrow>`. */
const GROUP_NAMES = new Set(['texatom', 'TeXAtom']);
const TOKEN_TAGS = new Set(['mi', 'mo', 'mn', 'mtext']);

/**
 * Rebuilds MathML from MathJax 3's HTML or SVG output, for prerendered pages without assistive MathML. The
 * output retains each node's name and each glyph's code point.
 */
export function rebuildMathml(container: Element): Element | undefined {
  if (container.tag !== 'mjx-container') return undefined;
  const math = createElement('math');
  const sources: Element[] = [];
  let parent = math;
  walkTree(
    container,
    (node) => {
      if (node.type === 'text' && TOKEN_TAGS.has(parent.tag))
        parent.append(new Text(node.text.normalize('NFKC')));
      if (node.type !== 'element' || node.tag === 'defs') return false;
      const code = node.attribute('data-c') ?? /\bmjx-c([\dA-F]+)\b/.exec(node.className)?.[1];
      if (code && /^[\dA-F]{1,5}$/i.test(code))
        parent.append(new Text(String.fromCodePoint(Number.parseInt(code, 16)).normalize('NFKC')));
      const name = node.attribute('data-mml-node') ?? node.tag.replace('mjx-', '');
      if (MATHML_NAME.test(name) || GROUP_NAMES.has(name)) {
        const child = createElement(GROUP_NAMES.has(name) ? 'mrow' : name);
        parent.append(child);
        parent = child;
        sources.push(node);
      }
      return true;
    },
    (element) => {
      if (sources.at(-1) !== element) return;
      sources.pop();
      restoreOrder(parent, element.tag !== 'g');
      parent = parent.parent as Element;
    },
  );
  return math.firstChild ? math : undefined;
}

/** MathJax's output adds the radical sign, and puts upper scripts before lower ones. */
function restoreOrder(node: Element, isHtml: boolean): void {
  const [first, second] = getChildElements(node);
  if (!second) return;
  if (node.tag === 'msqrt' || node.tag === 'mroot') {
    getChildElements(node)
      .find(
        (child) => child.tag === 'mo' && child.firstChild?.type === 'text' && child.firstChild.text === '√',
      )
      ?.remove();
  }
  if (node.tag === 'msubsup') node.append(second);
  else if (isHtml && (node.tag === 'mover' || node.tag === 'munderover' || node.tag === 'mroot'))
    node.append(first);
}
