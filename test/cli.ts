import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const CLI_PATH = join(import.meta.dirname, '../dist/cli.js');

/** Creates a temporary directory that is removed when the current test ends. */
export function createTempDirectory(): string {
  const directory = mkdtempSync(join(tmpdir(), 'unhusk-'));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

/** Starts the built CLI with a temporary home directory, which isolates it from the user's data. */
export function startUnhusk(args: string[], { cwd, env }: { cwd?: string; env?: object } = {}) {
  const home = createTempDirectory();
  const directoryVariables = {
    HOME: home,
    XDG_DATA_HOME: join(home, 'data'),
    XDG_CACHE_HOME: join(home, 'cache'),
  };
  const child = spawn(process.execPath, [CLI_PATH, ...args], {
    cwd,
    env: { ...process.env, ...directoryVariables, ...env },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

/** Runs the built CLI and waits for it to exit. */
export async function runUnhusk(
  args: string[],
  options: { input?: string | Uint8Array; cwd?: string; env?: object } = {},
) {
  const child = startUnhusk(args, options);
  child.stdin.on('error', () => {}).end(options.input);
  const [stdout, stderr, code] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    new Promise<number | null>((resolve) => child.on('close', resolve)),
  ]);
  return { stdout, stderr, code };
}
