import { SERVER_STARTUP_FLAG } from './v8-flags.js';

/**
 * By default, glibc gives each thread its own arena, and stops mapping large blocks separately once one has been
 * freed. Both make it retain the memory of past requests.
 */
const GLIBC_VARIABLES = { MALLOC_ARENA_MAX: '2', MALLOC_MMAP_THRESHOLD_: '131072' };

/**
 * On Linux, executes the same command again with the memory settings that apply only when a process starts. The
 * process keeps its ID and standard streams, and the user's own variables take precedence.
 */
export function restartWithMemorySettings(): void {
  const { platform, env, execPath, execArgv, argv } = process;
  // An IPC channel would be closed, and the permission model may forbid the call.
  if (platform !== 'linux' || process.channel || process.permission) return;
  if (execArgv.includes(SERVER_STARTUP_FLAG)) return;
  const args = [execPath, SERVER_STARTUP_FLAG, ...execArgv, ...argv.slice(1)];
  process.execve?.(execPath, args, { ...GLIBC_VARIABLES, ...env });
}
