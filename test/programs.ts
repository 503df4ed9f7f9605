import { spawnSync } from 'node:child_process';
import { test } from 'vitest';

/** Outside CI, the test is skipped if `command` fails. */
export const testIfInstalled = (command, ...args) =>
  test.skipIf(!process.env.CI && spawnSync(command, args).status !== 0);
