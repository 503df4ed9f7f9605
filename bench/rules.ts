import type { AssemblyRule } from '../src/core/content/assembly/rules.js';
import { ASSEMBLY_RULES } from '../src/core/content/assembly/rules.js';
import type { LabelledPage } from '../training/corpus.js';
import { SET_NAMES } from '../training/corpus.js';
import type { PagePrediction } from './accuracy.js';
import { computeContentMetrics, crossValidate } from './accuracy.js';
import type { FoldFlags } from './folds.js';
import { trainFolds } from './folds.js';

const formatChange = (value: number, digits: number) =>
  `${value < 0 ? '' : '+'}${(100 * value).toFixed(digits)}`;

/** Prints what each assembly rule adds to the cross-validated F1 and `incomplete`, in percentage points. */
export function printRuleAblation(pages: readonly LabelledPage[], flags: FoldFlags): void {
  const folds = trainFolds(pages, flags);
  // A rule that changes nothing on a page cannot affect it, so only the other pages are extracted again.
  const pagesByRule = new Map(ASSEMBLY_RULES.map((rule) => [rule, new Set<LabelledPage>()]));
  const baseline = pages.flatMap((page) =>
    crossValidate(
      [page],
      folds,
      ASSEMBLY_RULES.map((rule) => observeRule(rule, () => pagesByRule.get(rule)?.add(page))),
    ),
  );
  const baselineMetrics = SET_NAMES.map((set) => computeContentMetrics(set, baseline));

  const rows = [...pagesByRule].map(([rule, affectedPages]) => {
    const otherRules = ASSEMBLY_RULES.filter((other) => other !== rule);
    const ablated: PagePrediction[] = baseline.flatMap((row) =>
      affectedPages.has(row.page) ? crossValidate([row.page], folds, otherRules) : row,
    );
    const changes = SET_NAMES.map((set, index) => {
      const [withRule, withoutRule] = [baselineMetrics[index], computeContentMetrics(set, ablated)];
      const incomplete = formatChange(withRule.incomplete - withoutRule.incomplete, 1);
      return [set, `${formatChange(withRule.F1 - withoutRule.F1, 2)}, ${incomplete}`];
    });
    const changedCount = ablated.filter(
      (row, index) => row.prediction.text !== baseline[index].prediction.text,
    ).length;
    return [rule.name, { 'changed pages': changedCount, ...Object.fromEntries(changes) }];
  });
  console.table(Object.fromEntries(rows));
}

/** Wraps `rule` so that it calls `onChange` when it modifies a decision or a probability. */
function observeRule(rule: AssemblyRule, onChange: () => void): AssemblyRule {
  return {
    name: rule.name,
    apply(selection) {
      const [decisions, probabilities] = [selection.decisions.slice(), selection.probabilities.slice()];
      rule.apply(selection);
      const isChanged = ({ index }: { index: number }) =>
        decisions[index] !== selection.decisions[index] ||
        probabilities[index] !== selection.probabilities[index];
      if (selection.blocks.some(isChanged)) onChange();
    },
  };
}
