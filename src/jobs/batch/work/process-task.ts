import { posix } from 'node:path';
import { UnhuskError } from '../../../core/errors.js';
import { decompressIfGzip } from '../../../formats/archives/gzip.js';
import { readJsonLine } from '../../../formats/json/json-line.js';
import type { Pipeline, Row } from '../../filters/index.js';
import { readFileTask } from '../inputs/files.js';
import { computeKey, getRecordId } from '../keys.js';
import type { OutputFormat } from '../store/output.js';
import { type BatchTask, type FetchedDocument, type TaskOutcome, toTaskFailure } from '../task.js';
import { readDiscovery } from './discovery.js';
import { encodeOutcome } from './encode.js';
import { type LoadedDocument, parseWarcRecord } from './record.js';

export interface WorkerContext {
  pipeline: Pipeline;
  outputFormat: OutputFormat;
  maxBytes: number;
}

/** Processes one document, from its stored bytes to its encoded rows. */
export async function processTask(
  task: BatchTask,
  { pipeline, outputFormat, maxBytes }: WorkerContext,
): Promise<TaskOutcome> {
  const { source } = task;
  function encodeRows(rows: readonly Row[], url?: string, fields?: LoadedDocument['fields']): TaskOutcome {
    // An error row has no URL of its own, and a position in an archive does not say which page it was.
    const origin = {
      source,
      url: url === source ? undefined : url,
      ...('file' in task && { file: task.file }),
      ...fields,
    };
    return encodeOutcome(
      source,
      rows.map((row) => withFileNameAsTitle({ ...origin, ...(row as object) })),
      outputFormat,
    );
  }
  if (task.kind === 'failure') {
    const { isGone, ...error } = task.failure;
    return {
      ...encodeRows([{ source, error, linkedFrom: task.linkedFrom }]),
      failure: { source, ...task.failure },
    };
  }
  try {
    if (task.kind === 'article') {
      const { checkpoint, result } = task;
      return encodeRows(await pipeline.resume(checkpoint, result), checkpoint.input.url?.toString());
    }
    const loaded = await loadTask(task, maxBytes);
    if (!loaded) return { status: 'passed', chunks: [] };
    const input = { ...loaded.content, source };
    const request = task.kind === 'content' && task.request;
    const rows = await (request ? pipeline.runPage(input, request) : pipeline.run(input));
    if (!Array.isArray(rows)) return { status: 'done', chunks: [], suspended: rows };
    const outcome = encodeRows(rows, input.url, loaded.fields);
    const isRecord = task.kind === 'record' || task.kind === 'line';
    if (isRecord) outcome.recordId = getRecordId(loaded.fields) ?? input.url ?? computeKey(input.bytes);
    if (task.kind === 'content' && task.isCrawled) {
      const discovery = readDiscovery(input as FetchedDocument['content'], rows);
      for (const chunk of outcome.chunks)
        chunk.duplicateKeys = [...(chunk.duplicateKeys ?? []), ...discovery.duplicateKeys];
      outcome.discovery = discovery;
    }
    return outcome;
  } catch (error) {
    return encodeOutcome(source, [{ source, error: toTaskFailure(error) }], outputFormat);
  }
}

/** A search index needs something to show for an extracted file that has no title. */
function withFileNameAsTitle(row: Row): Row {
  const name = row.method && row.title === null ? row.file?.name : undefined;
  return typeof name === 'string' ? { ...row, title: posix.basename(name) } : row;
}

async function loadTask(
  task: Exclude<BatchTask, { kind: 'article' | 'failure' }>,
  maxBytes: number,
): Promise<LoadedDocument | undefined> {
  const { source } = task;
  const decompress = (bytes: Uint8Array) => decompressIfGzip(bytes, source, maxBytes);
  switch (task.kind) {
    case 'file':
      return { content: { bytes: decompress(readFileTask(task, maxBytes)) } };
    case 'content':
      return { content: { ...task.content, bytes: decompress(task.content.bytes) } };
    case 'record':
      return parseWarcRecord(decompress(task.bytes), source, maxBytes);
    case 'line': {
      const line = readJsonLine(task.bytes, source);
      if ('content' in line) return { content: line.content, fields: { id: line.id } };
      throw new UnhuskError('bad_line', `${source} has no document, and is too long for a URL-only line`);
    }
  }
}
