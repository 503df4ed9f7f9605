import { createMcpHandler, type McpHttpHandler } from '@modelcontextprotocol/server';
import type { McpBackend } from './backend.js';
import { createMcpServerFactory } from './server.js';

/** Serves Streamable HTTP without sessions. The list of tools never changes, so nothing can be subscribed to. */
export function createMcpHttpHandler(backend: McpBackend): McpHttpHandler {
  return createMcpHandler(createMcpServerFactory(backend), { maxSubscriptions: 0 });
}
