import { globSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const testFiles = globSync('{src,test,training,bench}/**/*.test.ts', { exclude: ['**/node_modules'] }).map(
  (file) => file.replaceAll('\\', '/'),
);
const mocksModules = (file: string) =>
  /\bvi\.(?:mock|doMock|resetModules)\(/.test(readFileSync(file, 'utf8'));

export default defineConfig({
  test: {
    globalSetup: 'test/global-setup.ts',
    // Many tests wait for timers and sockets.
    maxWorkers: availableParallelism() + 2,
    restoreMocks: true,
    unstubEnvs: true,
    // Tests start real servers and processes, which a busy machine can slow a great deal.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Loading and compiling the core takes longer than most test files, so they share it.
    projects: [
      {
        extends: true,
        test: { name: 'shared', isolate: false, include: testFiles.filter((file) => !mocksModules(file)) },
      },
      { extends: true, test: { name: 'isolated', include: testFiles.filter(mocksModules) } },
    ],
  },
});
