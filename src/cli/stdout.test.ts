import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { CLI_PATH } from '../../test/cli.js';
import { createPage, createWorkspace } from '../../test/runs.js';

// A file size limit makes writes fail as a full disk does: a short write first, then an error.
test
  .skipIf(process.platform === 'win32')
  .each(['page.html', 'run page.html --workers 1', 'filters', '--help'])(
  'unhusk %s fails when its redirected output is truncated',
  (commandLine) => {
    const { cwd } = createWorkspace({ 'page.html': createPage('long '.repeat(2000)) });
    const script = `ulimit -f 1; exec "$0" "$1" ${commandLine} > output`;
    const env = { ...process.env, NODE_DISABLE_COMPILE_CACHE: '1' };
    const { status, stderr } = spawnSync('sh', ['-c', script, process.execPath, CLI_PATH], { cwd, env });
    expect([status, String(stderr)]).toEqual([1, expect.stringContaining('cannot write the output')]);
  },
);
