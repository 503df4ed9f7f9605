import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Post } from './posts.js';

export interface RenderedPage {
  readonly html: string;
  /** The path of the page's URL. */
  readonly path: string;
  /** Selects the elements in which the theme puts the content. */
  readonly content: string;
  /** Selects the navigation inside those elements. */
  readonly navigation?: string;
}

export interface EngineSite {
  readonly theme: string;
  readonly posts: readonly Post[];
  /** An empty directory for the site's files. */
  readonly directory: string;
  /** The directory in which the engine's `npmPackages` are installed. */
  readonly packagesDirectory: string;
}

/** A blog, wiki, forum or shop engine. */
export interface Engine {
  /** Determines the fold. An engine that `generators` also has must have the same name. */
  readonly name: string;
  readonly themes: readonly string[];
  /** Each with its exact version. */
  readonly npmPackages?: readonly string[];
  renderSite(site: EngineSite): RenderedPage[] | Promise<RenderedPage[]>;
}

/** The arguments of `unshare` for an empty network namespace. Several engines and themes check for updates. */
export const OFFLINE_ARGUMENTS = ['--map-root-user', '--net'];

/** Runs `command` without network access, and returns its standard output. */
export function runOffline(
  command: readonly string[],
  directory: string,
  { input = '', environment = {} }: { input?: string; environment?: Record<string, string> } = {},
): string {
  return execFileSync('unshare', [...OFFLINE_ARGUMENTS, ...command], {
    cwd: directory,
    env: { ...process.env, ...environment },
    input,
    encoding: 'utf8',
    stdio: 'pipe',
  });
}

export const removeHttpHeaders = (response: string) => response.slice(response.indexOf('\r\n\r\n') + 4);

/** Writes `files`, whose keys are paths relative to `directory`. */
export function writeFiles(directory: string, files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), text);
  }
}

export function installNpmPackages(packages: readonly string[], directory: string): void {
  if (existsSync(join(directory, 'node_modules'))) return;
  writeFiles(directory, { 'package.json': '{}' });
  execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--legacy-peer-deps', ...packages], {
    cwd: directory,
  });
}
