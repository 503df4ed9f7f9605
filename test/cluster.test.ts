import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { extract } from 'tar';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createTempDirectory, startUnhusk } from './cli.js';
import { RedisServer } from './redis-server.js';
import {
  createPage,
  createPageNames,
  createSlowHook,
  createWarc,
  createWorkspace,
  getRowTitles,
  parseRows,
  waitForCheckpoint,
} from './runs.js';
import { serveSite } from './site.js';

const redisTest = test.skipIf(spawnSync('redis-server', ['--version']).error && !process.env.CI);

async function startRedis() {
  const redis = await RedisServer.start(createTempDirectory());
  onTestFinished(() => redis.kill());
  return redis;
}

/** Starts a worker in its own directory, so that it shares no files with the coordinator. */
async function startWorker(redis, flags, files = {}) {
  const args = ['worker', '--queue', redis.url, '--workers', '1', '--lease', '2', ...flags];
  const worker = startUnhusk(args, { cwd: createWorkspace(files).cwd });
  expect(String(await once(worker.stderr, 'data'))).toContain('Waiting for batches');
  return worker;
}

redisTest('writes every row exactly once when a worker, Redis and the coordinator are killed', async () => {
  const names = createPageNames(1200);
  const redis = await startRedis();
  const site = await serveSite({ '/a.warc.gz': createWarc(names) });
  const hook = { 'hook.mjs': createSlowHook(5) };
  const [workerToKill] = await Promise.all(
    [1, 2].map(() => startWorker(redis, ['--hook', 'hook.mjs'], hook)),
  );
  const { run, start, readRows, resolvePath } = createWorkspace({
    ...hook,
    'local.html': createPage('local'),
  });
  const commandLine = `local.html ${site.url('/a.warc.gz')} --hook hook.mjs --queue ${redis.url} -o out.jsonl`;
  const waitForProgress = () => waitForCheckpoint(resolvePath('out.jsonl'));

  const coordinator = start(commandLine);
  await waitForProgress();
  coordinator.kill('SIGKILL');
  await once(coordinator, 'exit');
  const resumed = run(commandLine);
  await waitForProgress();
  workerToKill.kill('SIGKILL');
  await redis.restart();

  expect(await resumed).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/Lost redis.*[1-9]\d* skipped/s),
  });
  expect(getRowTitles(readRows()).sort()).toEqual(['local', ...names].sort());
});

redisTest("shares a host's rate limit across workers, and a worker exits cleanly on SIGTERM", async () => {
  const redis = await startRedis();
  const site = await serveSite({ '*': ({ path }) => createPage(path.slice(1)) });
  const flags = ['--allow', site.host, '--connections', '1'];
  const workers = await Promise.all(
    [1, 2].map((workerNumber) => startWorker(redis, [...flags, '--user-agent', `w${workerNumber}`])),
  );
  const names = createPageNames(8);
  const { run } = createWorkspace({ list: names.map((name) => site.url(`/${name}`)).join('\n') });
  const { stdout } = await run(`list --rate 2 --no-robots --queue ${redis.url}`);
  expect(getRowTitles(parseRows(stdout)).sort()).toEqual(names);
  expect(new Set(site.requests.map(({ headers }) => headers['user-agent'])).size).toBe(2);
  // With a separate rate limit per worker, the requests would take 1.5 s.
  expect(site.requests[7].time - site.requests[0].time).toBeGreaterThan(2800);
  workers[0].kill('SIGTERM');
  expect(await once(workers[0], 'exit')).toEqual([0, null]);
});

redisTest('a worker exposes gc to its threads', async () => {
  const redis = await startRedis();
  const hook = { 'hook.mjs': 'export default () => void gc();' };
  await startWorker(redis, ['--hook', 'hook.mjs'], hook);
  const { run } = createWorkspace({ ...hook, 'a.html': createPage('a') });
  const { stdout } = await run(`a.html --hook hook.mjs --queue ${redis.url}`);
  expect(getRowTitles(parseRows(stdout))).toEqual(['a']);
});

redisTest('a worker runs only the chains and modules that it was configured with', async () => {
  const redis = await startRedis();
  await startWorker(redis, ['--chain', 'convert']);
  const { run } = createWorkspace({ 'a.html': createPage('a'), 'hook.mjs': createSlowHook(0) });
  const runWithFlags = (flags) => run(`a.html --queue ${redis.url} ${flags}`);
  expect(await runWithFlags('--chain convert')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('<h1>'),
  });
  expect(await runWithFlags('--chain extract')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('does not allow the chain'),
  });
  expect(await runWithFlags('--hook hook.mjs')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('differ'),
  });
  await redis.kill();
  expect(await runWithFlags('--full')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Cannot reach'),
  });
});

redisTest('carries on after a failover has made its Redis a replica', async () => {
  const [oldPrimary, newPrimary] = await Promise.all([startRedis(), startRedis()]);
  // Like a DNS name or a virtual IP address, the proxy sends only new connections to the new primary.
  let primary = oldPrimary;
  const proxy = createServer((socket) =>
    pipeline(socket, connect(primary.port, '127.0.0.1'), socket, () => {}),
  );
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const queue = { url: `redis://127.0.0.1:${proxy.address().port}` };
  const site = await serveSite({
    '/before'() {
      primary = newPrimary;
      oldPrimary.runCommand('replicaof', '127.0.0.1', newPrimary.port);
      return createPage('before');
    },
    '/after': createPage('after'),
  });
  await startWorker(queue, ['--allow', site.host]);
  const { run } = createWorkspace({ list: `${site.url('/before')}\n${site.url('/after')}` });
  const { stdout, stderr, code } = await run(
    `list --rate 100 --no-robots --connections 1 --queue ${queue.url}`,
  );
  expect(code, stderr).toBe(0);
  expect(getRowTitles(parseRows(stdout))).toEqual(['before', 'after']);
});

redisTest('finishes a run whose batches do not all fit in Redis', async () => {
  const redis = await startRedis();
  const names = createPageNames(256);
  const createPaddedPage = (name) => `${createPage(name)}<!-- ${randomBytes(20_000).toString('hex')} -->`;
  const { run } = createWorkspace(
    Object.fromEntries(names.map((name) => [`in/${name}.html`, createPaddedPage(name)])),
  );
  redis.runCommand('config', 'set', 'maxmemory', '10mb');
  const running = run(`in --queue ${redis.url}`);
  // A small write can still succeed after Redis has rejected a batch, so check its error counters.
  await vi.waitUntil(() => redis.runCommand('info', 'errorstats').includes('errorstat_OOM'), {
    timeout: 30_000,
    interval: 200,
  });
  await startWorker(redis, []);
  const { stdout, stderr, code } = await running;
  expect(code, stderr).toBe(0);
  expect(getRowTitles(parseRows(stdout)).toSorted()).toEqual(names.toSorted());
});

redisTest('a crawl runs on the workers', async () => {
  const redis = await startRedis();
  const site = await serveSite({
    '/': `${createPage('home')}<a href="/old">Old</a><a href="/broken">Broken</a>`,
    '/old': { status: 301, headers: { location: '/new' } },
    '/new': createPage('new'),
  });
  await startWorker(redis, ['--allow', site.host]);
  const { run, readRows } = createWorkspace({}, 'crawl');
  await run(`${site.url()} --queue ${redis.url} --rate 1000 -o out.jsonl`);
  expect(readRows()).toMatchObject([{ title: 'home' }, { linkedFrom: site.url() }, { title: 'new' }]);
});

// Release 0.3.0 wrote the fixture: its coordinator was killed with one batch stored and another in Redis.
redisTest('finishes a run that 0.3.0 left in Redis, and does not touch its queue', async () => {
  const { cwd, run, readRows, resolvePath } = createWorkspace();
  await extract({ file: 'test/fixtures/0.3.0/cluster-run.tar.gz', cwd });
  const redis = await RedisServer.start(cwd, false);
  onTestFinished(() => redis.kill());
  await startWorker(redis, []);
  const { code, stderr } = await run(
    `- --queue ${redis.url} -o out.jsonl`,
    readFileSync(resolvePath('input.jsonl')),
  );
  expect(code, stderr).toBe(0);
  const expectedTitles = Array.from({ length: 80 }, (_, index) => `line-${index}`);
  expect(getRowTitles(readRows()).sort()).toEqual(expectedTitles.sort());
  expect(redis.runCommand('llen', 'unhusk:batches-1:wait').trim()).toBe('1');
});
