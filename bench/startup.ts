import { execFileSync } from 'node:child_process';
import { measureMs, median } from './timing.js';

const ROUND_COUNT = 21;

/** Prints how much longer the built CLI takes on each file than `node -e 0` takes. */
export function printStartupTimes(files: readonly string[]): void {
  const commands = [['-e', '0'], ...files.map((file) => ['dist/cli.js', file])];
  // The commands are interleaved, so that machine noise affects them equally.
  const rounds = Array.from({ length: ROUND_COUNT }, () =>
    commands.map((command) => measureMs(() => execFileSync(process.execPath, command))),
  );
  const [baselineMs, ...mediansMs] = commands.map((_, index) => median(rounds.map((round) => round[index])));
  console.log(`node -e 0: ${baselineMs.toFixed(0)} ms`);
  for (const [index, medianMs] of mediansMs.entries())
    console.log(
      `${files[index]}: ${(medianMs - baselineMs).toFixed(0)} ms more (${(medianMs / baselineMs).toFixed(2)} times)`,
    );
}
