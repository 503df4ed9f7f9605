import type { Pattern } from './parse.js';

/** A `test_url`, and the `test_contains` lines that follow it. */
export interface PatternTestCase {
  readonly url: string;
  readonly contains: string[];
  /** Whether the pattern has a `body` rule, and so is expected to select the content. */
  readonly hasBody: boolean;
}

export function getPatternTestCases({ rules }: Pattern): PatternTestCase[] {
  const hasBody = rules.some(({ directive }) => directive === 'body');
  const testCases: PatternTestCase[] = [];
  for (const { directive, value } of rules) {
    if (directive === 'test_url') testCases.push({ url: value, contains: [], hasBody });
    else if (directive === 'test_contains') testCases.at(-1)?.contains.push(value);
  }
  return testCases;
}
