import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import type { WrappedPdfiumModule } from '@embedpdf/pdfium';
import { init } from '@embedpdf/pdfium';
import { createDamagedError, createDecompressionLimitError } from '../errors.js';

/** PDFium's C functions. They are called directly, because the package's wrappers cost more than most calls. */
type PdfiumApi = Record<
  Exclude<keyof WrappedPdfiumModule, 'pdfium'> | 'malloc' | 'free',
  (...parameters: number[]) => number
>;

/** PDFium's static data, fonts and the objects of one page. */
const BASE_MEMORY_BYTES = 32_000_000;
/** PDFium holds a stream up to three times while it decompresses and parses it. */
const STREAM_COPY_COUNT = 3;
/** The parsed objects of an ordinary file are smaller than this multiple of it, so a long book is never rejected. */
const FILE_EXPANSION_RATIO = 10;
/** WebAssembly memory never shrinks, so a larger instance is discarded after use. */
const MAX_IDLE_MEMORY_BYTES = 64_000_000;
const SCRATCH_BYTES = 1024;

/** An instance of PDFium, with access to its memory. */
export class Pdfium {
  readonly api: PdfiumApi;
  /** The address of a buffer for output parameters. */
  readonly scratch: number;
  maxMemoryBytes = Number.POSITIVE_INFINITY;
  isOutOfMemory = false;
  private readonly memory: WebAssembly.Memory;
  private view: DataView;

  constructor(exports: WebAssembly.Exports) {
    this.api = exports as PdfiumApi;
    this.memory = exports.memory as WebAssembly.Memory;
    this.view = new DataView(this.memory.buffer);
    this.api.PDFiumExt_Init();
    this.scratch = this.api.malloc(SCRATCH_BYTES);
  }

  get memoryBytes(): number {
    return this.memory.buffer.byteLength;
  }

  /** Calls `resize` unless `byteCount` exceeds the limit. Throws instead of failing, which PDFium might ignore. */
  growMemory(byteCount: number, resize: (byteCount: number) => boolean): true {
    this.isOutOfMemory ||= byteCount >>> 0 > this.maxMemoryBytes || !resize(byteCount);
    if (this.isOutOfMemory) throw new WebAssembly.RuntimeError('PDFium exceeded maxMemoryBytes');
    this.view = new DataView(this.memory.buffer);
    return true;
  }

  /** Reads output parameter `index` from `scratch`. */
  getFloat(index: number): number {
    return this.view.getFloat32(this.scratch + 4 * index, true);
  }

  getDouble(index: number): number {
    return this.view.getFloat64(this.scratch + 8 * index, true);
  }

  getInteger(index: number): number {
    return this.view.getInt32(this.scratch + 4 * index, true);
  }

  /** The view is valid until the next call to PDFium. */
  getBytes(address: number, byteCount: number): Buffer {
    return Buffer.from(this.memory.buffer, address, byteCount);
  }

  /** Returns the address of a copy of `bytes`, which the caller must free. */
  copyBytes(bytes: Uint8Array): number {
    const address = this.api.malloc(bytes.length);
    this.getBytes(address, bytes.length).set(bytes);
    return address;
  }

  /** Passes `text` to `use` as a C string. */
  withString<Result>(text: string, use: (address: number) => Result): Result {
    const address = this.copyBytes(Buffer.from(`${text}\0`));
    const result = use(address);
    this.api.free(address);
    return result;
  }

  /** Calls a function that fills a buffer with a terminated string and returns the size that it needs. */
  readString(fill: (address: number, byteCount: number) => number, encoding: 'utf16le' | 'utf8' = 'utf16le') {
    const byteCount = fill(this.scratch, SCRATCH_BYTES);
    const address = byteCount > SCRATCH_BYTES ? this.api.malloc(byteCount) : this.scratch;
    if (address !== this.scratch) fill(address, byteCount);
    const text = this.getBytes(address, byteCount).toString(encoding).slice(0, -1);
    if (address !== this.scratch) this.api.free(address);
    return text;
  }
}

let compiledModule: Promise<WebAssembly.Module> | undefined;
let idleInstance: Pdfium | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** The package is a debug build, which defines a global getter that warns for each symbol that it omits. */
function removeWarningGetters(earlierNames: ReadonlySet<string>): void {
  for (const [name, { get }] of Object.entries(Object.getOwnPropertyDescriptors(globalThis)))
    if (get && !earlierNames.has(name)) Reflect.deleteProperty(globalThis, name);
}

async function createInstance(): Promise<Pdfium> {
  compiledModule ??= readFile(createRequire(import.meta.url).resolve('@embedpdf/pdfium/pdfium.wasm')).then(
    (bytes) => WebAssembly.compile(bytes),
  );
  const module = await compiledModule;
  let exports: WebAssembly.Exports = {};
  let pdfium: Pdfium | undefined;
  const ignoreOutput = () => {};
  const globalNames = new Set(Object.getOwnPropertyNames(globalThis));
  await init({
    print: ignoreOutput,
    printErr: ignoreOutput,
    instantiateWasm(imports: WebAssembly.Imports, onInstance: (instance: WebAssembly.Instance) => void) {
      // A worker's resource limits do not cover WebAssembly memory, but all growth goes through this import.
      const resize = imports.env.emscripten_resize_heap as (byteCount: number) => boolean;
      imports.env.emscripten_resize_heap = (byteCount: number) =>
        pdfium ? pdfium.growMemory(byteCount, resize) : resize(byteCount);
      const instance = new WebAssembly.Instance(module, imports);
      onInstance(instance);
      exports = instance.exports;
      return exports;
    },
  });
  removeWarningGetters(globalNames);
  pdfium = new Pdfium(exports);
  return pdfium;
}

/**
 * Runs `read` with exclusive use of an instance whose memory is limited. An instance is discarded if `read`
 * throws, so `read` need not free anything then.
 */
export function withPdfium<Result>(
  { bytes, maxUnpackedBytes }: { bytes: Uint8Array; maxUnpackedBytes: number },
  read: (pdfium: Pdfium) => Promise<Result>,
): Promise<Result> {
  const maxMemoryBytes =
    BASE_MEMORY_BYTES + STREAM_COPY_COUNT * maxUnpackedBytes + FILE_EXPANSION_RATIO * bytes.length;
  const result = queue.then(async () => {
    const pdfium =
      idleInstance && idleInstance.memoryBytes <= maxMemoryBytes ? idleInstance : await createInstance();
    idleInstance = undefined;
    pdfium.maxMemoryBytes = maxMemoryBytes;
    try {
      const value = await read(pdfium);
      if (pdfium.memoryBytes <= MAX_IDLE_MEMORY_BYTES) idleInstance = pdfium;
      return value;
    } catch (error) {
      if (pdfium.isOutOfMemory) throw createDecompressionLimitError(maxUnpackedBytes);
      throw error instanceof WebAssembly.RuntimeError ? createDamagedError('PDFium cannot parse it') : error;
    }
  });
  queue = result.then(
    () => {},
    () => {},
  );
  return result;
}
