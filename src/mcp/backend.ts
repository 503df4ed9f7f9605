import type { Page } from '../core/extract/page.js';
import type { PatternsOption } from '../core/patterns/patterns.js';
import type { BulkOptions } from '../jobs/batch/library.js';
import type { SharedThreadOptions } from '../jobs/batch/work/worker-pool.js';
import type { PageRead } from '../pipeline/read.js';
import type { ReadPageInput } from '../pipeline/tasks.js';
import type { Browser } from '../runtime/net/browser.js';
import type { ClientOptions, HttpClient } from '../runtime/net/client.js';
import type { PassageQuery } from './passages.js';

/** What the tools need from their host: the `mcp` command, or the HTTP server with its worker pool. */
export interface McpBackend {
  client: HttpClient;
  patterns: PatternsOption;
  /** Set if callers may ask for `render`. */
  browser?: Browser;
  /** The directories whose files may be read. */
  roots: readonly string[];
  /** The size limit of a file. */
  maxBytes?: number;
  /** A crawl has its own rate-limited client, which these options configure like `client`. */
  crawlOptions: BulkOptions & Pick<ClientOptions, 'isUrlAllowed'> & SharedThreadOptions;
  readPage(input: ReadPageInput, signal: AbortSignal): Promise<PageRead<Page>>;
  rankPassages(input: PassageQuery, signal: AbortSignal): Promise<string[]>;
  /** Receives unexpected errors, whose details callers do not see. */
  log(line: string): void;
}
