import { execFileSync } from 'node:child_process';
import { existsSync, globSync, lstatSync, mkdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { decodeHtmlBytes } from '../../src/core/html/decode.js';
import { getVisibleText } from '../../src/core/html/walk.js';
import { compileCss } from '../../src/core/query/css.js';
import type { GeneratedPage } from '../corpus.js';
import { createSeededRandom, toShuffled } from '../random.js';
import { segmentHtml, selectReference } from './reference.js';
import type { PackagedSite } from './sites.js';
import { PACKAGED_SITES } from './sites.js';

const PAGES_PER_SITE = 16;
/** Larger pages slow training down, and add only more of the same blocks. */
const MAX_PAGE_BYTES = 250_000;
/** A page with less content is a redirect or a placeholder. */
const MIN_TEXT_LENGTH = 150;

/** Downloads each site's package into `packagesDirectory`, unless it is there, and labels a sample of its pages. */
export function* labelGeneratorPages(packagesDirectory: string): Generator<GeneratedPage> {
  for (const site of PACKAGED_SITES) {
    const directory = extractPackage(site.packageName, packagesDirectory);
    const paths = globSync(site.files, { cwd: directory }).sort();
    const pages = toShuffled(paths, createSeededRandom(4))
      .values()
      .filter((path) => isSmallFile(join(directory, path)))
      .flatMap((path, index) =>
        labelPage(site, path, decodeHtmlBytes(readFileSync(join(directory, path))), index),
      )
      .take(PAGES_PER_SITE)
      .toArray();
    if (pages.length === 0)
      throw new Error(`No file "${site.files}" in ${site.packageName} has text in "${site.container}"`);
    yield* pages;
  }
}

function extractPackage(packageName: string, packagesDirectory: string): string {
  const directory = join(packagesDirectory, packageName);
  if (existsSync(directory)) return directory;
  mkdirSync(packagesDirectory, { recursive: true });
  const options = { cwd: packagesDirectory };
  execFileSync('apt-get', ['download', '-qq', packageName], options);
  const [archive] = globSync(`${packageName}_*.deb`, options);
  execFileSync('dpkg-deb', ['--extract', archive, packageName], options);
  return directory;
}

function isSmallFile(path: string): boolean {
  const stats = lstatSync(path);
  return stats.isFile() && stats.size <= MAX_PAGE_BYTES;
}

function labelPage(site: PackagedSite, path: string, html: string, index: number): GeneratedPage[] {
  const page = segmentHtml(html);
  const container = compileCss(site.container).first(page.document);
  if (!container) return [];
  const reference = selectReference(page, [container], site.navigation);
  if (reference.text.length < MIN_TEXT_LENGTH) return [];
  const heading = compileCss('h1').first(container);
  // A path with a realistic depth, which is a feature of the model.
  const urlPath = index % 2 === 0 ? basename(path) : path.split('/').slice(-3).join('/');
  const label = {
    id: `${site.packageName}-${index}`,
    url: `https://${site.packageName.replaceAll('.', '-')}.example/${urlPath}`,
    type: site.generator,
    title: heading ? getVisibleText(heading) : null,
    authors: null,
    published: null,
    ...reference,
  };
  return [{ label, html }];
}
