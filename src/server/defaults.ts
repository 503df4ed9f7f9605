// This module has no imports, so the CLI can load it at startup without loading the server.

export const DEFAULT_HOST = '127.0.0.1';
export const DEFAULT_PORT = 8080;
export const DEFAULT_MAX_REQUESTS = 256;
/** Lower than the library's default, because a server holds many bodies in memory at once. */
export const DEFAULT_SERVER_MAX_BYTES = 10_000_000;
/** Feed readers time out after 20 to 30 seconds. */
export const DEFAULT_FEED_DEADLINE_MS = 15_000;

/** Request parameters that are rejected unless the `enable` setting lists them. */
export const OPT_IN_PARAMETERS = ['debug', 'siteconfig', 'render'] as const;
