import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Gives all processes of a test run one compile cache. Each CLI process would otherwise fill its own. */
export default function shareCompileCache(): () => void {
  // Each project calls this function.
  if (process.env.NODE_COMPILE_CACHE) return () => {};
  const directory = mkdtempSync(join(tmpdir(), 'unhusk-code-'));
  process.env.NODE_COMPILE_CACHE = directory;
  return () => rmSync(directory, { recursive: true, force: true });
}
