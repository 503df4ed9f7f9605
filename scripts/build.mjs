// Builds dist/. Loading the core as about 200 separate modules takes longer than extracting 50 pages,
// so the core and its libraries (listed under devDependencies) are bundled into a few shared chunks.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { packNgrams } from '../src/pipeline/ngram-table.ts';

const CLI_PROGRAM_ENTRY = { in: 'src/cli/program.ts', out: 'program' };
/** This module and its static imports form the core chunk. */
const CORE_ROOT_MODULE = 'src/pipeline/article.ts';
/** The small modules that these import statically join the core chunk, as each file takes about 1 ms to load. */
const STARTUP_MODULES = [
  CLI_PROGRAM_ENTRY.in,
  'src/cli/run/action.ts',
  'src/jobs/batch/work/batch.worker.ts',
];
const MAX_SMALL_CHUNK_BYTES = 4096;
const SHIMMED_BUILTIN = /^node:(fs|util|buffer|os|path|events|v8|process|diagnostics_channel)$/;
/**
 * Listed under `dependencies` for their types, but bundled: Zod has about 100 modules, and its extensions must
 * use the same instance.
 */
const BUNDLED_DEPENDENCIES = ['zod', '@hono/zod-openapi'];
/** Browsers have built-in tables for the legacy encodings. */
const BROWSER_ALIASES = { '@exodus/bytes/encoding.js': '@exodus/bytes/encoding-browser.js' };

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));

const getSourcePath = ({ types }) => types.replace('./dist/types', 'src').replace('.d.ts', '.ts');
const libraryEntries = Object.values(manifest.exports)
  .filter((target) => target.types)
  .map((target) => ({ in: getSourcePath(target), out: basename(target.default, '.js') }));
const workerEntries = readdirSync('src', { recursive: true })
  .filter((file) => file.endsWith('.worker.ts'))
  .map((file) => ({ in: join('src', file), out: basename(file, '.ts') }));

/** Returns the licence text of each package that contains one of `inputPaths`. */
function collectLicenses(inputPaths) {
  const packageDirectories = new Set(
    inputPaths.flatMap((file) => file.match(/^[^?]*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []),
  );
  return [...packageDirectories].sort().map((directory) => {
    const licenseFile = readdirSync(directory).find((name) => /^licen[cs]e/i.test(name));
    const { name, license } = JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));
    return `# ${name}\n\n${licenseFile ? readFileSync(join(directory, licenseFile), 'utf8') : license}\n`;
  });
}

const nodeBuildOptions = {
  external: Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).filter(
    (name) => !BUNDLED_DEPENDENCIES.includes(name),
  ),
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node26',
  // Some bundled libraries are CommonJS, and call `require` for Node's built-in modules.
  banner: {
    js: "import{createRequire as $createRequire}from'node:module';const require=$createRequire(import.meta.url);",
  },
  // Minification reduces parse time at startup. Identifiers and short lines keep stack traces readable.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 500,
  metafile: true,
  logLevel: 'warning',
};

/** Returns `rootModule` and the modules in src/ that it imports statically, directly or transitively. */
function findStaticImports(rootModule, { inputs }) {
  const modules = new Set([rootModule]);
  for (const file of modules) {
    for (const { path, kind } of inputs[file].imports)
      if (kind === 'import-statement' && /^src\/.*\.ts$/.test(path)) modules.add(path);
  }
  return [...modules];
}

const isCliModule = (file) => file.startsWith('src/cli/');

/** Returns the modules of `STARTUP_MODULES` that would form small chunks, and that add no library to the core. */
function findSmallSharedModules(coreModules, metafile) {
  const startupModules = new Set(STARTUP_MODULES.flatMap((file) => findStaticImports(file, metafile)));
  const isSelfContained = (file) =>
    coreModules.includes(file) ||
    metafile.inputs[file].imports.every(
      ({ path, kind }) =>
        kind !== 'import-statement' || path.startsWith('src/') || SHIMMED_BUILTIN.test(path),
    );
  return Object.values(metafile.outputs)
    .filter(({ entryPoint, bytes }) => !entryPoint && bytes < MAX_SMALL_CHUNK_BYTES)
    .flatMap(({ inputs }) => Object.keys(inputs))
    .filter((file) => startupModules.has(file) && !isCliModule(file))
    .filter((file) => findStaticImports(file, metafile).every(isSelfContained));
}

/**
 * esbuild creates one chunk per set of entry points that share code, which splits the core into dozens of
 * files. Appending an import of every core module to every entry point keeps the core in one chunk. The
 * same is done for the command declarations, among the entry points of the command line.
 */
async function buildNodeBundle(rootModule, entryPoints) {
  const buildOptions = { ...nodeBuildOptions, entryPoints, outdir: 'dist', splitting: true };
  const { metafile: dryRunMetafile } = await build({ ...buildOptions, write: false });
  const entryModules = Object.values(dryRunMetafile.outputs).map(({ entryPoint }) => entryPoint);
  const rootImports = findStaticImports(rootModule, dryRunMetafile);
  const coreModules = [...rootImports, ...findSmallSharedModules(rootImports, dryRunMetafile)];
  const commandModules = findStaticImports(CLI_PROGRAM_ENTRY.in, dryRunMetafile).slice(1).filter(isCliModule);
  const appendCoreImports = ({ path }) => {
    const modulePath = relative('.', path).replaceAll(sep, '/');
    if (!entryModules.includes(modulePath) || coreModules.includes(modulePath)) return undefined;
    const imports = [...coreModules, ...(isCliModule(modulePath) ? commandModules : [])].map(
      (file) => `import ${JSON.stringify(resolve(file))};`,
    );
    return { contents: [readFileSync(path, 'utf8'), ...imports].join('\n'), loader: 'default' };
  };
  const singleCoreChunkPlugin = {
    name: 'single-core-chunk',
    setup: ({ onLoad }) => onLoad({ filter: /\.[jt]s$/ }, appendCoreImports),
  };
  const plugins = [singleCoreChunkPlugin, builtinShimPlugin, ngramTablePlugin];
  return (await build({ ...buildOptions, plugins })).metafile;
}

/**
 * Wraps the code of the chunk at `chunkPath` in an immediately invoked function. V8 loads a module-scope binding
 * at every use, but compiles a function-scope binding as a constant, which makes extraction about 5% faster.
 * The chunk must have no static import, and must end in its only export statement.
 */
function wrapChunkInIife(chunkPath, banner = '') {
  const match = /^([\s\S]*)export\s*\{([^}]*)\};\s*$/.exec(
    readFileSync(chunkPath, 'utf8').slice(banner.length),
  );
  if (!match) throw new Error(`${chunkPath} does not end in an export statement`);
  const [, body, exportList] = match;
  const specifiers = exportList.split(',').map((specifier) => specifier.trim().split(/\s+as\s+/));
  // Without an alias, an export such as `TextDecoder` would shadow the global inside the function.
  const aliases = specifiers.map((_, index) => `$export${index}`);
  const localNames = specifiers.map(([localName]) => localName);
  const aliasedSpecifiers = specifiers.map((names, index) => `${aliases[index]} as ${names.at(-1)}`);
  const code = `const[${aliases}]=(function(){${body}\nreturn[${localNames}]})();export{${aliasedSpecifiers}};`;
  writeFileSync(chunkPath, `${banner}\n${code}\n`);
}

/** Returns the source of a module that re-exports the built-in module `name`. Unused exports are tree-shaken. */
function createBuiltinShim(name) {
  const namedExports = Object.keys(process.getBuiltinModule(name))
    .filter((key) => /^[a-z]\w*$/i.test(key))
    .map((key) => `export const ${key} = /* @__PURE__ */ (() => $module.${key})();`);
  return `const $module = globalThis.process.getBuiltinModule('${name}'); export default $module; ${namedExports.join('')}`;
}

/**
 * Importing a built-in module evaluates all its lazy getters, which load further modules; a shim does not.
 * Commander imports `child_process` only for external subcommands, which this CLI does not have.
 */
const builtinShimPlugin = {
  name: 'builtin-shim',
  setup({ onResolve, onLoad }) {
    const namespace = 'built-in';
    // The suffix gives each importer its own shim, because a shared shim would become a separate chunk.
    onResolve({ filter: SHIMMED_BUILTIN }, ({ path, kind, importer }) =>
      kind === 'import-statement' ? { path, namespace, suffix: `?${relative('.', importer)}` } : undefined,
    );
    onLoad({ filter: /^/, namespace }, ({ path }) => ({ contents: createBuiltinShim(path) }));
    onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      importer.includes(`${sep}commander${sep}`) ? { path, namespace: 'unused' } : undefined,
    );
    onLoad({ filter: /^/, namespace: 'unused' }, () => ({ contents: 'export default {};' }));
  },
};

/** Replaces the language detector's data with a packed table. */
const ngramTablePlugin = {
  name: 'ngram-table',
  setup({ onLoad }) {
    onLoad({ filter: /[\\/]eld[\\/]src[\\/]ngrams[\\/]/ }, async ({ path }) => {
      const { ngrams, ...header } = (await import(pathToFileURL(path))).ngramsData;
      const contents = `import { openNgrams } from './src/pipeline/ngram-table.ts';
        export const ngramsData = { ...${JSON.stringify(header)}, ngrams: openNgrams(${JSON.stringify(packNgrams(ngrams))}) };`;
      return { contents, resolveDir: resolve('.') };
    });
  },
};

rmSync('dist', { recursive: true, force: true });
const { inputs, outputs } = await buildNodeBundle(CORE_ROOT_MODULE, [
  ...libraryEntries,
  ...workerEntries,
  CLI_PROGRAM_ENTRY,
]);
wrapChunkInIife(
  Object.keys(outputs).find((chunk) => CORE_ROOT_MODULE in outputs[chunk].inputs),
  nodeBuildOptions.banner.js,
);

// The CLI entry is a separate bundle, because it enables the compile cache before it imports program.js.
await build({
  ...nodeBuildOptions,
  entryPoints: ['src/cli/main.ts'],
  outfile: 'dist/cli.js',
  external: ['./program.js'],
  plugins: [builtinShimPlugin],
});

// Browsers get a separate bundle, because the main entry imports Node's network and file system modules.
await build({
  entryPoints: ['src/browser.ts'],
  outdir: 'dist',
  bundle: true,
  format: 'esm',
  platform: 'browser',
  minify: true,
  lineLimit: nodeBuildOptions.lineLimit,
  alias: BROWSER_ALIASES,
  logLevel: 'warning',
});
wrapChunkInIife('dist/browser.js');

// The server's web page.
const { metafile: webMetafile } = await build({
  entryPoints: ['app.tsx', 'index.html', 'icon.svg', 'picker/frame.html'].map((file) =>
    join('src/server/web', file),
  ),
  outdir: 'dist/web',
  entryNames: '[name]',
  alias: BROWSER_ALIASES,
  loader: { '.html': 'copy', '.svg': 'copy', '.woff2': 'file' },
  bundle: true,
  format: 'esm',
  splitting: true,
  minify: true,
  lineLimit: nodeBuildOptions.lineLimit,
  metafile: true,
  logLevel: 'warning',
});

writeFileSync(
  'dist/LICENSES.md',
  collectLicenses(Object.keys({ ...inputs, ...webMetafile.inputs })).join('\n'),
);
