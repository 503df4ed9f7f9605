import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { posix, sep } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../package.json' with { type: 'json' };

/** The directories of `src/`, lowest layer first. A file imports from its own layer or a lower one. */
const LAYERS = [['core'], ['formats'], ['runtime'], ['pipeline'], ['jobs'], ['cli', 'server', 'mcp']];
const SCHEMA_LIBRARY = /^(?:zod|@hono\/zod-openapi)(?:\/|$)/;
/** Matches static, dynamic, side-effect and type-only imports, and re-exports. */
const IMPORT_SPECIFIER = /(?:\bfrom |^import |\bimport\(\s*)'([^'\s]+)'/gm;

/** A `.tsx` file is listed as `.ts`, because both are imported as `.js`. */
const sources = new Map(
  readdirSync('src', { recursive: true })
    .filter((file) => /(?<!\.test)\.tsx?$/.test(file))
    .map((file) => [file.replaceAll(sep, '/').replace(/x$/, ''), readFileSync(`src/${file}`, 'utf8')]),
);
const files = [...sources.keys()];

const imports = files.flatMap((from) =>
  [...sources.get(from).matchAll(IMPORT_SPECIFIER)].map(([, specifier]) => ({ from, specifier })),
);
const fileImports = imports
  .filter(({ specifier }) => /^\..*\.js$/.test(specifier))
  .map(({ from, specifier }) => ({
    from,
    to: posix.join(posix.dirname(from), specifier.replace(/js$/, 'ts')),
  }));

const isEntryPoint = (file) => !file.includes('/');
const getJobName = (file) => /^jobs\/([^/]+)\//.exec(file)?.[1];
const findFilesMatching = (pattern) => files.filter((file) => pattern.test(sources.get(file)));

/** Entry points are in the top layer. Returns -1 for an unknown directory. */
function getLayerIndex(file) {
  return isEntryPoint(file)
    ? LAYERS.length - 1
    : LAYERS.findIndex((layer) => layer.includes(file.split('/')[0]));
}

/** Returns one path for each back edge of a depth-first search. */
function findCycles(edges) {
  const edgesByFile = Map.groupBy(edges, ({ from }) => from);
  const visited = new Set();
  const cycles = [];
  const visitFile = (file, path) => {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file].join(' → '));
    if (visited.has(file)) return;
    visited.add(file);
    for (const { to } of edgesByFile.get(file) ?? []) visitFile(to, [...path, file]);
  };
  for (const file of edgesByFile.keys()) visitFile(file, []);
  return cycles;
}

test('every relative import resolves to a source file', () => {
  expect(fileImports.length).toBeGreaterThan(files.length);
  expect(fileImports.filter(({ to }) => !sources.has(to))).toEqual([]);
});

test('only the entry points in package.json are directly in src/', () => {
  const expected = Object.values(manifest.exports)
    .flatMap((target) => [target.default ?? [], target.browser ?? []].flat())
    .map((path) => `${posix.basename(path, '.js')}.ts`);
  expect(files.filter(isEntryPoint).toSorted()).toEqual(expected.toSorted());
});

test('every directory belongs to a layer', () => {
  expect(files.filter((file) => getLayerIndex(file) < 0)).toEqual([]);
});

test('no file imports from a higher layer', () => {
  expect(fileImports.filter(({ from, to }) => getLayerIndex(to) > getLayerIndex(from))).toEqual([]);
});

test('findCycles reports an indirect cycle and ignores a shared dependency', () => {
  const toEdges = (pairs) => pairs.map(([from, to]) => ({ from, to }));
  expect(findCycles(toEdges(['ab', 'ac', 'bd', 'cd']))).toEqual([]);
  expect(findCycles(toEdges(['ab', 'bc', 'cd', 'db']))).toEqual(['b → c → d → b']);
});

test('imports form no cycle, including type-only and dynamic imports', () => {
  expect(findCycles(fileImports)).toEqual([]);
});

test('core/ imports no Node module and no schema library', () => {
  const coreImports = imports.filter(({ from }) => from.startsWith('core/'));
  expect(
    coreImports.filter(({ specifier }) => isBuiltin(specifier) || SCHEMA_LIBRARY.test(specifier)),
  ).toEqual([]);
});

test('every file of jobs/ is in the directory of a job', () => {
  expect(files.filter((file) => file.startsWith('jobs/') && !getJobName(file))).toEqual([]);
});

test('a job imports another job only through its index.ts', () => {
  const crossJobImports = fileImports.filter(
    ({ from, to }) => getJobName(from) && getJobName(to) && getJobName(from) !== getJobName(to),
  );
  expect(crossJobImports.filter(({ to }) => to !== `jobs/${getJobName(to)}/index.ts`)).toEqual([]);
});

test('only cli/v8-flags.ts sets V8 flags, and only the CLI imports it', () => {
  expect(findFilesMatching(/setFlagsFromString/)).toEqual(['cli/v8-flags.ts']);
  expect(fileImports.filter(({ from, to }) => to.startsWith('cli/') && !from.startsWith('cli/'))).toEqual([]);
});

test('only xml/reader.ts imports the XML parser', () => {
  expect(findFilesMatching(/'htmlparser2'/)).toEqual(['formats/xml/reader.ts']);
});
