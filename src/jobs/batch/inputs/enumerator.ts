import type { Stats } from 'node:fs';
import { basename, relative, resolve } from 'node:path';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { UnhuskError } from '../../../core/errors.js';
import { assertMaxBytes } from '../../../core/extract/input.js';
import { decompressGzipPrefix, decompressGzipStream, isGzip } from '../../../formats/archives/gzip.js';
import { ByteReader } from '../../../formats/streams/byte-reader.js';
import { resolveUrlListLayout } from '../../../formats/url-list/layout.js';
import { streamUrlList } from '../../../formats/url-list/url-list.js';
import { readWarc } from '../../../formats/warc/warc.js';
import { readSitemap } from '../../../formats/xml/sitemap.js';
import { redactCredentials } from '../../../runtime/net/errors.js';
import { isWebUrl } from '../../../runtime/net/options.js';
import type { ResponseHead } from '../../../runtime/net/response.js';
import type { LazyHttpClient } from '../client.js';
import { toFetchedDocument } from '../fetched.js';
import { computeDocumentKey, computeKey } from '../keys.js';
import type { InputKind } from '../options.js';
import type { RowStore } from '../store/store.js';
import type { WorkUnit } from '../task.js';
import { streamLargeFile } from './download.js';
import {
  DirectoryWalker,
  type FilePath,
  isDirectory,
  type PathStatResult,
  readFileChunks,
  statPath,
} from './files.js';
import { type GlobOptions, isSelectedPath } from './globs.js';
import type { InputHistory, InputListing } from './history.js';
import { readJsonLines } from './json-lines.js';
import { decodeSample, detectInputKind, isWarcName, isWarcUrl, SAMPLE_BYTES } from './kind.js';
import { createFailedUnit, createFetchUnit, groupIntoSlices } from './units.js';
import { toWarcTasks } from './warc-tasks.js';

export interface InputEnumeratorOptions extends GlobOptions {
  /** Paths, URLs, or `-` for standard input. */
  inputs: readonly string[];
  /** Overrides content-based detection of the input kind. */
  as?: InputKind;
  hasChain: boolean;
  maxBytes: number;
  timeoutMs: number;
  /** Absolute paths to skip, even inside an input directory: the run's own output and state. */
  excluded: readonly string[];
  client: LazyHttpClient;
  /** Whether all slices of the archive with this `fingerprint` are done, so that it need not be opened. */
  isFinished: (fingerprint: string) => boolean;
  store: RowStore;
  history: InputHistory;
}

interface OpenedInput {
  name: string;
  reader: ByteReader;
  file?: FilePath & { stats: Stats; fingerprint: string };
  response?: ResponseHead & { requestedUrl: string };
}

const LIST_CHUNK_BYTES = 65_536;

/** Lazily converts the inputs of a run to units of work. */
export class InputEnumerator {
  /** Counts local files only. */
  bytesRead = 0;
  readonly #options: InputEnumeratorOptions;
  readonly #walker: DirectoryWalker;
  readonly #openedUrls = new Set<string>();

  constructor(options: InputEnumeratorOptions) {
    this.#options = options;
    this.#walker = new DirectoryWalker(options.inputs, options.excluded);
  }

  async *enumerateUnits(): AsyncIterable<WorkUnit> {
    const { inputs, as } = this.#options;
    for (const path of inputs) {
      if (isWebUrl(path)) yield* this.#enumerateUrl(path, as);
      else if (path !== '-') yield* this.#enumeratePath(statPath({ path }));
      else
        yield* this.#enumerateOpenedInput(
          { name: path, reader: new ByteReader(readFileChunks({ path })) },
          as,
        );
    }
  }

  async *#enumeratePath(input: PathStatResult): AsyncIterable<WorkUnit> {
    const { as, history } = this.#options;
    if (!isDirectory(input)) return yield* this.#enumerateFile(input, as);
    for (const statResult of this.#walker.walk(input, (path, listing) => history.record(path, listing))) {
      // An unreadable directory is reported whatever its name, as it may hold selected files.
      if ('stats' in statResult && !isSelectedPath(relative(input.path, statResult.path), this.#options))
        this.bytesRead += statResult.stats.size;
      else yield* this.#enumerateFile(statResult, as ?? (isWarcName(statResult.path) ? 'warc' : 'document'));
    }
  }

  async *#enumerateFile(statResult: PathStatResult, kind?: InputKind): AsyncIterable<WorkUnit> {
    if ('error' in statResult) return yield createFailedUnit(statResult.path, statResult.error);
    const { path, rawPath, stats } = statResult;
    const bytesReadAfterFile = this.bytesRead + stats.size;
    // A pipe has no fingerprint and can be read only once.
    const file = stats.isFile()
      ? { path, rawPath, stats, fingerprint: computeKey(resolve(path), stats.size, stats.mtimeMs) }
      : undefined;
    if (file && kind === 'document') yield createFileUnit(file);
    else if (!file || !this.#options.isFinished(file.fingerprint)) {
      yield* this.#enumerateOpenedInput(
        { name: path, reader: new ByteReader(this.#readCountedChunks(statResult)), file },
        kind,
      );
    }
    this.bytesRead = bytesReadAfterFile;
  }

  async *#readCountedChunks(path: FilePath): AsyncIterable<Uint8Array> {
    for await (const chunk of readFileChunks(path)) {
      this.bytesRead += chunk.length;
      yield chunk;
    }
  }

  async *#enumerateUrl(url: string, kind?: InputKind): AsyncIterable<WorkUnit> {
    if (kind === 'document') return yield createFetchUnit(url);
    // Sitemap indexes may reference each other in a cycle.
    if (this.#openedUrls.has(url)) return;
    this.#openedUrls.add(url);
    const name = redactCredentials(url);
    const { client, store, history, timeoutMs } = this.#options;
    try {
      const isArchive = kind === 'warc' || isWarcUrl(url);
      // A page that an earlier run stored is requested conditionally.
      const known = kind ? undefined : store.getStatus(computeDocumentKey(url)).entry?.version;
      const { body, ...head } = await (isArchive
        ? streamLargeFile(await client.get(), url, timeoutMs)
        : client.streamInput(url, known));
      if (head.status === 304) {
        head.close();
        return yield createFetchUnit(url, { isNotModified: true });
      }
      yield* this.#enumerateOpenedInput(
        { name, reader: new ByteReader(body), response: { ...head, requestedUrl: url } },
        kind,
      );
    } catch (error) {
      if (!store.hasGoodDocument(computeDocumentKey(url)))
        history.record(name, { hasEntries: false, hasFailed: true });
      yield createFailedUnit(name, error);
    }
  }

  async *#enumerateOpenedInput(input: OpenedInput, forcedKind?: InputKind): AsyncIterable<WorkUnit> {
    const { name, reader } = input;
    const { hasChain, store, history } = this.#options;
    const listing: InputListing = { hasEntries: false };
    try {
      const rawPrefix = await reader.peek(SAMPLE_BYTES);
      const prefix = isGzip(rawPrefix) ? decompressGzipPrefix(rawPrefix) : rawPrefix;
      listing.kind = detectInputKind(prefix, name, hasChain);
      const kind = forcedKind ?? listing.kind;
      const mayBeEmpty = name === '-' || input.response?.headers.refresh;
      if (!mayBeEmpty && (await reader.isAtEnd())) throw new UnhuskError('empty_input', `${name} is empty`);
      if (kind === 'document') return yield await this.#createDocumentUnit(input);
      for await (const unit of this.#enumerateContainer(kind, input, rawPrefix, prefix)) {
        const tasks = 'tasks' in unit ? unit.tasks : undefined;
        listing.hasEntries ||= tasks?.some((task) => task.source !== name) ?? true;
        // A truncated archive ends with a failure task of its own.
        listing.hasFailed ||= tasks?.at(-1)?.source === name;
        yield unit;
      }
      if (listing.hasEntries && kind === listing.kind) store.discardDocument(computeDocumentKey(name));
      history.record(name, listing);
    } catch (error) {
      if (!(error instanceof UnhuskError)) throw error;
      history.record(name, { ...listing, hasFailed: true });
      yield createFailedUnit(name, error);
    } finally {
      await reader.close();
    }
  }

  async *#enumerateContainer(
    kind: InputKind,
    input: OpenedInput,
    rawPrefix: Uint8Array,
    prefix: Uint8Array,
  ): AsyncIterable<WorkUnit> {
    const { name, reader, file, response } = input;
    const { maxBytes } = this.#options;
    if (kind === 'warc')
      return yield* groupIntoSlices(toWarcTasks(readWarc(reader, name, maxBytes)), name, file?.fingerprint);
    // Buffer a remote list, because the server would close the connection while its pages are being processed.
    const bufferedReader = response
      ? new ByteReader(splitIntoChunks(await readAll(reader, maxBytes)))
      : reader;
    const textReader = isGzip(rawPrefix)
      ? new ByteReader(decompressGzipStream(bufferedReader.readRemaining(), name))
      : bufferedReader;
    yield* this.#enumerateEntries(kind, { ...input, reader: textReader }, prefix);
  }

  async #createDocumentUnit({ name, reader, file, response }: OpenedInput): Promise<WorkUnit> {
    const { store, history } = this.#options;
    const listKind = response && history.getListKind(name);
    if (listKind) {
      const message = `${name} was read as "${listKind}" in an earlier run, but now returns a page or document. If that is intended, add --as document`;
      throw new UnhuskError('unsupported_type', message);
    }
    history.recordDocument(name, store.hasGoodDocument(computeDocumentKey(name)));
    if (file) return createFileUnit(file);
    const bytes = await readAll(reader, this.#options.maxBytes);
    if (response)
      return createFetchUnit(response.requestedUrl, { fetched: toFetchedDocument({ ...response, bytes }) });
    return { key: computeKey(name, bytes), tasks: [{ kind: 'content', source: name, content: { bytes } }] };
  }

  async *#enumerateEntries(
    kind: InputKind,
    { name, reader, file, response }: OpenedInput,
    prefix: Uint8Array,
  ): AsyncIterable<WorkUnit> {
    const { maxBytes } = this.#options;
    if (kind === 'jsonl') {
      // URL lines are separate units, so finished slices do not imply a finished file. A derived fingerprint
      // keeps `isFinished` from matching.
      const fingerprint = file && computeKey(file.fingerprint, kind);
      yield* groupIntoSlices(readJsonLines(reader, name, maxBytes), name, fingerprint);
    } else if (kind === 'sitemap') {
      for await (const { url, isSitemap } of readSitemap(reader, name)) {
        const absoluteUrl = isWebUrl(url) ? url : (URL.parse(url, response?.url)?.href ?? url);
        if (isSitemap) yield* this.#enumerateUrl(absoluteUrl);
        else yield createFetchUnit(absoluteUrl);
      }
    } else if (kind === 'feed') {
      const { readFeed } = await import('../../../formats/feeds/read/read.js');
      const { items } = readFeed(await readAll(reader, maxBytes), {
        url: response?.url,
        charset: response?.charset,
      });
      for (const { link } of items) if (link) yield createFetchUnit(link);
    } else {
      const layout = resolveUrlListLayout(decodeSample(prefix), name);
      for await (const url of streamUrlList(reader, name, layout)) {
        if (isWarcUrl(url)) yield* this.#enumerateUrl(url, 'warc');
        else yield createFetchUnit(url);
      }
    }
  }
}

function createFileUnit({ path, rawPath, stats, fingerprint }: NonNullable<OpenedInput['file']>): WorkUnit {
  const file = { name: basename(path), size: stats.size, modified: stats.mtime.toISOString() };
  return {
    key: fingerprint,
    documentKey: computeDocumentKey(path),
    tasks: [{ kind: 'file', source: path, path: rawPath ?? path, file }],
  };
}

async function readAll(reader: ByteReader, maxBytes: number): Promise<Uint8Array> {
  const bytes = await reader.read(maxBytes + 1);
  assertMaxBytes(bytes.length, maxBytes);
  reader.throwIfFailed();
  return bytes;
}

/** Yields to the event loop between chunks, so that parsing a large list does not block a server. */
async function* splitIntoChunks(bytes: Uint8Array): AsyncIterable<Uint8Array> {
  for (let offset = 0; offset < bytes.length; offset += LIST_CHUNK_BYTES) {
    await yieldToEventLoop();
    yield bytes.subarray(offset, offset + LIST_CHUNK_BYTES);
  }
}
