// The only file that sets V8 flags. While any differs from its default, Node's own modules load more slowly,
// so each is set late or put back.
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { setFlagsFromString } from 'node:v8';

/**
 * Up to this size, TurboFan's compile time exceeds the time it saves. The faster Maglev compiler stays on.
 */
const MAX_SMALL_PAGE_BYTES = 2_000_000;
const LESS_THAN = 0x3c;
const NEW_SOCKET_CHANNEL = 'net.client.socket';

/**
 * By default, V8 compiles a regular expression twice: to bytecode, then to machine code on its second use.
 * `--no-regexp-tier-up` also prevents that, but crashes V8 on an expression that has already run.
 */
const NATIVE_REGEXP_FLAG = '--regexp-tier-up-ticks=0';

/**
 * Calls `load` to import modules. If `isCacheEnabled`, V8 compiles every function eagerly, because the
 * compile cache stores only the functions that have been compiled.
 */
export async function loadWithStartupFlags<Module>(
  load: () => Promise<Module>,
  isCacheEnabled: boolean,
): Promise<Module> {
  setFlagsFromString(isCacheEnabled ? `${NATIVE_REGEXP_FLAG} --no-lazy` : NATIVE_REGEXP_FLAG);
  const module = await load();
  setFlagsFromString('--regexp-tier-up-ticks=1 --lazy');
  return module;
}

/** Sets the flags for a process that extracts only `input` and exits. */
export function tuneV8ForInput(input: Uint8Array): void {
  // Size predicts the work only for markup. A small compressed document may expand to a very large one.
  const isSmallPage = input.length <= MAX_SMALL_PAGE_BYTES && input[0] === LESS_THAN;
  setFlagsFromString(isSmallPage ? `${NATIVE_REGEXP_FLAG} --no-turbofan` : NATIVE_REGEXP_FLAG);
}

/**
 * Sets the flag at the first connection, when the network modules have loaded and no page has been parsed.
 */
export function tuneV8OnConnect(): void {
  subscribe(NEW_SOCKET_CHANNEL, function onConnect() {
    unsubscribe(NEW_SOCKET_CHANNEL, onConnect);
    setFlagsFromString(NATIVE_REGEXP_FLAG);
  });
}

/**
 * Lets `trimHeap` collect garbage between documents. Call it before the first worker thread starts.
 * Pretenuring is disabled because after one huge page V8 would allocate the objects of every later page in the
 * old generation.
 */
export function configureHeapForWorkers(): void {
  setFlagsFromString('--expose-gc --no-allocation-site-pretenuring');
  // This flag, set in NODE_OPTIONS, would override each thread's limit. The main heap keeps its size.
  setFlagsFromString('--max-old-space-size=0');
}

/**
 * Also postpones the first major collections, which V8 would run after every few megabytes while the heap is
 * small. Each discards some optimised code.
 */
export function configureHeapForRun(): void {
  configureHeapForWorkers();
  setFlagsFromString('--initial-old-space-size=64');
}

/** The server's main thread only moves buffers, which a small young generation frees sooner. */
export const SERVER_STARTUP_FLAG = '--max-semi-space-size=4';

/** Also limits heap growth: by default each thread's heap may double or more between collections. */
export function configureHeapForServer(): void {
  configureHeapForWorkers();
  // `SERVER_STARTUP_FLAG` would override the young generation of each worker thread.
  setFlagsFromString('--heap-growing-percent=30 --max-semi-space-size=0');
}
