import { pathToFileURL } from 'node:url';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { sendRequest, startOrigin } from './server/harness.js';

/** Each size has its number of sections, and the number of pages that are measured. */
const SIZES = { tiny: [1, 200], typical: [150, 40], large: [8000, 1] };
const ALLOW = ['127.0.0.1'];

function createManual(sectionCount: number, name: string, nextPath: string): string {
  const createSection = (_: unknown, index: number) =>
    `<h2 id="s${index}">Option ${index}</h2><p>The option ${index} of ${name} sets how long the gauge waits between two
    readings, as <a href="/elsewhere/${index}">the reference</a> explains. It is <em>rarely</em> changed after
    installation, because the harbour board fixes it for a whole year.</p><ul><li>Low tide<li>High tide</ul>`;
  const sections = Array.from({ length: sectionCount }, createSection).join('');
  return `<html lang="en"><title>${name}</title><nav><a href="${nextPath}">More</a></nav><main><h1>${name}</h1>${sections}</main>`;
}

/** Includes every thread of this process, and so the origin and the clients too. */
async function measureCpuMs(callback: () => Promise<unknown>): Promise<number> {
  const start = process.cpuUsage();
  await callback();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e3;
}

/** Prints the CPU time of fetching a page through HTTP, each MCP tool and a crawl, as a multiple of `extractUrl`. */
export async function printFetchingCosts(): Promise<void> {
  const importBuilt = (name: string) => import(pathToFileURL(`dist/${name}.js`).href);
  const { extractUrl }: typeof import('../src/index.js') = await importBuilt('index');
  const { startServer }: typeof import('../src/server.js') = await importBuilt('server');
  const { crawl }: typeof import('../src/crawl.js') = await importBuilt('crawl');
  const origin = await startOrigin(({ url = '' }, response) => {
    const [, sectionCount, job, index] = url.split('/');
    if (!index) return response.writeHead(404).end();
    response.setHeader('content-type', 'text/html; charset=utf-8');
    response.end(
      createManual(Number(sectionCount), `${job} ${'ab'.repeat(Number(index) + 1)}`, `${Number(index) + 1}`),
    );
  });
  const server = await startServer(
    { port: 0, threads: 1, timeLimit: 600_000, cache: false, network: { allow: ALLOW } },
    () => {},
  );
  const client = new Client({ name: 'bench', version: '1.0.0' });
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', server.url)));
  const callTool =
    (name: string, parameters = {}) =>
    async (url: string) => {
      const { isError, content } = await client.callTool(
        { name, arguments: { url, ...parameters } },
        { timeout: 600_000 },
      );
      if (isError) throw new Error(JSON.stringify(content));
    };
  const getRoute = (path: string) => async (url: string) => {
    const { status, body } = await sendRequest(`${server.url}${path}?url=${url}`);
    if (status !== 200) throw new Error(String(body));
  };
  const jobs = {
    library: (url: string) => extractUrl(url, { allow: ALLOW }),
    '/v1/extract': getRoute('/v1/extract'),
    '/extract.php': getRoute('/extract.php'),
    'MCP fetch': callTool('fetch'),
    'MCP query': callTool('fetch', { query: 'harbour gauge' }),
    'MCP outline': callTool('outline'),
    'MCP links': callTool('links'),
    'MCP structured_data': callTool('structured_data'),
  };
  const table: Record<string, Record<string, number>> = {};
  for (const [size, [sectionCount, pageCount]] of Object.entries(SIZES)) {
    const costsMs: Record<string, number> = {};
    for (const round of ['warm-up', 'measured']) {
      for (const [jobIndex, [name, fetchPage]] of Object.entries(jobs).entries()) {
        if (round === 'warm-up' && jobIndex > 1) break;
        costsMs[name] = await measureCpuMs(async () => {
          for (let index = 0; index < pageCount; index++)
            await fetchPage(`${origin}/${sectionCount}/${round}${jobIndex}/${index}`);
        });
      }
    }
    const options = {
      allow: ALLOW,
      limit: pageCount,
      requestsPerSecond: 1e6,
      workers: 1,
      trapDetection: false,
    };
    costsMs['crawl, with its start'] = await measureCpuMs(() =>
      Array.fromAsync(crawl(`${origin}/${sectionCount}/crawl/0`, options)),
    );
    const column = `${size}, ${Math.round(createManual(sectionCount, '', '').length / 1000)} KB`;
    table['library, ms per page'] ??= {};
    table['library, ms per page'][column] = Number((costsMs.library / pageCount).toFixed(1));
    for (const [name, costMs] of Object.entries(costsMs).slice(1))
      table[name] = { ...table[name], [column]: Number((costMs / costsMs.library).toFixed(1)) };
  }
  console.table(table);
  await client.close();
  await server.close();
}
