import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { createOptionError, UnhuskError } from '../../core/errors.js';
import { formatFault, formatRuleLocation, serializeRule } from '../../core/patterns/directives.js';
import { parsePattern } from '../../core/patterns/parse.js';
import { resolvePatterns } from '../../core/patterns/patterns.js';
import { getPatternTestCases } from '../../core/patterns/test-cases.js';
import { runPatternTest } from '../../pipeline/pattern-tests.js';
import { isWebUrl } from '../../runtime/net/options.js';
import { readTextFile } from '../../runtime/storage/files.js';
import { getCommunityDirectory, loadPatterns, openPatternFiles } from '../../runtime/storage/patterns.js';
import { readInput } from '../input.js';
import type { NetworkFlags } from '../network.js';
import { toNetworkOptions } from '../network.js';
import type { PatternFlags } from './flags.js';
import { loadPatternsFromFlags } from './flags.js';

export async function updatePatterns(flags: NetworkFlags & { from: string }): Promise<void> {
  const { from } = flags;
  const { installPatterns } = await import('../../runtime/storage/pattern-update.js');
  const { bytes, url } = isWebUrl(from)
    ? await downloadArchive(from, flags)
    : { bytes: await readInput(from, flags.maxBytes), url: from };
  const fileCount = installPatterns(bytes, url, getCommunityDirectory());
  console.log(`Installed ${formatCount(fileCount, 'pattern file')} in ${getCommunityDirectory()}`);
}

async function downloadArchive(url: string, flags: NetworkFlags) {
  const { withClient } = await import('../../runtime/net/client.js');
  return withClient(url, toNetworkOptions(flags, [url]), (client) => client.fetch(url));
}

/** Prints the rules that apply to `urlOrHost`. The output is a valid pattern file. */
export function printRules(urlOrHost: string, flags: PatternFlags): void {
  const url = urlOrHost.includes('://') ? urlOrHost : `https://${urlOrHost}`;
  if (!isWebUrl(url)) throw createOptionError(`"${urlOrHost}" is not an HTTP or HTTPS URL or a host name`);
  const { list } = resolvePatterns(loadPatternsFromFlags(flags)).getRules(url);
  if (list.length === 0) console.error(`unhusk: no pattern has rules for ${new URL(url).hostname}`);
  for (const rule of list) {
    console.log(`# ${formatRuleLocation(rule)}\n${serializeRule(rule)}`);
    if (rule.guard) console.log(serializeRule(rule.guard));
  }
}

export function lintPatterns(paths: string[]): void {
  if (paths.length === 0 && !existsSync(getCommunityDirectory()))
    throw createOptionError('Specify a directory to check, or run "unhusk patterns update" first');
  const files = listPatternFiles(paths.length > 0 ? paths : [getCommunityDirectory()]);
  const diagnostics = files.flatMap((file) => parsePattern(readTextFile(file), file).faults);
  for (const diagnostic of diagnostics) console.log(formatFault(diagnostic));
  console.error(`${formatCount(diagnostics.length, 'error')} in ${formatCount(files.length, 'file')}`);
  if (diagnostics.length > 0) process.exitCode = 1;
}

export async function runPatternTests(paths: string[], flags: NetworkFlags): Promise<void> {
  const { HttpClient } = await import('../../runtime/net/client.js');
  const client = new HttpClient(toNetworkOptions(flags));
  const patternsByDirectory = new Map<string, ReturnType<typeof loadPatterns>>();
  let [testCount, failureCount] = [0, 0];
  try {
    for (const file of listPatternFiles(paths)) {
      const pattern = parsePattern(readTextFile(file), file);
      for (const diagnostic of pattern.faults) console.error(`unhusk: ${formatFault(diagnostic)}`);
      const patterns = patternsByDirectory.getOrInsertComputed(dirname(file), (directory) =>
        loadPatterns(directory),
      );
      for (const testCase of getPatternTestCases(pattern)) {
        const failure = await runPatternTest(testCase, { client, patterns });
        console.log(
          failure ? `FAIL ${testCase.url} (${basename(file)}): ${failure}` : `ok   ${testCase.url}`,
        );
        testCount++;
        if (failure) failureCount++;
      }
    }
  } finally {
    client.close();
  }
  if (testCount === 0) throw new UnhuskError('no_tests', 'These patterns have no test_url');
  console.error(`${testCount - failureCount} of ${formatCount(testCount, 'test')} passed`);
  if (failureCount > 0) process.exitCode = 1;
}

function listPatternFiles(paths: readonly string[]): string[] {
  return paths.flatMap((path) => {
    if (statSync(path, { throwIfNoEntry: false })?.isFile()) return [path];
    return openPatternFiles(path)
      .list()
      .map((name) => join(path, name));
  });
}

const formatCount = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;
