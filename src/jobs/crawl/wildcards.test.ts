import { expect, test } from 'vitest';
import { Scope } from './scope.js';

test.each([
  ['/a*b*1*c', '/a-1-b-b1c-c', true],
  ['/a*b*1*c', '/a-1-b-c', false],
  ['http://*i*.test/*/x/*.pdf', '/a/x/x/b.pdf', true],
  [`${'*a'.repeat(40)}*b`, `/${'a'.repeat(5000)}`, false],
])('the pattern %s with several wildcards is matched without backtracking', (include, path, expected) => {
  const scope = new Scope('http://site.test/', { include });
  expect(scope.contains(new URL(path, 'http://site.test/'))).toBe(expected);
});
