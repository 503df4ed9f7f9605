// The features that need optional packages, which scripts/check-package.sh installs after consumer.ts has run.
import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { test } from 'node:test';

const CLI_PATH = 'node_modules/.bin/unhusk';
const lacksRedis = spawnSync('redis-server', ['--version']).error !== undefined && !process.env.CI;

const runUnhusk = (...args: string[]) => execFileSync(CLI_PATH, args, { encoding: 'utf8', timeout: 60_000 });

test('OCR reads an image', () => {
  assert.match(runUnhusk('scan.png'), /harbour gauge/);
});

test('`worker` processes the batches of a run', { skip: lacksRedis }, async (t) => {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  const redis = spawn('redis-server', ['--bind', '127.0.0.1', '--port', String(port), '--save', '']);
  t.after(() => redis.kill('SIGKILL'));
  for await (const chunk of redis.stdout.iterator({ destroyOnReturn: false }))
    if (String(chunk).includes('Ready to accept connections')) break;
  const queue = `redis://127.0.0.1:${port}`;
  const worker = spawn(CLI_PATH, ['worker', '--queue', queue], { stdio: 'inherit' });
  t.after(() => worker.kill('SIGKILL'));
  assert.equal(JSON.parse(runUnhusk('run', 'report.pdf', '--queue', queue)).title, 'Tides of the estuary');
});
