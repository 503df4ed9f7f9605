import { UnhuskError } from '../core/errors.js';
import { normalizeWhitespace } from '../core/html/walk.js';
import type { PatternTestCase } from '../core/patterns/test-cases.js';
import type { ExtractUrlOptions } from './article.js';
import { extractUrl } from './article.js';

/** Runs a pattern's test case. Returns the reason for a failure, or undefined if it passes. */
export async function runPatternTest(
  testCase: PatternTestCase,
  options: ExtractUrlOptions,
): Promise<string | undefined> {
  try {
    const page = await extractUrl(testCase.url, { ...options, format: 'text' });
    if (testCase.hasBody && page.method !== 'pattern') return 'no body rule matches';
    if (page.status !== 'ok') return `the page's status is ${page.status}`;
    const text = normalizeWhitespace(page.content);
    const missing = testCase.contains.find((expected) => !text.includes(normalizeWhitespace(expected)));
    return missing === undefined ? page.partial : `the content lacks "${missing}"`;
  } catch (error) {
    if (error instanceof UnhuskError) return error.message;
    throw error;
  }
}
