import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';

// The loops keep V8's optimizing compilers busy. Their interrupts make V8 re-examine a running expression.
const SCRIPT = `
  const { tuneV8ForInput } = await import(${JSON.stringify(new URL('v8-flags.ts', import.meta.url))});
  const patterns = Array.from({ length: 1000 }, (_, index) => new RegExp('(?:a|b)+?c' + index + '|(x)'));
  for (const pattern of patterns) pattern.test('abc');
  tuneV8ForInput(new Uint8Array());
  const matching = patterns.filter((pattern, index) => {
    new Function('let sum = 0; for (let i = 0; i < 30000; i++) sum += i * ' + index)();
    return pattern.test('ab'.repeat(200) + index + 'x');
  });
  console.log(matching.length);`;

test('regular expressions that have already run still work after the V8 flags change', () => {
  expect(execFileSync(process.execPath, ['--input-type=module', '-e', SCRIPT]).toString().trim()).toBe(
    '1000',
  );
});
