import { UnhuskError } from '../../core/errors.js';
import type { PendingRead } from '../../pipeline/read.js';
import { NotTextError } from './content.js';
import { FilterDocument } from './document.js';
import { appendPartNumberToKeys } from './duplicates.js';
import type { FilterResult } from './filter.js';
import type { InputContext } from './suspension.js';
import { Suspension } from './suspension.js';
import { UnpackedParts } from './unpacking.js';

const DEFAULT_MAX_PARTS = 10_000;

/** An initialized filter, with the name by which the chain references it. */
export interface ChainStep {
  readonly name: string;
  run(document: FilterDocument, context: InputContext): FilterResult | Promise<FilterResult>;
}

/** A sequence of choices. Each choice lists its members in source order. */
export type Chain<Member = ChainStep> = readonly (readonly Member[])[];

export interface TraceEntry {
  filter: string;
  outcome: 'skipped' | 'unchanged' | 'changed' | 'split' | 'dropped' | 'failed';
  /** The number of documents that a split produced. */
  parts?: number;
  milliseconds: number;
}

/** The final state of a document or of one of its parts. */
export interface ChainResult {
  document: FilterDocument;
  /** Every filter that ran on the document, including those before a split. */
  trace: readonly TraceEntry[];
  droppedBy?: string;
  error?: UnhuskError;
  /** Set if `step`, a member of the choice at `choiceIndex`, suspended the chain. */
  suspended?: { read: PendingRead; step: string; choiceIndex: number };
}

/** Runs `input` through `chain`. Results are in part order, and a failing part does not affect the others. */
export async function runChain(
  chain: Chain,
  input: FilterDocument,
  maxParts = DEFAULT_MAX_PARTS,
  context: InputContext = {},
): Promise<ChainResult[]> {
  const results: ChainResult[] = [];
  // `maxParts` applies to all parts of an input; a per-split limit would be squared by two consecutive
  // splits.
  let remainingParts = maxParts - 1;

  async function runFromIndex(
    document: FilterDocument,
    index: number,
    previousTrace: ChainResult['trace'],
  ): Promise<unknown> {
    if (index === chain.length) return results.push({ document, trace: previousTrace });
    const trace = [...previousTrace];
    for (const step of chain[index].toReversed()) {
      const startMs = performance.now();
      const result = await runStep(step, document, context, remainingParts + 1, maxParts);
      if (result instanceof Suspension)
        return results.push({
          document,
          trace,
          suspended: { read: result.read, step: step.name, choiceIndex: index },
        });
      trace.push({
        filter: step.name,
        ...classifyStepResult(result, document),
        milliseconds: getElapsedMs(startMs),
      });
      if (result === 'skip') continue;
      if (result instanceof UnhuskError) return results.push({ document, trace, error: result });
      if (result instanceof UnpackedParts) {
        remainingParts -= result.parts.length - 1;
        for (const { document: part, error } of result.parts) {
          if (error) results.push({ document: part, trace, error });
          else await runFromIndex(part, index, trace);
        }
        return;
      }
      if (result.length === 0) return results.push({ document, trace, droppedBy: step.name });
      remainingParts -= result.length - 1;
      for (const part of result) await runFromIndex(part, index + 1, trace);
      return;
    }
    return runFromIndex(document, index + 1, trace);
  }

  await runFromIndex(input, 0, []);
  return results;
}

const INVALID_RESULT_MESSAGE = 'it must return a document, a list of them, "skip" or "drop"';

type StepResult = readonly FilterDocument[] | UnpackedParts | 'skip' | UnhuskError;

async function runStep(
  step: ChainStep,
  document: FilterDocument,
  context: InputContext,
  room: number,
  maxParts: number,
): Promise<StepResult | Suspension> {
  const createTooManyPartsError = () =>
    new UnhuskError(
      'too_many_parts',
      `${step.name} splits ${document.source} into more than ${maxParts} parts; raise maxParts to allow it`,
    );
  try {
    const result = await step.run(document, context);
    if (result === 'skip') return 'skip';
    if (result instanceof Suspension) return result;
    if (result instanceof UnpackedParts)
      return result.parts.length <= room ? result : createTooManyPartsError();
    if (result === 'drop') return [];
    if (result instanceof FilterDocument) return [result];
    if (!result?.[Symbol.iterator]) throw new Error(INVALID_RESULT_MESSAGE);
    const parts: FilterDocument[] = [];
    for (const part of result) {
      if (!(part instanceof FilterDocument)) throw new Error(INVALID_RESULT_MESSAGE);
      if (parts.push(part) > room) return createTooManyPartsError();
    }
    return parts.length > 1 ? parts.map((part, index) => appendPartNumberToKeys(part, index + 1)) : parts;
  } catch (error) {
    return error instanceof NotTextError ? 'skip' : toFilterError(step.name, error);
  }
}

/** Converts any value thrown by a filter to an `UnhuskError`. */
export function toFilterError(filter: string, cause: unknown): UnhuskError {
  if (cause instanceof UnhuskError) return cause;
  const reason = cause instanceof Error ? cause.message : String(cause);
  return new UnhuskError('filter_failed', `The filter ${filter} failed: ${reason}`, { cause });
}

function classifyStepResult(
  result: StepResult,
  input: FilterDocument,
): Pick<TraceEntry, 'outcome' | 'parts'> {
  if (result === 'skip') return { outcome: 'skipped' };
  if (result instanceof UnhuskError) return { outcome: 'failed' };
  if (result instanceof UnpackedParts) return { outcome: 'split', parts: result.parts.length };
  if (result.length === 0) return { outcome: 'dropped' };
  if (result.length > 1) return { outcome: 'split', parts: result.length };
  return { outcome: result[0] === input ? 'unchanged' : 'changed' };
}

const getElapsedMs = (startMs: number) => Math.round((performance.now() - startMs) * 100) / 100;
