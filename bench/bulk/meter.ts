import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Preloaded into the measured process. Linux reports each thread's CPU time, in nanoseconds, in `schedstat`.
 */
const METER_SCRIPT = `
  import { readFileSync } from 'node:fs';
  import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => {
    const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
    const mainCpuMs = parseInt(readFileSync('/proc/thread-self/schedstat', 'utf8')) / 1e6;
    console.log(JSON.stringify({ cpuMs: (userCPUTime + systemCPUTime) / 1e3, mainCpuMs, megabytes: maxRSS / 1024 }));
  });`;

export interface ProcessCost {
  seconds: number;
  cpuMs: number;
  mainCpuMs: number;
  /** The peak resident memory. */
  megabytes: number;
  /** The process's standard output. */
  lines: string[];
}

/** Runs Node with `args` in `directory`, under the command in `prefix` if there is one. Linux only. */
export function measureProcess(directory: string, args: string[], prefix: string[] = []): ProcessCost {
  writeFileSync(join(directory, 'meter.mjs'), METER_SCRIPT);
  const [command, ...rest] = [...prefix, process.execPath, '--import', './meter.mjs', ...args];
  const startMs = performance.now();
  const { stdout, stderr, status } = spawnSync(command, rest, { cwd: directory, encoding: 'utf8' });
  if (status !== 0) throw new Error(`${args.join(' ')} failed: ${stderr}`);
  const seconds = (performance.now() - startMs) / 1000;
  const lines = stdout.trim().split('\n');
  return { ...JSON.parse(lines.pop() ?? ''), seconds, lines };
}
