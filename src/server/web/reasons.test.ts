import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DECISION_REASONS } from '../../core/content/decisions.js';
import { listFeatureNames } from '../../core/content/features/names.js';
import { extract } from '../../index.js';
import { describeBlockReason, describeCause } from './reasons.js';

const MODEL_TERMS =
  /\b(?:scores?|threshold|probability|markup|pattern|matched|siblings?|mass|undefined|NaN)\b|\$|[a-z]\.[A-Z]/;

test('every feature of the model has a phrase in FEATURES_BY_PHRASE', () => {
  const isMissing = (name) => MODEL_TERMS.test(String(describeCause(`${name} is 0.5`)));
  expect(listFeatureNames().filter(isMissing)).toEqual([]);
});

test('every decision of a rule is plain, or has an entry in PLAIN_FATES', () => {
  const sentences = Object.values(DECISION_REASONS).map((fate) =>
    describeBlockReason({ kept: true, fate, reasons: [] }),
  );
  expect(sentences.filter((sentence) => MODEL_TERMS.test(sentence))).toEqual([]);
});

test.each([{}, { selector: 'p', strip: 'h1' }])(
  'the reasons for a page are plain, with the options %j',
  (options) => {
    const html = readFileSync('test/cases/comments-wordpress.html', 'utf8');
    const { blocks } = extract(html, { ...options, explain: true }).explanation;
    expect(blocks.length).toBeGreaterThan(5);
    expect(blocks.map(describeBlockReason).filter((sentence) => MODEL_TERMS.test(sentence))).toEqual([]);
    expect(blocks.flatMap(({ reasons }) => reasons).filter(({ cause }) => !describeCause(cause))).toEqual([]);
  },
);

test('a sentence lists only the evidence that supports the model’s decision', () => {
  const reasons = [
    { cause: 'inside div.sidebar.wide', effect: -2 },
    { cause: 'its words', effect: 1 },
    { cause: 'Parent.LinkDensity is 0.969', effect: -0.5 },
  ];
  expect(describeBlockReason({ kept: false, fate: DECISION_REASONS[0], reasons })).toBe(
    'Dropped because it does not look like the main content, judging by its area’s name (“sidebar”) and how much of the box around it is links (97%).',
  );
  expect(describeBlockReason({ kept: false, fate: 'it is the title', reasons })).toBe(
    'Dropped because it is the title.',
  );
});
