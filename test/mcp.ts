import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as V1Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as V1StdioTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as V1HttpTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { onTestFinished } from 'vitest';
import { CLI_PATH, createTempDirectory } from './cli.js';

const INFO = { name: 'test', version: '1.0.0' };
const SDKS = {
  1: { createClient: () => new V1Client(INFO), Stdio: V1StdioTransport, Http: V1HttpTransport },
  2: {
    createClient: () => new Client(INFO, { versionNegotiation: { mode: { pin: '2026-07-28' } } }),
    Stdio: StdioClientTransport,
    Http: StreamableHTTPClientTransport,
  },
};

/** Connects an official client until the current test ends: to `url`, or else to `unhusk mcp` with `flags`. */
export async function connectMcp({ sdkVersion = 2, url = '', headers = {}, flags = [] } = {}) {
  const { createClient, Stdio, Http } = SDKS[sdkVersion];
  const client = createClient();
  const env = { HOME: createTempDirectory(), NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE };
  onTestFinished(() => client.close());
  await client.connect(
    url
      ? new Http(new URL(url), { requestInit: { headers } })
      : new Stdio({ command: process.execPath, args: [CLI_PATH, 'mcp', ...flags], env }),
  );
  async function callTool(name, toolArguments) {
    const { content, isError } = await client.callTool({ name, arguments: toolArguments });
    const [{ text }] = content;
    const [, body, nextIndex] =
      /^.*\n([\s\S]*?)(?:\n\n<error>Content truncated.* (\d+) .*)?$/.exec(text) ?? [];
    return { text, isError, body, nextIndex: nextIndex && Number(nextIndex) };
  }
  return { client, callTool };
}
