import type { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { DEFAULT_FEED_LIMITS } from '../jobs/feeds/options.js';
import {
  DEFAULT_FEED_DEADLINE_MS,
  DEFAULT_HOST,
  DEFAULT_MAX_REQUESTS,
  DEFAULT_PORT,
  DEFAULT_SERVER_MAX_BYTES,
  OPT_IN_PARAMETERS,
} from '../server/defaults.js';
import { DEFAULT_CONFIG_FILE } from './config-file.js';
import type { FeedLimitFlags } from './feed/flags.js';
import { addFeedFlags, toFeedLimits } from './feed/flags.js';
import { collectCommaSeparated, parseCount, parsePositiveNumber } from './flag-parsers.js';
import type { NetworkFlags } from './network.js';
import { addNetworkFlags, toNetworkOptions } from './network.js';
import type { PatternFlags } from './patterns/flags.js';
import { addPatternFlags } from './patterns/flags.js';
import { restartWithMemorySettings } from './restart.js';
import { configureHeapForServer } from './v8-flags.js';

interface ServeFlags extends NetworkFlags, PatternFlags, FeedLimitFlags {
  config?: string;
  host?: string;
  port?: number;
  publicUrl?: string;
  key?: string[];
  origin?: string[];
  enable?: string[];
  scrapers?: string;
  threads?: number;
  maxRequests?: number;
  /** In seconds. */
  timeLimit?: number;
  /** In seconds. */
  refresh?: number;
}

const EXAMPLES = `
Each flag can also be set in the environment: --max-requests as UNHUSK_MAX_REQUESTS.

Examples:
  unhusk serve
  UNHUSK_KEY=a-long-secret unhusk serve --host 0.0.0.0 --port 8080`;

export function addServeCommand(program: Command): void {
  const command = program
    .command('serve')
    .description('Start the HTTP server and its web page. It also serves the Full-Text RSS API.')
    .option('--host <address>', `the address to listen on (default: ${DEFAULT_HOST})`)
    .option('--port <number>', `the port, or 0 for any free port (default: ${DEFAULT_PORT})`, parseCount)
    .option('--config <file>', 'a JSON, JavaScript or TypeScript file (default: unhusk.config.json)')
    .option('--key <secret>', 'an API key; enables authentication (repeatable)', collectCommaSeparated)
    .option('--public-url <url>', 'the URL at which a reverse proxy exposes the server')
    .option('--origin <origin>', 'an origin allowed by CORS, or * (repeatable)', collectCommaSeparated)
    .option(
      '--enable <names>',
      `request parameters to allow: ${OPT_IN_PARAMETERS.join(', ')}`,
      collectCommaSeparated,
    )
    .option('--scrapers <dir>', 'the scrapers for /v1/scrape (default: the built-in ones)')
    .option('--threads <count>', 'worker threads (default: one per core, up to 8)', parseCount)
    .option('--time-limit <seconds>', 'time limit for extracting one page', parsePositiveNumber)
    .option(
      '--max-requests <count>',
      `maximum concurrent requests; more get 503 (default: ${DEFAULT_MAX_REQUESTS})`,
      parseCount,
    )
    .option(
      '--refresh <seconds>',
      `how long a source feed is reused (default: ${DEFAULT_FEED_LIMITS.refresh / 1000})`,
      parseCount,
    )
    .addHelpText('after', EXAMPLES)
    .action(runServer);
  for (const option of addNetworkFlags(addPatternFlags(addFeedFlags(command, DEFAULT_FEED_DEADLINE_MS)))
    .options) {
    option.env(`UNHUSK_${option.name().toUpperCase().replaceAll('-', '_')}`);
    // Commander registers its `optionEnv` listener only if `env` was called before the option was added.
    const emitOptionEvent = (value?: string) =>
      (command as Command & EventEmitter).emit(`option:${option.name()}`, value);
    command.on(`optionEnv:${option.name()}`, emitOptionEvent);
    if (option.name() === 'max-bytes') {
      option.description = `size limit for each download or upload (default: ${DEFAULT_SERVER_MAX_BYTES})`;
    }
  }
}

async function runServer(flags: ServeFlags): Promise<void> {
  restartWithMemorySettings();
  const { readConfigFile } = await import('../jobs/filters/setup/config-file.js');
  const { startServer } = await import('../server/server.js');
  const { host, port, publicUrl, enable, threads, maxRequests, patterns, cache, cacheSize } = flags;
  const toMilliseconds = (seconds: number | undefined) => seconds && seconds * 1000;

  const path = flags.config ?? (existsSync(DEFAULT_CONFIG_FILE) ? DEFAULT_CONFIG_FILE : undefined);
  const config = path === undefined ? {} : await readConfigFile(path);
  const settings = mergeSettings(config.server, {
    ...{ host, port, publicUrl, enable, threads, maxRequests, patterns, cache, cacheSize },
    scrapers: flags.scrapers,
    keys: flags.key,
    origins: flags.origin,
    timeLimit: toMilliseconds(flags.timeLimit),
    network: { ...toNetworkOptions(flags), allow: flags.allow, credentialOrigins: flags.credentialOrigin },
    feeds: { ...toFeedLimits(flags), refresh: toMilliseconds(flags.refresh) },
  });
  // Filters execute code and commands, so they are loaded only from the file named by --config. This
  // overrides any `filterConfig` in the file's settings.
  if (config.filters && !flags.config)
    console.error('unhusk: pass the config file with --config to use its filters');
  const filterConfig = config.filters ? flags.config : undefined;
  configureHeapForServer();
  const server = await startServer(
    settings?.constructor === Object ? { ...settings, filterConfig } : settings,
  );
  // The listeners are removed, so a second signal terminates the process immediately.
  const stopServer = () => {
    process.off('SIGTERM', stopServer).off('SIGINT', stopServer);
    server.close();
  };
  process.on('SIGTERM', stopServer).on('SIGINT', stopServer);
  console.log(`Unhusk is listening on ${server.url}`);
}

/** Deep-merges the defined values of `overrides` into `fileSettings`. */
function mergeSettings(fileSettings: unknown, overrides: object): object {
  // A section that is not an object is returned unchanged, so that validation reports it.
  if (fileSettings !== undefined && fileSettings?.constructor !== Object) return fileSettings as object;
  const merged: Record<string, unknown> = { ...(fileSettings as object) };
  for (const [name, value] of Object.entries(overrides)) {
    if (value !== undefined)
      merged[name] = value.constructor === Object ? mergeSettings(merged[name], value) : value;
  }
  return merged;
}
