import type { z } from 'zod';
import type { McpBackend } from './backend.js';
import type { PageLoader } from './page-loader.js';
import type { PagedText } from './paged-text.js';

export interface ToolContext {
  backend: McpBackend;
  loader: PageLoader;
  signal: AbortSignal;
}

export interface ToolOutput {
  body: PagedText;
  /** Says what is missing or doubtful. It accompanies every part. */
  warning?: string;
  isError?: boolean;
}

/** The arguments that every tool has. `render` is offered only if the backend has a browser. */
export interface CommonArguments {
  url: string;
  render?: boolean;
}

export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  title: string;
  description: string;
  /** The first line of a result is "`label` of URL:". */
  label: string;
  defaultMaxLength: number;
  parameters: Shape;
  /** Returns the complete result. The server serves it in parts. */
  run(input: CommonArguments & z.output<z.ZodObject<Shape>>, context: ToolContext): Promise<ToolOutput>;
}

export const defineTool = <Shape extends z.ZodRawShape>(tool: Tool<Shape>) => tool as unknown as Tool;

/** The default `max_length` of the tools that return lists. */
export const DEFAULT_LIST_LENGTH = 20_000;
