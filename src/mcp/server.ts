import { type CallToolResult, McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import manifest from '../../package.json' with { type: 'json' };
import { UnhuskError } from '../core/errors.js';
import { redactCredentials } from '../runtime/net/errors.js';
import { MAX_URL_LENGTH } from '../runtime/net/options.js';
import { RecentCache } from '../runtime/storage/recent-cache.js';
import type { McpBackend } from './backend.js';
import { crawlTool } from './crawl-tool.js';
import { fetchTool } from './fetch-tool.js';
import { PageLoader } from './page-loader.js';
import { linksTool, outlineTool, structuredDataTool } from './page-tools.js';
import type { CommonArguments, Tool, ToolOutput } from './tool.js';

const TOOLS: Record<string, Tool> = {
  fetch: fetchTool,
  outline: outlineTool,
  links: linksTool,
  structured_data: structuredDataTool,
  crawl: crawlTool,
};

/** How long the later parts of a result remain available without another fetch. */
const OUTPUT_TTL_MS = 30 * 60_000;
/** The limit of the reference fetch server. */
const MAX_PART_LENGTH = 999_999;

interface ToolArguments extends CommonArguments {
  max_length: number;
  start_index: number;
}

/** Returns a factory of servers that share their caches. Over HTTP, each request gets its own server. */
export function createMcpServerFactory(backend: McpBackend): () => McpServer {
  const loader = new PageLoader(backend);
  const outputs = new RecentCache<ToolOutput>(OUTPUT_TTL_MS, ({ body }) => 2 * body.text.length);
  const schemas = new Map(Object.values(TOOLS).map((tool) => [tool, createInputSchema(tool, backend)]));

  async function callTool(
    name: string,
    toolArguments: ToolArguments,
    signal: AbortSignal,
  ): Promise<CallToolResult> {
    const { max_length: _, start_index: startIndex, ...input } = toolArguments;
    const key = JSON.stringify([name, input]);
    const runTool = () => TOOLS[name].run(input, { backend, loader, signal });
    try {
      const output = await (startIndex > 0 ? outputs.get(key, runTool) : outputs.reload(key, runTool));
      return toToolResult(formatPart(name, output, toolArguments), output.isError);
    } catch (error) {
      if (error instanceof UnhuskError) return toToolResult(`${error.code}: ${error.message}`, true);
      backend.log(`unhusk: the ${name} tool failed: ${(error as Error).stack}`);
      return toToolResult('internal: Internal server error', true);
    }
  }

  return () => {
    const server = new McpServer(
      { name: 'unhusk', title: 'Unhusk', version: manifest.version },
      { capabilities: { tools: { listChanged: false } } },
    );
    for (const [name, tool] of Object.entries(TOOLS)) {
      const { title, description } = tool;
      const annotations = { readOnlyHint: true, openWorldHint: true };
      server.registerTool(
        name,
        { title, description, annotations, inputSchema: schemas.get(tool) as z.ZodType<ToolArguments> },
        (toolArguments, { mcpReq }) => callTool(name, toolArguments, mcpReq.signal),
      );
    }
    return server;
  };
}

function createInputSchema(
  { parameters, defaultMaxLength }: Tool,
  { browser, roots }: McpBackend,
): z.ZodType {
  const fileHint = roots.length > 0 ? `, or the path of a file under ${roots.join(' or ')}` : '';
  return z.object({
    url: z.string().trim().min(1).max(MAX_URL_LENGTH).describe(`an http:// or https:// URL${fileHint}`),
    max_length: z
      .int()
      .min(1)
      .max(MAX_PART_LENGTH)
      .default(defaultMaxLength)
      .describe('the maximum number of characters to return'),
    start_index: z
      .int()
      .min(0)
      .default(0)
      .describe('where to continue a truncated result; repeat the other arguments'),
    ...parameters,
    ...(browser && { render: z.boolean().optional().describe("run the page's scripts in a browser first") }),
  });
}

/** The first line and the `<error>` notices are those that callers of the reference fetch server parse. */
function formatPart(name: string, { body, warning }: ToolOutput, toolArguments: ToolArguments): string {
  const { text, nextIndex } = body.getPart(toolArguments.start_index, toolArguments.max_length);
  return [
    `${TOOLS[name].label} of ${redactCredentials(toolArguments.url)}:\n${text || '<error>No more content available.</error>'}`,
    warning && `<warning>${warning}</warning>`,
    nextIndex &&
      `<error>Content truncated. Call the ${name} tool with a start_index of ${nextIndex} to get more content.</error>`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function toToolResult(text: string, isError = false): CallToolResult {
  return { content: [{ type: 'text', text }], isError };
}
