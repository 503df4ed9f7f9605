import type { Command } from 'commander';
import { createOptionError } from '../core/errors.js';
import {
  DEFAULT_FETCH_LIMITS,
  getPort,
  type HeaderMap,
  isWebUrl,
  type NetworkOptions,
  scopeCredentials,
} from '../runtime/net/options.js';
import { readTextFile } from '../runtime/storage/files.js';
import { collectCommaSeparated, collectValues, parseCount, parsePositiveNumber } from './flag-parsers.js';

export interface NetworkFlags {
  allow?: string[];
  /** In seconds. */
  timeout?: number;
  maxBytes?: number;
  retries?: number;
  header?: string[];
  userAgent?: string;
  cookies?: string;
  login?: string;
  credentialOrigin?: string[];
  proxy?: string;
  ca?: string;
}

/** Adds the flags shared by every command that makes HTTP requests. */
export function addNetworkFlags(command: Command): Command {
  const { timeout, maxBytes, retries } = DEFAULT_FETCH_LIMITS;
  return command
    .optionsGroup('Network:')
    .option(
      '--allow <host|cidr>',
      'a private host, host:port or CIDR range that may be fetched (repeatable)',
      collectCommaSeparated,
    )
    .option('--timeout <seconds>', `timeout for each fetch (default: ${timeout / 1000})`, parsePositiveNumber)
    .option('--max-bytes <bytes>', `size limit for each download (default: ${maxBytes})`, parsePositiveNumber)
    .option('--retries <count>', `maximum retries after a transient error (default: ${retries})`, parseCount)
    .option('-H, --header <header>', 'a header to send, as "Name: value" (repeatable)', collectValues)
    .option('--user-agent <text>', 'the User-Agent to send')
    .option('--cookies <file>', 'a Netscape or JSON cookie file')
    .option('--login <user:password>', 'HTTP Basic login')
    .option(
      '--credential-origin <url>',
      'another origin that receives the login and headers (repeatable)',
      collectCommaSeparated,
    )
    .option('--proxy <url>', 'an HTTP or HTTPS proxy')
    .option('--ca <file>', 'PEM certificates to trust in addition to the defaults')
    .optionsGroup('Options:');
}

/**
 * `inputs` are the command-line arguments. URLs among them may resolve to private addresses and receive the
 * credentials, so never pass URLs read from lists, feeds or pages.
 */
export function toNetworkOptions(flags: NetworkFlags, inputs: readonly string[] = []): NetworkOptions {
  const argumentUrls = inputs.filter(isWebUrl).map((url) => new URL(url));
  const options = scopeCredentials<NetworkOptions>(inputs, {
    allow: [...(flags.allow ?? []), ...argumentUrls.map((url) => `${url.hostname}:${getPort(url)}`)],
    timeout: flags.timeout && flags.timeout * 1000,
    maxBytes: flags.maxBytes,
    retries: flags.retries,
    headers: flags.header && parseHeaders(flags.header),
    userAgent: flags.userAgent,
    cookies: flags.cookies && readTextFile(flags.cookies),
    login: flags.login,
    proxy: flags.proxy,
    ca: flags.ca && readTextFile(flags.ca),
  });
  options.credentialOrigins = options.credentialOrigins?.concat(flags.credentialOrigin ?? []);
  // Omit undefined values, so that spreading these options does not override other settings.
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}

function parseHeaders(lines: string[]): HeaderMap {
  const headers = lines.map((line) => {
    const colonIndex = line.indexOf(':');
    if (colonIndex < 1) throw createOptionError('Each --header must have the form "Name: value"');
    return [line.slice(0, colonIndex).trim(), line.slice(colonIndex + 1).trim()];
  });
  return Object.fromEntries(headers);
}
