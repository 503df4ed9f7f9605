import { appendFileSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { UnhuskError } from '../../../core/errors.js';
import { isObject } from '../../../core/json.js';
import { parseJson } from '../../../formats/json/parse.js';
import { redactCredentials } from '../../../runtime/net/errors.js';
import {
  readTextFile,
  withFileErrors,
  writeAtomicChunks,
  writeJsonFile,
} from '../../../runtime/storage/files.js';
import { BIBJSON_FILE, RESULTS_FILE } from '../downloads.js';
import { toDirectoryName } from '../names.js';
import type { Results, ScrapeRecord } from '../record.js';
import { hasErrors } from '../results.js';
import type { Scrape } from '../session.js';
import { toBibJson } from './bibjson.js';
import type { ListFormat } from './formats.js';
import { LIST_WRITERS } from './formats.js';
import { mergeResults } from './merge.js';

export interface ScrapeOutputOptions {
  /** Names the directories `1`, `2`, … instead of after their URLs. */
  numbered?: boolean;
  /** Also writes `bib.json`. */
  bibJson?: boolean;
}

const JOURNAL_FILE = '.unhusk-scrape.jsonl';
const JOURNAL_VERSION = 1;
const journalEntrySchema = z.object({
  version: z.literal(JOURNAL_VERSION),
  url: z.string(),
  folder: z.string().regex(/^[^./\\][^/\\]*$/),
  done: z.boolean(),
  /** The URL of the saved results, after any redirects. */
  pageUrl: z.string().optional(),
});
type ScrapeJournalEntry = z.infer<typeof journalEntrySchema>;

/**
 * Writes quickscrape's output layout: one directory per URL. A journal records each URL's directory and
 * whether the scrape finished, so that a later run can resume without overwriting another URL's files.
 */
export class ScrapeOutputDirectory {
  readonly #path: string;
  readonly #journalPath: string;
  readonly #options: ScrapeOutputOptions;
  readonly #entries = new Map<string, ScrapeJournalEntry>();
  /** Lowercase, because some file systems are case-insensitive. */
  readonly #directoryNames = new Set<string>();
  #lastNumber = 0;

  constructor(path: string, options: ScrapeOutputOptions = {}) {
    this.#path = path;
    this.#journalPath = join(path, JOURNAL_FILE);
    this.#options = options;
    withFileErrors('write', path, () => mkdirSync(path, { recursive: true }));
    if (!existsSync(this.#journalPath)) return;
    for (const line of readTextFile(this.#journalPath).split('\n')) this.#loadJournalLine(line);
  }

  /** Whether the last scrape of `url` finished without errors and its result files still exist. */
  isDone(url: string): boolean {
    const entry = this.#entries.get(redactCredentials(url));
    const files = [RESULTS_FILE, ...(this.#options.bibJson ? [BIBJSON_FILE] : [])];
    return entry?.done === true && files.every((file) => existsSync(join(this.#path, entry.folder, file)));
  }

  /** Marks `urls` as in progress, and assigns their directories in order. */
  markStarted(urls: readonly string[]): void {
    const entries = urls.map((rawUrl) => {
      const url = redactCredentials(rawUrl);
      const { folder: previousName, pageUrl } = this.#entries.get(url) ?? {};
      const canReuseName =
        previousName !== undefined && /^\d+$/.test(previousName) === Boolean(this.#options.numbered);
      return this.#registerEntry({
        version: JOURNAL_VERSION,
        url,
        folder: canReuseName ? previousName : this.#allocateDirectoryName(url),
        done: false,
        pageUrl,
      });
    });
    this.#appendToJournal(entries);
  }

  /** Returns the output directory of a URL that was passed to `markStarted`. */
  getDirectoryPath(url: string): string {
    return join(this.#path, this.#getEntry(url).folder);
  }

  /** Returns `scrape` with the results that were saved: an incomplete scrape does not erase earlier values. */
  saveResults(url: string, scrape: Scrape): Scrape {
    const entry = this.#getEntry(url);
    const directory = this.getDirectoryPath(url);
    const savedResults = scrape.isIncomplete && this.#readResults(entry, () => {});
    const { results, keptElements } = mergeResults(scrape.results, savedResults || {});
    withFileErrors('write', directory, () => mkdirSync(directory, { recursive: true }));
    writeJsonFile(join(directory, RESULTS_FILE), results);
    if (this.#options.bibJson) writeJsonFile(join(directory, BIBJSON_FILE), toBibJson(results));
    const done = !hasErrors(scrape.problems);
    if (keptElements.length === 0) {
      this.#appendToJournal([this.#registerEntry({ ...entry, done, pageUrl: scrape.url })]);
      return scrape;
    }
    this.#appendToJournal([this.#registerEntry({ ...entry, done })]);
    const message = `Kept the earlier values of ${keptElements.join(', ')}, because this scrape is incomplete and found fewer. To discard them, delete ${join(directory, RESULTS_FILE)}`;
    return { ...scrape, results, problems: [...scrape.problems, { level: 'warning', message }] };
  }

  /**
   * Writes the results of every page in the directory, including those of earlier runs, to one file. Returns its
   * path, and an error for each `results.json` that cannot be read.
   */
  writeList(format: ListFormat): { path: string; errors: string[] } {
    const { fileName, generate } = LIST_WRITERS[format];
    const path = join(this.#path, fileName);
    const errors = new Set<string>();
    const records = { [Symbol.iterator]: () => this.#readRecords((message) => errors.add(message)) };
    writeAtomicChunks(path, generate(records));
    return { path, errors: [...errors] };
  }

  *#readRecords(onError: (message: string) => void): Generator<ScrapeRecord> {
    for (const entry of this.#entries.values()) {
      const results = this.#readResults(entry, onError);
      if (results) yield { url: entry.pageUrl ?? entry.url, results };
    }
  }

  #readResults({ folder }: ScrapeJournalEntry, onError: (message: string) => void): Results | undefined {
    const path = join(this.#path, folder, RESULTS_FILE);
    if (!existsSync(path)) return undefined;
    try {
      const results = parseJson(readTextFile(path), path);
      if (isObject(results)) return results as Results;
      onError(`${path} is not a JSON object`);
    } catch (error) {
      if (!(error instanceof UnhuskError)) throw error;
      onError(error.message);
    }
    return undefined;
  }

  #getEntry(url: string): ScrapeJournalEntry {
    return this.#entries.get(redactCredentials(url)) as ScrapeJournalEntry;
  }

  #allocateDirectoryName(url: string): string {
    if (!this.#options.numbered) {
      const name = toDirectoryName(url);
      return this.#directoryNames.has(name.toLowerCase()) ? toDirectoryName(url, true) : name;
    }
    for (;;) {
      const directory = String(++this.#lastNumber);
      if (!this.#directoryNames.has(directory) && !existsSync(join(this.#path, directory))) return directory;
    }
  }

  /** Each entry is preceded by a newline, so an entry truncated by a crash does not corrupt the next. */
  #appendToJournal(entries: ScrapeJournalEntry[]): void {
    const lines = entries.map((entry) => `\n${JSON.stringify(entry)}`).join('');
    withFileErrors('write', this.#journalPath, () => appendFileSync(this.#journalPath, lines));
  }

  #loadJournalLine(line: string): void {
    let parsed: unknown;
    try {
      parsed = JSON.parse(line);
    } catch {
      return;
    }
    const { data } = journalEntrySchema.safeParse(parsed);
    if (!data)
      throw new UnhuskError(
        'bad_state',
        `${this.#journalPath} is from another version; use a new output directory`,
      );
    this.#registerEntry(data);
  }

  #registerEntry(entry: ScrapeJournalEntry): ScrapeJournalEntry {
    this.#entries.set(entry.url, entry);
    this.#directoryNames.add(entry.folder.toLowerCase());
    return entry;
  }
}
