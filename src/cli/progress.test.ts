import { PassThrough } from 'node:stream';
import { expect, test, vi } from 'vitest';
import { Progress } from './progress.js';

function createOutputStream(isTTY) {
  const stream = Object.assign(new PassThrough(), { isTTY, columns: 100, output: '' });
  return stream.on('data', (chunk) => {
    stream.output += chunk;
  });
}

test('draws the count, rate, failures and remaining time on a terminal', async () => {
  const stream = createOutputStream(true);
  const progress = new Progress({ unit: 'URL', total: 8, stream });
  progress.add('done', 3);
  progress.add('failed');
  await vi.waitFor(() => expect(stream.output).toMatch(/█{12}░{12} 4\/8 URLs \| .+ \| 1 failed \| .+ left/));
  progress.note('a warning');
  progress.total = undefined;
  await vi.waitFor(() => expect(stream.output).toMatch(/a warning\n.*4 URLs \| /s));
  progress.finish();
});

test('writes only messages to a stream that is not a terminal, and returns a summary', async () => {
  const stream = createOutputStream(false);
  const progress = new Progress({ unit: 'document', stream });
  progress.add('done');
  progress.add('skipped', 2);
  progress.note('a warning');
  expect(progress.finish()).toMatch(/^3 documents in [\d.]+ s: 1 done, 0 failed, 2 skipped$/);
  await vi.waitFor(() => expect(stream.output).toBe('a warning\n'));
});
