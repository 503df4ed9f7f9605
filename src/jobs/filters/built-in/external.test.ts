import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { createTempDirectory, startUnhusk } from '../../../../test/cli.js';
import { createFilterInput, createTempProject, runTestChain } from '../../../../test/filters.js';
import { loadPipeline } from '../pipeline.js';

const createNodeCommand = (code, ...rest) => [process.execPath, '-e', code, ...rest];
const createConfig = (rule) => ({ options: { external: { commands: [{ extension: 'rtf', ...rule }] } } });
const file = { url: undefined, source: 'my $(notes).RTF' };
const runExternal = async (rule, chain = 'external') =>
  (await runTestChain(chain, createConfig(rule), '{\\rtf1 hi}', file))[0];

function waitForExit(pid) {
  const statusPath = `/proc/${pid}/status`;
  const readStatus = () => (existsSync(statusPath) ? readFileSync(statusPath, 'utf8') : 'zombie');
  return vi.waitFor(() => expect(readStatus()).toContain('zombie'), 10_000);
}

describe('an external command', () => {
  const uppercaseCommand = createNodeCommand(
    'process.stdout.write(fs.readFileSync(0, "utf8").slice(7, -1).toUpperCase())',
  );

  it('takes precedence over the built-in converter in a choice', async () => {
    expect(await runExternal({ command: uppercaseCommand }, 'convert,external:extract')).toMatchObject({
      content: 'HI',
      method: 'document',
    });
    expect(
      await runExternal({ command: uppercaseCommand, extension: [], type: 'application/RTF' }),
    ).toMatchObject({
      content: 'HI',
    });
    expect(
      await runExternal({ command: uppercaseCommand, extension: 'doc' }, 'convert,external'),
    ).toMatchObject({ content: expect.stringContaining('<p>hi</p>') });
  });

  it('receives file paths, and its arguments are not shell-expanded', async () => {
    const code =
      'const [, i, o, x] = process.argv; fs.writeFileSync(o, JSON.stringify([i, fs.readFileSync(i, "utf8"), x]))';
    const row = await runExternal({
      command: createNodeCommand(code, '{input}', '{output}', '$HOME; *'),
      outputType: 'application/json',
    });
    const [input, ...rest] = JSON.parse(row.content);
    expect([row.type, ...rest]).toEqual(['application/json', '{\\rtf1 hi}', '$HOME; *']);
    expect(input).toMatch(/input\.rtf$/);
    expect(existsSync(join(input, '..'))).toBe(false);
  });

  it('fails with its stderr and removes its temporary files', async () => {
    const { error } = await runExternal({
      command: createNodeCommand('console.error(process.argv[1]); process.exit(3)', '{input}'),
    });
    const [, input] = /^Cannot convert my \$\(notes\)\.RTF: .* exited with 3: (.+)$/.exec(error.message);
    expect(existsSync(join(input, '..'))).toBe(false);
  });

  it.each([
    [{ command: ['./no-such-program'] }, 'command_failed'],
    [{ command: createNodeCommand('', '{output}') }, 'command_failed'],
    [{ command: createNodeCommand('console.log("x".repeat(99))'), maxBytes: 50 }, 'too_large'],
    [
      {
        command: createNodeCommand('fs.writeFileSync(process.argv[1], "x".repeat(99))', '{output}'),
        maxBytes: 50,
      },
      'too_large',
    ],
  ])('with %j fails with %s', async (rule, code) => {
    expect((await runExternal(rule)).error.code).toBe(code);
  });

  it.skipIf(process.platform !== 'linux')(
    "is killed with its child processes before the thread's time limit",
    async () => {
      const pidFile = join(createTempDirectory(), 'pid');
      const command = ['sh', '-c', 'sleep 50 & echo $! > "$0"; wait', pidFile];
      const pipeline = await loadPipeline(
        { chain: 'external', timeLimitMs: 2500 },
        createConfig({ command }),
      );
      const [{ error }] = await pipeline.run(createFilterInput('x', file));
      expect(error).toMatchObject({ code: 'command_timeout', message: expect.stringContaining('2 s') });
      await waitForExit(readFileSync(pidFile, 'utf8').trim());
    },
  );

  it.skipIf(process.platform !== 'linux').each(['SIGINT', 'SIGKILL'])(
    'is killed and its temporary files are removed when Unhusk receives %s',
    async (signal) => {
      const command = ['sh', '-c', 'sleep 50 & sleep 1; echo $! "$0" > started; wait', '{input}'];
      const cwd = createTempProject({
        'a.rtf': '{\\rtf1 hi}',
        'config.json': { filters: createConfig({ command }) },
      });
      const child = startUnhusk(['run', 'a.rtf', '--config', 'config.json', '--chain', 'external'], { cwd });
      const readStartedFile = () => /^(\d+) (.+)\n/.exec(readFileSync(join(cwd, 'started'), 'utf8')).slice(1);
      const [pid, input] = await vi.waitFor(readStartedFile, 40_000);
      child.kill(signal);
      await waitForExit(pid);
      await vi.waitFor(() => expect(existsSync(join(input, '..'))).toBe(false), 10_000);
    },
  );

  it('must be an array', async () => {
    await expect(runExternal({ command: 'unrtf --text' })).rejects.toThrow(
      'Expected an array of the program and its arguments',
    );
  });
});
