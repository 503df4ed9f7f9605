import { execFileSync } from 'node:child_process';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { CLI_PATH, startOrigin } from './server/harness.js';
import { measureMs, measureMsAsync, median } from './timing.js';

const ROUND_COUNT = 15;
const PARAGRAPH =
  '<p>The harbour board met on a wet morning to decide what should become of the old ferry.</p>';
const PAGE = `<!doctype html><title>The ferry</title><article><h1>The ferry</h1>${PARAGRAPH.repeat(20)}</article>`;

/** Prints the time from the start of `unhusk mcp` to the result of a first `fetch`, against an empty process. */
export async function printMcpStartupTime(): Promise<void> {
  const url = await startOrigin((request, response) =>
    request.url === '/' ? response.end(PAGE) : response.writeHead(404).end(),
  );
  const [baselineTimesMs, timesMs]: number[][] = [[], []];
  for (let round = 0; round < ROUND_COUNT; round++) {
    baselineTimesMs.push(measureMs(() => execFileSync(process.execPath, ['-e', '0'])));
    const client = new Client({ name: 'bench', version: '1.0.0' });
    const args = [CLI_PATH, 'mcp', '--allow', '127.0.0.1'];
    const fetchFirstPage = async () => {
      await client.connect(new StdioClientTransport({ command: process.execPath, args }));
      await client.listTools();
      const result = await client.callTool({ name: 'fetch', arguments: { url } });
      if (result.isError) throw new Error(JSON.stringify(result.content));
    };
    timesMs.push(await measureMsAsync(fetchFirstPage).finally(() => client.close()));
  }
  const [baselineMs, medianMs] = [median(baselineTimesMs), median(timesMs)];
  console.log(`node -e 0: ${baselineMs.toFixed(0)} ms`);
  console.log(
    `unhusk mcp to a first page: ${medianMs.toFixed(0)} ms (${(medianMs / baselineMs).toFixed(1)} times)`,
  );
}
