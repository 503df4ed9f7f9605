import type { Scraper } from '../scraper.js';
import type { ElementComparison } from './compare.js';
import { FILES_ELEMENT } from './compare.js';
import type { PageReport } from './suite.js';

const MAX_REPORTED_VALUES = 3;
const MAX_REPORTED_VALUE_LENGTH = 100;

export function hasPassed({ failure, comparisons }: PageReport): boolean {
  return failure === undefined && comparisons.every(({ passed }) => passed);
}

/** Formats a test result: precision and recall for each element, followed by the changes on each page. */
export function formatTestReport(scraper: Scraper, pages: PageReport[]): string {
  const comparisons = pages.flatMap((page) => page.comparisons);
  const elements = [...new Set(comparisons.map(({ element }) => element))];
  const testedRules = scraper.elements.filter(({ name }) =>
    elements.some((path) => `${path}.`.startsWith(`${name}.`)),
  );
  const width = Math.max(FILES_ELEMENT.length, ...elements.map((element) => element.length));
  const formatRow = (name: string, ...cells: string[]) =>
    `  ${name.padEnd(width)}${cells.map((cell) => cell.padStart(11)).join('')}`;
  return [
    `${scraper.name}: ${pages.filter(hasPassed).length} of ${pages.length} URLs unchanged, ` +
      `${testedRules.length} of ${scraper.elements.length} elements tested`,
    formatRow('element', 'precision', 'recall'),
    ...elements.map((name) =>
      formatRow(name, ...formatPrecisionAndRecall(comparisons.filter(({ element }) => element === name))),
    ),
    ...pages.filter((page) => !hasPassed(page)).flatMap(formatPageReport),
  ].join('\n');
}

function formatPrecisionAndRecall(comparisons: ElementComparison[]): string[] {
  const sumCounts = (getCount: (comparison: ElementComparison) => number) =>
    comparisons.reduce((total, comparison) => total + getCount(comparison), 0);
  const matchCount = sumCounts((comparison) => comparison.matchCount);
  const errorCounts = [
    sumCounts((comparison) => comparison.unexpected.length),
    sumCounts((comparison) => comparison.missing.length),
  ];
  return errorCounts.map((errorCount) =>
    matchCount + errorCount === 0 ? '-' : (matchCount / (matchCount + errorCount)).toFixed(3),
  );
}

function formatPageReport({ url, failure, scrape, comparisons }: PageReport): string[] {
  const errors =
    scrape?.problems.filter(({ level }) => level === 'error').map(({ message }) => message) ?? [];
  const changes = comparisons.filter(({ passed }) => !passed).flatMap(formatChanges);
  return [`  ${url}`, ...(failure ? [failure] : [...changes, ...errors]).map((line) => `    ${line}`)];
}

function formatChanges({ element, missing, unexpected, matchCount }: ElementComparison): string[] {
  const formatValues = (verb: string, values: string[]) => [
    ...values
      .slice(0, MAX_REPORTED_VALUES)
      .map((value) => `${element}: ${verb} ${value.slice(0, MAX_REPORTED_VALUE_LENGTH)}`),
    ...(values.length > MAX_REPORTED_VALUES
      ? [`${element}: ${verb} ${values.length - MAX_REPORTED_VALUES} more`]
      : []),
  ];
  const lines = [...formatValues('lost', missing), ...formatValues('gained', unexpected)];
  return lines.length > 0
    ? lines
    : [`${element}: ${matchCount > 0 ? 'the order changed' : 'the scraper has no such element'}`];
}
