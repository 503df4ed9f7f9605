import type { ChildProcess } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { RedisServer } from '../../test/redis-server.js';
import type { LabelledPage } from '../../training/corpus.js';
import { computeRowDigest, startUnhusk, waitForExit, withCorpusWarc } from './setup.js';

const KILL_COUNT = 20;
const POLL_INTERVAL_MS = 2;

/**
 * Kills runs, a worker, Redis and a coordinator midway, and compares their output with that of an
 * uninterrupted run.
 */
export function printBulkKills(pages: readonly LabelledPage[]): Promise<void> {
  return withCorpusWarc(pages, async (directory) => {
    const startRun = (output: string, flags = '') =>
      startUnhusk(directory, `run crawl.warc.gz -q -o ${output}${flags}`);
    const getFileSize = (name: string) =>
      statSync(join(directory, name), { throwIfNoEntry: false })?.size ?? 0;
    await waitForExit(startRun('clean.jsonl'));

    /** Waits until the run has written the fraction `progress` of the output. Throws if it exits first. */
    async function waitForProgress(child: ChildProcess, output: string, progress: number): Promise<void> {
      const statePath = join(directory, `${output}.state/state.db-wal`);
      const getStateTimeMs = () => statSync(statePath, { throwIfNoEntry: false })?.mtimeMs;
      // A resumed run truncates the output right after it writes its state.
      const initialStateTimeMs = getStateTimeMs();
      while (
        getStateTimeMs() === initialStateTimeMs ||
        getFileSize(output) < progress * getFileSize('clean.jsonl')
      ) {
        if (child.exitCode !== null)
          throw new Error(`The run exited before its progress reached ${progress}`);
        await sleep(POLL_INTERVAL_MS);
      }
    }

    const killPoints = Array.from({ length: KILL_COUNT }, () => 0.9 * Math.random()).sort((a, b) => a - b);
    for (const progress of killPoints) {
      const child = startRun('killed.jsonl');
      await waitForProgress(child, 'killed.jsonl', progress);
      await sleep(20 * Math.random());
      if (!child.kill('SIGKILL')) throw new Error('The run exited before it could be killed');
      await waitForExit(child);
    }
    await waitForExit(startRun('killed.jsonl'));

    const redis = await RedisServer.start(directory);
    const workers = [1, 2].map(() => startUnhusk(directory, `worker --queue ${redis.url} --workers 1`));
    const startCoordinator = () => startRun('cluster.jsonl', ` --queue ${redis.url} --backlog 8`);
    let coordinator = startCoordinator();
    try {
      await waitForProgress(coordinator, 'cluster.jsonl', 0.15);
      workers[0].kill('SIGKILL');
      await waitForProgress(coordinator, 'cluster.jsonl', 0.4);
      await redis.restart();
      await waitForProgress(coordinator, 'cluster.jsonl', 0.65);
      coordinator.kill('SIGKILL');
      await waitForExit(coordinator);
      coordinator = startCoordinator();
      await waitForExit(coordinator);
    } finally {
      for (const child of [...workers, coordinator]) child.kill('SIGKILL');
      await redis.kill();
    }

    const results = {
      'clean run': await computeRowDigest(join(directory, 'clean.jsonl')),
      [`killed ${KILL_COUNT} times`]: await computeRowDigest(join(directory, 'killed.jsonl')),
      'cluster: a worker, Redis and the coordinator killed': await computeRowDigest(
        join(directory, 'cluster.jsonl'),
      ),
    };
    console.table(results);
    if (new Set(Object.values(results)).size > 1) throw new Error('The rows differ');
  });
}
