import { spawn } from 'node:child_process';
import { mkdtemp, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface CommandOptions {
  /**
   * The program and its arguments. `{input}` and `{output}` expand to temporary files that replace stdin and
   * stdout.
   */
  command: readonly string[];
  timeoutMs: number;
  maxBytes: number;
  cwd: string;
}

/** A command failure. The caller prefixes the message with the program name. */
export class CommandError extends Error {
  readonly code: 'command_failed' | 'command_timeout' | 'too_large';

  constructor(code: CommandError['code'], reason: string) {
    super(reason);
    this.code = code;
  }
}

const MAX_STDERR_CHARS = 2000;

const createOutputLimitError = (maxBytes: number) =>
  new CommandError('too_large', `wrote more than ${maxBytes} bytes`);

/**
 * Pipes `bytes` through a program without a shell. `extension` is given to the input file, because some
 * programs infer the format from it.
 */
export async function runCommand(
  options: CommandOptions,
  bytes: Uint8Array,
  extension: string,
): Promise<Uint8Array> {
  const hasPlaceholder = (name: string) => options.command.some((argument) => argument.includes(`{${name}}`));
  if (!hasPlaceholder('input') && !hasPlaceholder('output')) return spawnCommand(options, bytes);
  const tempDirectory = await mkdtemp(join(tmpdir(), 'unhusk-'));
  try {
    const [inputPath, outputPath] = [join(tempDirectory, `input${extension}`), join(tempDirectory, 'output')];
    const command = options.command.map((argument) =>
      argument.replace(/\{(in|out)put\}/g, (_, direction) => (direction === 'in' ? inputPath : outputPath)),
    );
    if (hasPlaceholder('input')) await writeFile(inputPath, bytes);
    const stdout = await spawnCommand(
      { ...options, command },
      hasPlaceholder('input') ? undefined : bytes,
      tempDirectory,
    );
    if (!hasPlaceholder('output')) return stdout;
    const { size } = await stat(outputPath).catch(() => {
      throw new CommandError('command_failed', 'wrote no {output} file');
    });
    if (size > options.maxBytes) throw createOutputLimitError(options.maxBytes);
    return await readFile(outputPath);
  } finally {
    await rm(tempDirectory, { recursive: true, force: true });
  }
}

function spawnCommand(
  { command, timeoutMs, maxBytes, cwd }: CommandOptions,
  stdin?: Uint8Array,
  tempDirectory?: string,
): Promise<Uint8Array> {
  return new Promise((resolve, reject) => {
    // A separate process group allows killing the command together with its child processes.
    const hasProcessGroup = process.platform !== 'win32';
    const child = spawn(command[0], command.slice(1), { cwd: cwd, detached: hasProcessGroup });
    if (hasProcessGroup && child.pid) child.on('close', startWatchdog(child.pid, tempDirectory));
    const chunks: Buffer[] = [];
    let [outputBytes, stderr] = [0, ''];
    const killAndReject = (error: CommandError) => {
      clearTimeout(timer);
      try {
        if (child.pid) process.kill(hasProcessGroup ? -child.pid : child.pid, 'SIGKILL');
      } catch {
        // The process has already exited.
      }
      child.stdout.destroy();
      child.stderr.destroy();
      reject(error);
    };
    const timer = setTimeout(
      () => killAndReject(new CommandError('command_timeout', `timed out after ${timeoutMs / 1000} s`)),
      timeoutMs,
    );
    child.on('error', ({ code }: NodeJS.ErrnoException) =>
      killAndReject(
        new CommandError('command_failed', code === 'ENOENT' ? 'was not found' : `cannot start (${code})`),
      ),
    );
    child.stdout.on('data', (chunk: Buffer) => {
      outputBytes += chunk.length;
      if (outputBytes > maxBytes) killAndReject(createOutputLimitError(maxBytes));
      else chunks.push(chunk);
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      stderr = (stderr + text).slice(-MAX_STDERR_CHARS);
    });
    child.on('close', (exitCode, signal) => {
      clearTimeout(timer);
      if (exitCode === 0) return resolve(Buffer.concat(chunks));
      const exitReason = signal ? `was terminated by ${signal}` : `exited with ${exitCode}`;
      reject(new CommandError('command_failed', [exitReason, stderr.trim()].filter(Boolean).join(': ')));
    });
    // A program may exit without reading all of its input.
    child.stdin.on('error', () => {}).end(stdin);
  });
}

const WATCHDOG_SCRIPT = 'read -r _ || { kill -s KILL -- "-$1"; [ -z "$2" ] || rm -rf -- "$2"; }';

/**
 * Ctrl-C is not delivered to other process groups, and a killed process or thread runs no cleanup handler. A
 * watchdog shell therefore blocks on a pipe from this process. If the pipe closes before the returned
 * function is called, it kills the group and removes `tempDirectory`.
 */
function startWatchdog(processGroupId: number, tempDirectory = ''): () => void {
  const watchdog = spawn('/bin/sh', ['-c', WATCHDOG_SCRIPT, 'sh', String(processGroupId), tempDirectory], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // The command still runs on systems without /bin/sh.
  watchdog.on('error', () => {});
  watchdog.stdin?.on('error', () => {});
  return () => watchdog.stdin?.end('\n');
}
