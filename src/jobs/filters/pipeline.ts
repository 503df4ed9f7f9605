import { resolve } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import type { ContentOptions } from '../../core/extract/content-options.js';
import { checkContentOptions, pickContentOptions } from '../../core/extract/content-options.js';
import { assertMaxBytes } from '../../core/extract/input.js';
import type { ExtractionResult } from '../../core/extract/result.js';
import { MEDIA_TYPES } from '../../core/media-types.js';
import type { PendingRead, ReadRequest } from '../../pipeline/read.js';
import type { ChainResult } from './chain.js';
import { runChain, toFilterError } from './chain.js';
import { parseChain } from './chain-syntax.js';
import type { Changes, Input } from './document.js';
import { FilterDocument } from './document.js';
import { Duplicates } from './duplicates.js';
import { Metadata } from './metadata.js';
import type { Row } from './rows.js';
import { toRow } from './rows.js';
import { ChainBuilder, DOM_STEP } from './setup/chain-builder.js';
import type { FilterConfig } from './setup/config.js';
import { loadFilterConfig } from './setup/config.js';
import type { ExtractionSettings } from './setup/extraction.js';
import { getFingerprintData, listPatternWarnings, loadExtractOptions } from './setup/extraction.js';
import { ChainFiles } from './setup/files.js';
import { DEFAULT_CHAIN_FILTERS, FilterRegistry } from './setup/registry.js';
import { diffDocuments } from './suspension.js';

export type { Input, Row };
export { Duplicates };

const DEFAULT_CHAIN = 'convert:extract';

/**
 * All settings of a chain. They are serializable, so they can be sent to a worker thread or another machine.
 */
export interface ChainSettings extends ExtractionSettings {
  /** The chain, as in `a,b:c`. Defaults to the config's chain, or else `convert:extract`. */
  chain?: string;
  /** The path of a config file. No config file is read by default. */
  config?: string;
  /** Adds a `trace` to each row, and outputs a row with `droppedBy` for each dropped document. */
  explain?: boolean;
  /** The time limit of the enclosing worker thread, in milliseconds. External commands time out before it. */
  timeLimitMs?: number;
}

/** Per-document overrides. */
export interface RunOptions extends Omit<ContentOptions, 'explain'>, Pick<ChainSettings, 'explain'> {
  /** An alternative chain. It may use only filters that the pipeline's chain or config references. */
  chain?: string;
}

export interface Pipeline {
  /**
   * A hash of the chain, its options and files, the patterns and the Unhusk version. It does not depend on
   * paths.
   */
  readonly fingerprint: string;
  /** Non-fatal configuration problems, for the caller to display once. */
  readonly warnings: readonly string[];
  /**
   * Returns the rows of `input`, in order. An invalid document produces a row with `error`; only invalid
   * options throw.
   */
  run(input: Input, options?: RunOptions): Promise<Row[]>;
  /** Like `run`, for a caller that can fetch the pages that `request` asks to look for. */
  runPage(input: Input, request: ReadRequest): Promise<Row[] | SuspendedChain>;
  /** Runs the rest of a suspended chain on `result`, the whole article. */
  resume(checkpoint: ChainCheckpoint, result: ExtractionResult): Promise<Row[]>;
}

/** Where a chain was suspended, as plain data, so that any thread can resume it. */
export interface ChainCheckpoint {
  input: Omit<Input, 'bytes'>;
  changes: Changes;
  step: string;
  choiceIndex: number;
  trace: ChainResult['trace'];
}

export interface SuspendedChain {
  read: PendingRead;
  checkpoint: ChainCheckpoint;
}

/**
 * Initializes a chain. An unknown filter or invalid option throws here, before any document is read.
 * `inlineConfig` overrides the `filters` section of the config file, and may contain functions.
 *
 * @example
 * const pipeline = await loadPipeline({ chain: 'convert:extract:chunk' });
 * const rows = await pipeline.run({ bytes, source: 'paper.pdf' });
 */
export async function loadPipeline(
  settings: ChainSettings = {},
  inlineConfig?: FilterConfig,
): Promise<Pipeline> {
  const {
    chain: chainText,
    config: configFile,
    explain = false,
    timeLimitMs,
    ...extractionSettings
  } = settings;
  const files = new ChainFiles();
  const config = await loadFilterConfig(configFile, inlineConfig, files);
  const names = parseChain(chainText ?? config.chain ?? DEFAULT_CHAIN);
  const chainBuilder = new ChainBuilder(new FilterRegistry(config, files), config, {
    resolve: (path) => resolve(config.baseDirectory, path),
    readFile: (path) => files.read(resolve(config.baseDirectory, path)),
    timeLimitMs,
    extraction: await loadExtractOptions(extractionSettings, files),
  });
  const configuredNames = [...Object.keys(config.options ?? {}), ...(config.dom ? [DOM_STEP] : [])];
  for (const name of [...names.flat(), ...configuredNames, ...DEFAULT_CHAIN_FILTERS.keys()])
    await chainBuilder.initializeFilter(name);
  const configuredChain = chainBuilder.buildChain(names);
  const hasCustomCode = config.custom !== undefined || config.folders.length > 0;

  function openDocument(input: Input): FilterDocument {
    assertMaxBytes(input.bytes.length, settings.maxBytes);
    return FilterDocument.fromInput(input);
  }

  function toRows(original: FilterDocument, results: readonly ChainResult[], includesTrace: boolean): Row[] {
    const omittedMetadata = config.keepHeaders ? new Metadata() : original.metadata;
    const toOutputRow = (result: ChainResult) => ({
      ...toRow(result, omittedMetadata),
      ...(includesTrace && { trace: result.trace }),
    });
    const rows = results.filter(({ droppedBy }) => includesTrace || !droppedBy).map(toOutputRow);
    // A custom filter may set fields that are not JSON values.
    return hasCustomCode ? JSON.parse(JSON.stringify(rows)) : rows;
  }

  let fingerprint: string | undefined;
  return {
    // These getters are lazy because they read every pattern file, which most workers do not need.
    get fingerprint() {
      const serializedConfig = JSON.stringify(inlineConfig, (_, value) =>
        isFunctionOrRegExp(value) ? String(value) : value,
      );
      fingerprint ??= files.computeDigest([
        manifest.version,
        names,
        explain,
        serializedConfig,
        getFingerprintData(extractionSettings),
      ]);
      return fingerprint;
    },
    get warnings() {
      const hasUnusedDomFilters = config.dom && !names.flat().includes(DOM_STEP);
      const domWarnings = hasUnusedDomFilters
        ? ['The config lists DOM filters, but the chain has no dom step to run them']
        : [];
      return [...domWarnings, ...listPatternWarnings(extractionSettings)];
    },
    async run(input, options = {}) {
      const chain =
        options.chain === undefined ? configuredChain : chainBuilder.buildChain(parseChain(options.chain));
      const context = { options: pickContentOptions({ ...options, explain: undefined }) };
      checkContentOptions(context.options);
      return withErrorRow(input, async () => {
        const document = openDocument(input);
        const results = await runChain(chain, document, config.maxParts, context);
        return toRows(document, results, options.explain ?? explain);
      });
    },
    runPage: (input, request) =>
      withErrorRow(input, async () => {
        const document = openDocument(input);
        const results = await runChain(configuredChain, document, config.maxParts, { request });
        const [result] = results;
        if (!result?.suspended) return toRows(document, results, explain);
        const { read, ...position } = result.suspended;
        const { bytes, ...origin } = input;
        const changes = diffDocuments(document, result.document);
        return { read, checkpoint: { input: origin, changes, trace: result.trace, ...position } };
      }),
    resume: ({ input, changes, step, choiceIndex, trace }, result) =>
      withErrorRow(input, async () => {
        // The article replaces the content, so the first page's is not needed.
        const original = FilterDocument.fromInput({
          ...input,
          bytes: new Uint8Array(),
          type: MEDIA_TYPES.html,
        });
        const rest = chainBuilder.buildChain([[step], ...names.slice(choiceIndex + 1)]);
        const results = await runChain(rest, original.with(changes), config.maxParts, { result });
        const traced = results.map((result) => ({ ...result, trace: [...trace, ...result.trace] }));
        return toRows(original, traced, explain);
      }),
  };
}

/** A bad document gives a row with an `error`, and never throws. */
function withErrorRow<Result>(
  { source }: Pick<Input, 'source'>,
  run: () => Promise<Result>,
): Promise<Result | Row[]> {
  return run().catch((error) => {
    const { code, message } = toFilterError('chain', error);
    return [{ source, error: { code, message } }];
  });
}

const isFunctionOrRegExp = (value: unknown) => typeof value === 'function' || value instanceof RegExp;

/** Runs `inputs` through `pipeline` sequentially, and yields their rows without duplicates. */
export async function* filterAll(
  inputs: Iterable<Input> | AsyncIterable<Input>,
  pipeline: Pipeline,
): AsyncGenerator<Row> {
  const duplicates = new Duplicates();
  for await (const input of inputs)
    for (const row of await pipeline.run(input)) if (!duplicates.isRepeat(row)) yield row;
}
