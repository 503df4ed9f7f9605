import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { createTempDirectory } from '../../../../test/cli.js';
import { FileOutput } from './output-file.js';
import { getReplacementPath } from './replacement.js';
import { RowStore } from './store.js';
import { resolveOutputTarget } from './target.js';

const openStore = (path) => RowStore.open(resolveOutputTarget(path), 'fingerprint', { inputs: ['in'] });
const createOutputPath = () => join(createTempDirectory(), 'out.jsonl');
const readRows = (path) => readFileSync(path, 'utf8').split('\n').filter(Boolean);

/**
 * Returns the units that had to be processed. A unit such as `a1` has one row, whose duplicate key is its
 * digit.
 */
async function runUnits(path, units, { finish = true, deletesMissing = true } = {}) {
  const store = await openStore(path);
  try {
    const processedUnits = units.filter((key) => {
      const { isClaimed, isDone } = store.getStatus(key);
      if (isClaimed || (isDone && store.tryReuse(key))) return false;
      store.claim(key);
      const chunks = [{ bytes: Buffer.from(`${key}\n`), duplicateKeys: key[1] && [key[1]] }];
      store.write(key, [{ key, position: 0, source: key, nameKey: key, chunks }]);
      store.complete({ key, doneCount: 1, failedCount: 0 });
      return true;
    });
    if (finish) store.finish({ deletesMissing, isIncomplete: false });
    return processedUnits;
  } finally {
    store.close();
  }
}

test('after any sequence of runs, a finished run leaves each unit and each duplicate key exactly once', async () => {
  const units = fc.array(fc.stringMatching(/^[a-e][12]?$/), { minLength: 1, maxLength: 8 });
  const property = fc.asyncProperty(
    fc.array(fc.tuple(units, fc.boolean(), fc.boolean()), { maxLength: 3 }),
    units,
    async (previousRuns, finalUnits) => {
      const path = createOutputPath();
      for (const [previousUnits, finish, deletesMissing] of previousRuns) {
        await runUnits(path, previousUnits, { finish, deletesMissing });
        if (!finish) appendFileSync(path, 'half a ro');
      }
      await runUnits(path, finalUnits);
      const getIdentity = (unit) => unit[1] ?? unit;
      expect(readRows(path).map(getIdentity).sort()).toEqual(
        [...new Set(finalUnits.map(getIdentity))].sort(),
      );
      expect(finalUnits).toEqual(expect.arrayContaining(readRows(path)));
      expect(await runUnits(path, finalUnits)).toEqual([]);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test('completes a pruning that was interrupted before its rename', async () => {
  const path = createOutputPath();
  await runUnits(path, ['a', 'b']);
  vi.spyOn(FileOutput.prototype, 'resolvePruning').mockReturnValueOnce().mockReturnValueOnce();
  await runUnits(path, ['b']);
  expect(readRows(path)).toEqual(['a', 'b']);
  expect(await runUnits(path, ['b', 'c'])).toEqual(['c']);
  expect(readRows(path)).toEqual(['b', 'c']);
});

test('discards a pruned copy that was not committed', async () => {
  const path = createOutputPath();
  await runUnits(path, ['a', 'b'], { finish: false });
  writeFileSync(getReplacementPath(path), 'b');
  expect(await runUnits(path, ['a', 'b'])).toEqual([]);
  expect(readRows(path)).toEqual(['a', 'b']);
});

test('a disk that fills during pruning keeps every row, and no partial copy', async () => {
  const path = createOutputPath();
  await runUnits(path, ['a', 'b', 'c']);
  vi.spyOn(FileOutput.prototype, 'write').mockImplementationOnce(() => {
    throw new Error('no space left on device');
  });
  await expect(runUnits(path, ['b', 'c'])).rejects.toThrow('no space');
  expect([readRows(path), existsSync(getReplacementPath(path))]).toEqual([['a', 'b', 'c'], false]);
  expect(await runUnits(path, ['b', 'c'])).toEqual([]);
  expect(readRows(path)).toEqual(['b', 'c']);
});

test('distinguishes thousands of units', async () => {
  const path = createOutputPath();
  const units = Array.from({ length: 5000 }, (_, index) => String.fromCodePoint(0x4e00 + index));
  await runUnits(path, units.slice(1));
  expect(await runUnits(path, units.slice(0, -1))).toEqual([units[0]]);
  expect(readRows(path).sort()).toEqual(units.slice(0, -1));
});

test('is locked against a second run with the same process ID', async () => {
  const path = createOutputPath();
  const store = await openStore(path);
  await expect(openStore(path)).rejects.toMatchObject({ code: 'output_busy' });
  store.close();
  expect(await runUnits(path, ['a'])).toEqual(['a']);
});

test('rejects state in a later format, and damaged state, without changing the output', async () => {
  const path = createOutputPath();
  const databasePath = `${path}.state/state.db`;
  await runUnits(path, ['a']);
  const database = new DatabaseSync(databasePath);
  database.exec('PRAGMA user_version = 3');
  database.close();
  await expect(runUnits(path, ['b'])).rejects.toThrow('has state in format 3');
  writeFileSync(databasePath, 'not a database'.repeat(100));
  await expect(runUnits(path, ['b'])).rejects.toThrow('state.db is damaged');
  expect(readRows(path)).toEqual(['a']);
});
