import type { Command } from 'commander';
import { collectValues } from './flag-parsers.js';
import { addNetworkFlags, type NetworkFlags, toNetworkOptions } from './network.js';
import { addPatternFlags, loadPatternsFromFlags, type PatternFlags } from './patterns/flags.js';

interface McpFlags extends NetworkFlags, PatternFlags {
  root?: string[];
  allowRender?: boolean;
  robots: boolean;
}

const EXAMPLES = `
Examples:
  unhusk mcp
  unhusk mcp --root ~/papers --allow localhost:3000`;

export function addMcpCommand(program: Command): void {
  const command = program
    .command('mcp')
    .description('Serve fetch and other tools to an MCP client, over standard input and output.')
    .option('--root <dir>', 'a directory whose files the tools may read (repeatable)', collectValues)
    .option('--allow-render', 'let the tools run scripts in Chromium when a call asks for it')
    .option('--no-robots', 'ignore robots.txt')
    .addHelpText('after', EXAMPLES)
    .action(async (flags: McpFlags) => {
      const { serveMcpOverStdio } = await import('../mcp/stdio.js');
      await serveMcpOverStdio({
        network: { ...toNetworkOptions(flags), robots: flags.robots },
        patterns: loadPatternsFromFlags(flags),
        patternDirectories: flags.patterns,
        roots: flags.root ?? [],
        allowsRender: flags.allowRender,
      });
    });
  addNetworkFlags(addPatternFlags(command));
}
