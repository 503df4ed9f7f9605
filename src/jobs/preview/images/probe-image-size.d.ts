/** The package's main entry point would also load its own HTTP client, but is the only one with types. */
declare module 'probe-image-size/sync.js' {
  import type { ProbeResult } from 'probe-image-size';

  export default function readHeader(bytes: Uint8Array): ProbeResult | null;
}
