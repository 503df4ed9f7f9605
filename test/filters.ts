import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { FilterConfig, Input } from '../src/filters.js';
import { loadPipeline } from '../src/filters.js';
import { createTempDirectory } from './cli.js';

export const PAGE_URL = 'https://example.com/page';

export function createFilterInput(content: string | Uint8Array, overrides: Partial<Input> = {}): Input {
  return { bytes: Buffer.from(content), source: 'page', url: PAGE_URL, ...overrides };
}

/** Runs `chain` on one document and returns the rows. */
export async function runTestChain(
  chain: string,
  config: FilterConfig,
  content: string | Uint8Array,
  overrides?: Partial<Input>,
) {
  return (await loadPipeline({ chain }, config)).run(createFilterInput(content, overrides));
}

/** Runs the filter `name` with `options` on one document and returns the rows. */
export function runSingleFilter(
  name: string,
  options: Record<string, unknown>,
  content: string | Uint8Array,
  overrides?: Partial<Input>,
) {
  return runTestChain(name, { options: { [name]: options } }, content, overrides);
}

/** Creates a temporary directory containing `files`. An object value is written as JSON. */
export function createTempProject(files: Record<string, string | object>): string {
  const directory = createTempDirectory();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), typeof content === 'string' ? content : JSON.stringify(content));
  }
  return directory;
}
