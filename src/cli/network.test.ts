import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { expect, it, onTestFinished } from 'vitest';
import { addNetworkFlags, toNetworkOptions } from './network.js';

function parseFlags(...args) {
  const command = addNetworkFlags(new Command().argument('[inputs...]'));
  command
    .exitOverride()
    .configureOutput({ writeErr() {} })
    .parse(args, { from: 'user' });
  return toNetworkOptions(command.opts(), command.args);
}

it('allows private addresses and sends credentials only for URLs on the command line', () => {
  const flags = ['--allow', '10.0.0.0/8, wiki', '--credential-origin', 'https://docs.corp', '--login', 'a:b'];
  expect(parseFlags('https://wiki.corp/a', 'http://[::1]:81/', 'urls.txt', ...flags)).toStrictEqual({
    allow: ['10.0.0.0/8', 'wiki', 'wiki.corp:443', '[::1]:81'],
    credentialOrigins: ['https://wiki.corp', 'http://[::1]:81', 'https://docs.corp'],
    login: 'a:b',
  });
});

it('parses limits, headers and the credentials in a single URL', () => {
  const flags = ['--timeout', '1.5', '--retries', '0', '-H', 'Referer: https://a/', '-H', 'X-Key:1'];
  expect(parseFlags('http://ann:100%@wiki/', ...flags)).toMatchObject({
    timeout: 1500,
    retries: 0,
    headers: { Referer: 'https://a/', 'X-Key': '1' },
    login: 'ann:100%',
  });
});

it('reads a UTF-16 cookie file', () => {
  const directory = mkdtempSync(join(tmpdir(), 'unhusk-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  writeFileSync(join(directory, 'cookies.txt'), '\uFEFFid=1', 'utf16le');
  expect(parseFlags('--cookies', join(directory, 'cookies.txt')).cookies).toBe('id=1');
});

it.each([
  ['--timeout', 'soon', 'greater than 0'],
  ['--retries', '1.5', 'non-negative integer'],
  ['--header', 'secret', 'Name: value'],
  ['--ca', 'missing.pem', 'missing.pem'],
])('rejects %s %s with a message', (flag, value, message) => {
  expect(() => parseFlags(flag, value)).toThrow(message);
});
