import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { createOptionError } from '../../core/errors.js';
import { NetworkError, redactCredentials } from './errors.js';
import { getPort } from './options.js';

type IpAddress = ipaddr.IPv4 | ipaddr.IPv6;

/** One entry of `allow`: a host name or an address range, optionally restricted to one port. */
interface AllowlistEntry {
  name?: string;
  range?: [IpAddress, number];
  port?: number;
}

/** The rest of IPv6 is unassigned or embeds an IPv4 address. */
const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
const HOST_AND_PORT = /^(\*\.)?(\[[^\]]+\]|[\p{L}\p{N}\p{M}_.-]+)(?::(\d+))?$/u;

export function isPublicAddress(text: string): boolean {
  const address = ipaddr.process(text);
  return address.range() === 'unicast' && (address.kind() === 'ipv4' || address.match(GLOBAL_IPV6));
}

/** Rejects private, loopback, link-local and other special-purpose addresses, unless `allow` lists them. */
export class AddressGuard {
  readonly #allowlist: AllowlistEntry[];

  constructor(allow: readonly string[] = []) {
    if (!Array.isArray(allow))
      throw createOptionError('allow must be a list, such as ["wiki.corp", "10.0.0.0/8"]');
    this.#allowlist = allow.map(parseAllowlistEntry);
  }

  isAllowed(url: URL, address: string): boolean {
    if (isPublicAddress(address) || this.isHostnameAllowed(url)) return true;
    const parsed = ipaddr.process(address);
    return this.#getEntriesForPort(url).some(
      ({ range }) => range?.[0].kind() === parsed.kind() && parsed.match(range),
    );
  }

  isHostnameAllowed(url: URL): boolean {
    const host = normalizeHostname(url);
    return this.#getEntriesForPort(url).some(({ name }) =>
      name?.startsWith('*.') ? host.endsWith(name.slice(1)) : host === name,
    );
  }

  /** Sockets skip the DNS lookup when the host is an IP literal, so literals are checked separately. */
  assertLiteralAllowed(url: URL): void {
    const host = normalizeHostname(url);
    if (isIP(host) && !this.isAllowed(url, host)) throw createAddressRefusedError(url);
  }

  /** Resolves the host of `url` and returns its allowed addresses. Throws if there are none. */
  async resolveAllowedAddresses(url: URL): Promise<LookupAddress[]> {
    const allowed = (await lookUpAddresses(url)).filter(({ address }) => this.isAllowed(url, address));
    if (allowed.length === 0) throw createAddressRefusedError(url);
    return allowed;
  }

  /** For requests through a proxy, which may choose any of the host's addresses, so all must be allowed. */
  async assertAllAddressesAllowed(url: URL): Promise<void> {
    if (this.isHostnameAllowed(url)) return;
    const addresses = await lookUpAddresses(url).catch((cause) => {
      const reason = 'the host name was not found; if only the proxy knows it, name it in allow (--allow)';
      throw new NetworkError('host_not_found', url, reason, { cause });
    });
    if (!addresses.every(({ address }) => this.isAllowed(url, address))) throw createAddressRefusedError(url);
  }

  #getEntriesForPort(url: URL): AllowlistEntry[] {
    return this.#allowlist.filter(({ port }) => port === undefined || port === getPort(url));
  }
}

function lookUpAddresses(url: URL): Promise<LookupAddress[]> {
  return lookup(stripBrackets(url.hostname), { all: true });
}

export function stripBrackets(hostname: string): string {
  return hostname.startsWith('[') ? hostname.slice(1, -1) : hostname;
}

function normalizeHostname(url: URL): string {
  return stripBrackets(url.hostname).replace(/\.$/, '');
}

/**
 * The message omits the resolved address, so that a server does not disclose its internal addresses to
 * callers.
 */
export function createAddressRefusedError(url: URL): NetworkError {
  const reason = `it is a private or local address; to fetch it, name ${url.host} in allow (--allow)`;
  return new NetworkError('address_refused', url, reason);
}

function parseAllowlistEntry(entry: string): AllowlistEntry {
  const text = String(entry).trim();
  // ipaddr.js would also accept "10/8", as 0.0.0.10/8.
  if (isIP(text.split('/')[0]) && ipaddr.isValidCIDR(text)) return { range: ipaddr.parseCIDR(text) };

  const [, wildcard = '', host = '', portText] =
    HOST_AND_PORT.exec(isIP(text) === 6 ? `[${text}]` : text) ?? [];
  const port = portText === undefined ? undefined : Number(portText);
  if (URL.canParse(`http://${host}:${port ?? ''}`)) {
    const name = normalizeHostname(new URL(`http://${host}`));
    if (!isIP(name)) return { name: wildcard + name, port };
    // The URL parser treats "8080" and "10.1" as IPv4 addresses, which is never intended here.
    if (!wildcard && isIP(stripBrackets(host))) {
      const address = ipaddr.process(name);
      return { range: [address, address.toByteArray().length * 8], port };
    }
  }
  throw createOptionError(
    `Cannot allow "${redactCredentials(text)}": write a host (wiki.corp, *.corp), a host and port ` +
      '(localhost:8080), an IP address or a range (10.0.0.0/8)',
  );
}
