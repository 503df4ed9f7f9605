import { BlockDecision } from '../decisions.js';
import type { LayoutBox } from '../layout.js';
import type { BlockSelection } from './block-selection.js';

/** The elements that label their following siblings: in a definition list, a `<details>` and a table. */
const TERM_TAGS = new Set(['dt', 'summary', 'caption', 'thead']);

/**
 * Guarantees that a kept definition keeps its terms, a `<details>` its summary, a table its caption and header, and a
 * listing or a quote its caption.
 */
export function includeTerms(selection: BlockSelection): void {
  const keptLengthSums = selection.computeKeptLengthSums();
  /** Per parent, its latest run of consecutive terms. */
  const termsByParent = new Map<LayoutBox | null, { first: number; end: number }>();
  for (const { element, parent, first, end } of selection.structure.layout.boxes) {
    if (first === end || !parent || keptLengthSums[parent.end] === keptLengthSums[parent.first]) continue;
    if (element.tag === 'figcaption' && parent.imageCount === 0)
      selection.requireRange(first, end, BlockDecision.Term);
    const terms = termsByParent.get(parent);
    if (TERM_TAGS.has(element.tag)) {
      const termsFirst = terms?.end === first ? terms.first : first;
      // The text of a `<details>` may be directly inside it, without a box.
      if (element.tag === 'summary') selection.requireRange(first, end, BlockDecision.Term);
      else termsByParent.set(parent, { first: termsFirst, end });
    } else if (terms && keptLengthSums[end] > keptLengthSums[first]) {
      selection.requireRange(terms.first, terms.end, BlockDecision.Term);
      termsByParent.delete(parent);
    }
  }
}
