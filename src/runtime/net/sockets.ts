import { X509Certificate } from 'node:crypto';
import { Agent as HttpAgent, type RequestOptions } from 'node:http';
import { type AgentOptions, Agent as HttpsAgent } from 'node:https';
import { isIP, type LookupFunction } from 'node:net';
import { createSecureContext, getCACertificates, type SecureContext } from 'node:tls';
import { createOptionError } from '../../core/errors.js';
import { type AddressGuard, stripBrackets } from './guard.js';
import { getPort } from './options.js';
import { dispatchRequest, type Transport } from './transport.js';

/** Shorter than the 5 s after which Node and Apache close an idle connection. */
const IDLE_TIMEOUT_MS = 4000;

/** A client's keep-alive connections. Its own agents also keep `NODE_USE_ENV_PROXY` from applying. */
export class ConnectionPool {
  readonly #agentOptions: AgentOptions;
  readonly #agents: HttpAgent[] = [];
  readonly #httpAgent: HttpAgent;
  readonly #httpsAgent: HttpsAgent;

  constructor(ca?: string) {
    const secureContext = ca === undefined ? undefined : createContextWithCa(ca);
    this.#agentOptions = { keepAlive: true, timeout: IDLE_TIMEOUT_MS, autoSelectFamily: true, secureContext };
    this.#httpAgent = this.addAgent((options) => new HttpAgent(options));
    this.#httpsAgent = this.addAgent((options) => new HttpsAgent(options));
  }

  /** Creates an agent with the pool's options. `close` destroys it. */
  addAgent<Agent extends HttpAgent>(createAgent: (options: AgentOptions) => Agent): Agent {
    const agent = createAgent(this.#agentOptions);
    this.#agents.push(agent);
    return agent;
  }

  /** The request options that connect to the origin of `url`. */
  getRoute(url: URL): RequestOptions & { servername: string } {
    const host = stripBrackets(url.hostname);
    return {
      agent: url.protocol === 'https:' ? this.#httpsAgent : this.#httpAgent,
      protocol: url.protocol,
      host,
      port: getPort(url),
      // Node would otherwise check the certificate against the `Host` header.
      servername: isIP(host) ? '' : host,
    };
  }

  close(): void {
    for (const agent of this.#agents) agent.destroy();
  }
}

export function createDirectTransport(connections: ConnectionPool, guard: AddressGuard): Transport {
  return (url, request) =>
    dispatchRequest(url, request, { ...connections.getRoute(url), lookup: createGuardedLookup(guard, url) });
}

/** The socket connects to exactly the addresses that were checked, which prevents DNS rebinding. */
function createGuardedLookup(guard: AddressGuard, url: URL): LookupFunction {
  return (_hostname, _options, callback) => {
    guard.resolveAllowedAddresses(url).then(
      (addresses) => callback(null, addresses),
      (error) => callback(error, []),
    );
  };
}

function createContextWithCa(pem: string): SecureContext {
  const certificates = String(pem).match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [
    pem,
  ];
  try {
    // Node would silently ignore a certificate that it cannot parse.
    const ca = certificates.map((certificate) => new X509Certificate(certificate).toString());
    return createSecureContext({ ca: [...getCACertificates('default'), ...ca] });
  } catch {
    throw createOptionError(
      'Cannot read the CA: it must be PEM text, starting with -----BEGIN CERTIFICATE-----',
    );
  }
}
