import type { z } from 'zod';
import type { SourceOptions } from '../../pipeline/options.js';
import type { DocumentHead, FilterDocument } from './document.js';
import type { DomPage } from './dom/page.js';
import type { InputContext, Suspension } from './suspension.js';
import type { UnpackedParts } from './unpacking.js';

/** `skip` passes the document to the next filter of the choice. `drop` or an empty list discards it. */
export type FilterResult =
  FilterDocument | Iterable<FilterDocument> | 'skip' | 'drop' | Suspension | UnpackedParts;

/** The second argument of `setup`. */
export interface FilterContext {
  /**
   * Reads a text file, relative to the config file's directory. Its content is included in the pipeline
   * fingerprint.
   */
  readFile(path: string): string;
  /** Resolves `path` against the config file's directory. */
  resolve(path: string): string;
  /** The extraction options of this run. */
  readonly extraction: SourceOptions;
  /** Milliseconds after which the worker thread is terminated, if it has a time limit. */
  readonly timeLimitMs: number | undefined;
}

export type Zod = typeof z;
export type InferOptions<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

interface FilterDefinition<Shape extends z.ZodRawShape, State> {
  /** A one-line summary, printed by `unhusk filters`. */
  description?: string;
  /**
   * Returns a Zod schema for each option. Zod is injected so that it is loaded only for filters that need it.
   */
  options?(z: Zod): Shape;
  /** Runs once, before the first document. Its return value replaces the options in later calls. */
  setup?(options: InferOptions<Shape>, context: FilterContext): State | Promise<State>;
  /** Returns false to skip the document without reading its content. */
  accepts?(document: DocumentHead, state: State): boolean;
}

export interface Filter<Shape extends z.ZodRawShape = z.ZodRawShape, State = unknown>
  extends FilterDefinition<Shape, State> {
  /** `context` is for the built-in `convert` and `extract`. */
  run(document: FilterDocument, state: State, context: InputContext): FilterResult | Promise<FilterResult>;
}

export interface DomFilter<Shape extends z.ZodRawShape = z.ZodRawShape, State = unknown>
  extends FilterDefinition<Shape, State> {
  edit(page: DomPage, state: State): void | Promise<void>;
}

export type AnyFilter = Filter | DomFilter;

export const isDomFilter = (filter: AnyFilter): filter is DomFilter => 'edit' in filter;

/**
 * Returns `filter` unchanged, inferring its option and state types.
 *
 * @example
 * export default defineFilter({
 *   options: (z) => ({ length: z.int().default(200) }),
 *   run: (document, { length }) => (document.text().length < length ? 'drop' : document),
 * });
 */
export function defineFilter<Shape extends z.ZodRawShape, State = InferOptions<Shape>>(
  filter: Filter<Shape, State>,
): Filter<Shape, State> {
  return filter;
}

/**
 * Like `defineFilter`, for a filter that edits parsed HTML in place.
 *
 * @example
 * export default defineDomFilter({ edit: (page) => page.removeAll('.advert') });
 */
export function defineDomFilter<Shape extends z.ZodRawShape, State = InferOptions<Shape>>(
  filter: DomFilter<Shape, State>,
): DomFilter<Shape, State> {
  return filter;
}
