import type { Command } from 'commander';
import type { Fault } from '../../core/patterns/directives.js';
import { formatFault } from '../../core/patterns/directives.js';
import type { Patterns } from '../../core/patterns/patterns.js';
import { loadPatterns } from '../../runtime/storage/patterns.js';

export interface PatternFlags {
  patterns?: string[] | false;
}

/** Adds the flags that select site patterns. Every command shares them. */
export function addPatternFlags(command: Command): Command {
  return command
    .option(
      '--patterns <dir>',
      'a directory of custom site patterns (repeatable; the first takes precedence)',
      (directory: string, previous: string[] | false | undefined) => [...(previous || []), directory],
    )
    .option('--no-patterns', 'disable all site patterns, including the standard ones');
}

/**
 * Loads the `--patterns` directories, which take precedence over the standard patterns. Invalid lines in them
 * are reported on standard error.
 */
export function loadPatternsFromFlags({ patterns }: PatternFlags): Patterns | false {
  const onFault = (diagnostic: Fault) => console.error(`unhusk: ${formatFault(diagnostic)}`);
  return patterns !== false && loadPatterns(patterns, { onFault });
}
