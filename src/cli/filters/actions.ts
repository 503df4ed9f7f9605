import { relative, resolve } from 'node:path';
import { createOptionError } from '../../core/errors.js';
import { testFilters } from '../../jobs/filters/fixtures.js';
import type { FilterInfo } from '../../jobs/filters/list-filters.js';
import { listFilters } from '../../jobs/filters/list-filters.js';

const HEADINGS = { document: 'Filters', dom: 'DOM filters' };
const OPTION_WIDTH = 18;

export async function printFilters(
  names: string[],
  { config, json }: { config?: string; json?: boolean },
): Promise<void> {
  const filters = await listFilters(config, names);
  const sections = Object.entries(HEADINGS).flatMap(([kind, heading]) => {
    const descriptions = filters.filter((filter) => filter.kind === kind).map(describeFilter);
    return descriptions.length > 0 ? [`${heading}:`, ...descriptions] : [];
  });
  console.log(json ? JSON.stringify(filters, null, 2) : sections.join('\n\n'));
}

function describeFilter({ name, description, origin, options }: FilterInfo): string {
  const lines = Object.entries(options.properties ?? {}).map(([option, definition]) => {
    const schema = typeof definition === 'object' ? definition : {};
    const constraints = [
      schema.enum?.join('|') ?? schema.type,
      options.required?.includes(option) && 'required',
      schema.default !== undefined && `default: ${JSON.stringify(schema.default)}`,
    ].filter(Boolean);
    const parts = [schema.description, constraints.length > 0 && `(${constraints.join(', ')})`].filter(
      Boolean,
    );
    return `    ${option.padEnd(OPTION_WIDTH)} ${parts.join(' ')}`;
  });
  return [
    `  ${[name, description].filter(Boolean).join(': ')}${origin ? ` (in ${origin})` : ''}`,
    ...lines,
  ].join('\n');
}

export async function runFilterTests(directories: string[], { config }: { config?: string }): Promise<void> {
  if (directories.length === 0 && !config)
    throw createOptionError('Specify a directory of filters or a --config file');
  const results = await testFilters({
    config,
    folders: directories.length > 0 ? directories.map((path) => resolve(path)) : undefined,
  });
  for (const { file, fault } of results) {
    console.log(`${fault ? 'FAIL' : 'ok  '} ${relative('.', file)}`);
    if (fault) console.log(fault.replace(/^/gm, '     '));
  }
  const failureCount = results.filter(({ fault }) => fault).length;
  console.log(`${results.length - failureCount} passed, ${failureCount} failed`);
  if (failureCount > 0) process.exitCode = 1;
}
