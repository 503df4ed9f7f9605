import { onTestFinished } from 'vitest';
import { type ClientOptions, HttpClient } from '../src/runtime/net/client.js';
import type { BufferedResponse } from '../src/runtime/net/response.js';

/** Creates a client that may connect to 127.0.0.1 and is closed when the current test ends. */
export function createTestClient(options: ClientOptions = {}): HttpClient {
  const client = new HttpClient({ allow: ['127.0.0.1'], ...options });
  onTestFinished(() => client.close());
  return client;
}

export function getResponseText(response: BufferedResponse): string {
  return new TextDecoder().decode(response.bytes);
}
