import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { UnhuskError } from '../core/errors.js';
import type { Explanation } from '../core/extract/explain/explanation.js';
import { explanationAsHtml, REPORT_TITLE } from '../core/extract/explain/report.js';
import { withFileErrors } from '../runtime/storage/files.js';

/**
 * Writes the HTML report of `--explain`. Overwrites an earlier report, but no other file: `path` may name a
 * saved page by mistake.
 */
export function writeReport(path: string, explanation: Explanation): void {
  withFileErrors('write', path, () => {
    const existingContent = existsSync(path) ? readFileSync(path, 'utf8') : '';
    if (existingContent && !existingContent.includes(REPORT_TITLE))
      throw new UnhuskError(
        'unwritable_file',
        `Cannot write ${path}: it exists, and is not an earlier report`,
      );
    writeFileSync(path, explanationAsHtml(explanation));
  });
}
