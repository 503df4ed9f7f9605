import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/**
 * Runs a garbage collection and returns the used heap size in bytes. It first yields to the event loop,
 * because a `WeakRef` keeps its target alive until the current job ends.
 */
export async function collectGarbage() {
  await yieldToEventLoop();
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  return process.memoryUsage().heapUsed;
}
