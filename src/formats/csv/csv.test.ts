import { parse } from 'csv-parse/sync';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { LENIENT_CSV_OPTIONS, readCsv } from './csv.js';

// A quadratic implementation takes minutes on these inputs, and fails by the test's timeout.
test.each([0, 1])('reads a cell with 60,000 stray quotes in row %i', (rowIndex) => {
  const rows = [
    ['a', 'b,c'],
    ['1', '2'],
    ['3', '4'],
  ];
  rows[rowIndex][0] = `x${'"'.repeat(60_000)}`;
  expect(readCsv(rows.map((row) => row.join(';')).join('\n'))).toEqual(rows);
});

test('reads many fields that continue after their closing quote, after a long field', () => {
  const rows = readCsv(`${'x'.repeat(2_000_000)}\n${'"a"b\n'.repeat(100_000)}`);
  expect(rows).toHaveLength(100_001);
  expect(rows.at(-1)).toEqual(['"a"b']);
});

test('reads misplaced quotes as csv-parse does', async () => {
  const tryRead = (read) => {
    try {
      return read();
    } catch {
      return 'error';
    }
  };
  const text = fc.string({ unit: fc.constantFrom('"', '"', 'a', ',', '\n', '\r'), maxLength: 14 });
  await fc.assert(
    fc.property(text, (csv) => {
      expect(tryRead(() => readCsv(`sep=,\nx\n${csv}`))).toEqual(
        tryRead(() => parse(`x\n${csv}`, LENIENT_CSV_OPTIONS)),
      );
    }),
    { seed: 1, numRuns: 2000 },
  );
});
