import type { ErrorCode } from '../../core/errors.js';
import type { Page } from '../../core/extract/page.js';
import type { ChainResult, TraceEntry } from './chain.js';
import { NotTextError } from './content.js';
import type { FilterDocument } from './document.js';
import type { Metadata } from './metadata.js';

/**
 * One output record. After `extract` it has all fields of a `Page`; after a failure it has `error` instead.
 */
export interface Row extends Partial<Page> {
  source: string;
  /** The part number in each split that produced the row, as in `2.1`. */
  part?: string;
  /** For a local file in a run, and for a file in an archive or email. */
  file?: FileDetails;
  /** The media type of `content`, if the document was not extracted. */
  type?: string;
  /** Set when `content` is binary. */
  encoding?: 'base64';
  /** The metadata set by filters. */
  metadata?: Record<string, readonly string[]>;
  /** Rows with the same key are duplicates; see `Duplicates`. */
  duplicateKey?: string;
  error?: { code: ErrorCode; message: string };
  /** The filter that dropped the document. A dropped document has a row only with `explain`. */
  droppedBy?: string;
  trace?: readonly TraceEntry[];
  [field: string]: unknown;
}

/** Entries of `omittedMetadata` are excluded from the row unless a filter has changed them. */
export function toRow({ document, error, droppedBy }: ChainResult, omittedMetadata: Metadata): Row {
  const { source, url, address, part, fields, isRenamed } = document;
  const origin = { source, ...(isRenamed && { url }), ...(part && { part }) };
  if (error) return { ...origin, error: { code: error.code, message: error.message } };
  if (droppedBy) return { ...origin, droppedBy };
  const row: Row = { source, url: null, ...(part && { part }), ...fields, ...encodeRowContent(document) };
  row.source = source;
  row.url = isRenamed ? url : (address ?? null);
  if (fields.method === undefined) row.type = document.type;
  const changedMetadata = [...document.metadata].filter(
    ([name, values]) => omittedMetadata.all(name) !== values,
  );
  if (changedMetadata.length > 0) row.metadata = Object.fromEntries(changedMetadata);
  return row;
}

function encodeRowContent(document: FilterDocument): Pick<Row, 'content' | 'encoding'> {
  try {
    return { content: document.text() };
  } catch (error) {
    if (!(error instanceof NotTextError)) throw error;
    return { content: Buffer.from(document.bytes()).toString('base64'), encoding: 'base64' };
  }
}

export interface FileDetails {
  /** In an archive, it includes the directories. */
  name: string;
  /** In bytes. */
  size: number;
  /** ISO 8601. Only a local file has it. */
  modified?: string;
}
