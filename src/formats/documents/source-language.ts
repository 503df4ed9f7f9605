import type { TypeHints } from '../../core/media-types.js';

/** Each language's name in a code fence, and its file extensions, file names, media subtypes and interpreters. */
const NAMES_BY_LANGUAGE = {
  bash: 'sh bash zsh shellscript',
  batch: 'bat',
  c: 'c h csrc chdr',
  clojure: 'clj cljs',
  cmake: 'cmake cmakelists.txt',
  cpp: 'cc cpp cxx hh hpp hxx',
  csharp: 'cs',
  css: 'css',
  dart: 'dart',
  diff: 'diff patch',
  dockerfile: 'dockerfile containerfile',
  elixir: 'ex exs',
  erlang: 'erl',
  go: 'go',
  graphql: 'graphql gql',
  groovy: 'groovy gradle',
  haskell: 'hs haskell',
  hcl: 'tf hcl',
  ini: 'ini cfg',
  java: 'java',
  javascript: 'js mjs cjs javascript ecmascript node',
  jsx: 'jsx',
  julia: 'jl',
  kotlin: 'kt kts',
  latex: 'tex',
  lisp: 'lisp el',
  lua: 'lua',
  makefile: 'mk makefile gnumakefile',
  nix: 'nix',
  ocaml: 'ml mli',
  perl: 'pl pm perl',
  php: 'php',
  powershell: 'ps1',
  protobuf: 'proto',
  python: 'py pyi python',
  r: 'r',
  ruby: 'rb ruby gemfile rakefile',
  rust: 'rs rust',
  scala: 'scala',
  scss: 'scss',
  sql: 'sql',
  swift: 'swift',
  toml: 'toml',
  tsx: 'tsx',
  typescript: 'ts mts cts typescript',
  yaml: 'yaml yml',
  zig: 'zig',
};

const LANGUAGE_BY_NAME = new Map(
  Object.entries(NAMES_BY_LANGUAGE).flatMap(([language, names]) =>
    names.split(' ').map((name) => [name, language]),
  ),
);

/** Returns the programming language of a text file, from its name, its media type or its `#!` line. */
export function detectSourceLanguage(
  text: string,
  { name = '', mimeType = '' }: TypeHints,
): string | undefined {
  if (/html/i.test(mimeType)) return undefined;
  const path = name.includes('://') ? (URL.parse(name)?.pathname ?? '') : name;
  const fileName = (path.split(/[/\\]/).at(-1) ?? '').toLowerCase().replace(/\.gz$/, '');
  const names = [
    /file$|\.txt$/.test(fileName) ? fileName : /\.(\w+)$/.exec(fileName)?.[1],
    /\/(?:x-)?(?:script\.)?([a-z]+)(?:;|$)/.exec(mimeType.toLowerCase())?.[1],
    /^#! ?\S*\/(?:env +(?:-\S+ +)?)?([a-z]+)/.exec(text)?.[1],
  ];
  const language = names.map((candidate) => LANGUAGE_BY_NAME.get(candidate ?? '')).find(Boolean);
  // A URL that ends in `.php` gives the script's output.
  return language === 'php' && !/^(?:#!.*\s+)?<\?php/.test(text) ? undefined : language;
}
