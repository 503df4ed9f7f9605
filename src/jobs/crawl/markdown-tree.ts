import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { UnhuskError } from '../../core/errors.js';
import type { Block, Inline } from '../../core/render/content.js';
import { writeFrontMatter } from '../../core/render/front-matter.js';
import { renderContent } from '../../core/render/render.js';
import { withFileErrors, writeJsonFile } from '../../runtime/storage/files.js';
import { replaceFile, writeOrReplaceFile } from '../batch/index.js';
import type { Row } from '../filters/index.js';
import { createMarkdownPath } from './markdown-paths.js';
import { normalizeUrl } from './urls.js';

export interface MarkdownSource {
  /** Yields the rows of each stored page. It is called twice. */
  readDocuments(): Iterable<Row[]>;
  /** Maps the key of a redirect or a duplicate to that of the page that has the row. */
  resolveAlias(key: string): string;
  /** Removes the files of pages that no longer have a row. */
  deletesMissing: boolean;
}

interface PageSummary extends Pick<Row, 'title' | 'description' | 'siteName'> {
  url: URL;
  key: string;
}

const STATE_DIRECTORY = '.unhusk';
/** Matches code, which is left as it is, or else the URL of a link. */
const CODE_OR_LINK =
  /(?<![\\`])(`+)(?!`).*?(?<!`)\1(?!`)|(?<!\\)\]\((https?:(?:[^\s()\\]|\\.|\([^\s()]*\))+)\)/gs;

/** A directory with one Markdown file per page, `llms.txt` and `llms-full.txt`. */
export class MarkdownTree {
  /** Where the crawl stores its rows if it has no other output. */
  readonly rowsPath: string;
  readonly #directory: string;
  /** Maps the key of each URL to the file that was written for it. No other file is replaced or removed. */
  readonly #manifestPath: string;

  constructor(directory: string, overwrite = false) {
    const stateDirectory = join(directory, STATE_DIRECTORY);
    const isForeign = withFileErrors(
      'write',
      directory,
      () =>
        existsSync(directory) &&
        !existsSync(stateDirectory) &&
        readdirSync(directory).some((name) => !name.startsWith('.')),
    );
    if (isForeign && !overwrite) {
      const message = `${directory} is not empty, and is not the output of an earlier crawl. Choose another directory, or add --overwrite`;
      throw new UnhuskError('output_exists', message);
    }
    withFileErrors('write', directory, () => mkdirSync(stateDirectory, { recursive: true }));
    this.rowsPath = join(stateDirectory, 'rows.jsonl.gz');
    this.#directory = directory;
    this.#manifestPath = join(stateDirectory, 'files.json');
  }

  write(source: MarkdownSource): void {
    const summaries = Array.from(readPages(source), toPageSummary);
    if (summaries.length === 0) return;
    const paths = this.#assignPaths(summaries);
    // The manifest is written first, so that a crash leaves no file that is missing from it.
    writeJsonFile(this.#manifestPath, Object.fromEntries(paths));
    if (source.deletesMissing) this.#removeMissing(paths, new Set(summaries.map(({ key }) => key)));
    const findPath = (key: string) => paths.get(source.resolveAlias(key)) ?? paths.get(key);
    replaceFile(join(this.#directory, 'llms-full.txt'), (fullTextPath) => {
      for (const page of readPages(source)) {
        this.#writePage(page, paths.get(normalizeUrl(page.source).key) as string, findPath);
        const heading = renderBlocks([createHeading(1, page.title ?? page.source)]);
        appendFileSync(fullTextPath, `${heading}\n\nSource: <${page.source}>\n\n${page.content}\n\n`);
      }
    });
    writeOrReplaceFile(join(this.#directory, 'llms.txt'), formatIndex(summaries, paths));
  }

  /** A page keeps the path that it has had, and a new page never takes that of an existing file. */
  #assignPaths(summaries: readonly PageSummary[]): Map<string, string> {
    const manifest = existsSync(this.#manifestPath)
      ? JSON.parse(readFileSync(this.#manifestPath, 'utf8'))
      : {};
    const paths = new Map<string, string>(Object.entries(manifest));
    // Some file systems ignore case.
    const takenPaths = new Set(paths.values().map((path) => path.toLowerCase()));
    const isTaken = (path: string) =>
      takenPaths.has(path.toLowerCase()) || existsSync(join(this.#directory, path));
    for (const { url, key } of summaries) {
      const path = paths.getOrInsertComputed(key, () =>
        createMarkdownPath(url, summaries[0].url.host, isTaken),
      );
      takenPaths.add(path.toLowerCase());
    }
    return paths;
  }

  #removeMissing(paths: Map<string, string>, liveKeys: ReadonlySet<string>): void {
    for (const [key, path] of paths) {
      if (liveKeys.has(key)) continue;
      withFileErrors('write', path, () => rmSync(join(this.#directory, path), { force: true }));
      paths.delete(key);
    }
    writeJsonFile(this.#manifestPath, Object.fromEntries(paths));
  }

  #writePage(page: Row, path: string, findPath: (key: string) => string | undefined): void {
    const {
      source,
      title,
      description,
      authors,
      published,
      modified,
      language,
      partial,
      content = '',
    } = page;
    const metadata = { title, url: source, description, authors, published, modified, language, partial };
    const body = content.replace(CODE_OR_LINK, (match, _, link: string | undefined) => {
      const targetPath =
        link && URL.canParse(link) && findPath(normalizeUrl(link.replace(/\\(.)/g, '$1')).key);
      if (!targetPath) return match;
      return `](${posix.relative(posix.dirname(path), targetPath)}${/#.*/.exec(link)?.[0] ?? ''})`;
    });
    const text = `${writeFrontMatter(metadata)}${body}\n`;
    const filePath = join(this.#directory, path);
    // An unchanged file keeps its modification time.
    if (existsSync(filePath) && readFileSync(filePath, 'utf8') === text) return;
    mkdirSync(dirname(filePath), { recursive: true });
    writeOrReplaceFile(filePath, text);
  }
}

/** Yields one row for each page whose status is `ok`. If a chain split the page, its parts are joined. */
function* readPages(source: MarkdownSource): Iterable<Row> {
  for (const rows of source.readDocuments()) {
    const parts = rows.filter(
      ({ content, encoding, status = 'ok' }) => content && !encoding && status === 'ok',
    );
    if (parts.length > 0) yield { ...parts[0], content: parts.map(({ content }) => content).join('\n\n') };
  }
}

function toPageSummary({ source, title, description, siteName }: Row): PageSummary {
  return { url: new URL(source), key: normalizeUrl(source).key, title, description, siteName };
}

/** Follows https://llmstxt.org/: a heading, a summary, and a list of links. */
function formatIndex(summaries: readonly PageSummary[], paths: ReadonlyMap<string, string>): string {
  const [{ url, title, siteName, description }] = summaries;
  const items = summaries.map((page) => {
    const link: Inline = {
      type: 'link',
      url: paths.get(page.key) as string,
      content: [page.title ?? page.url.href],
    };
    return `- ${renderBlocks([{ type: 'paragraph', content: [link, page.description ? `: ${page.description}` : ''] }])}\n`;
  });
  const summary = description ? `> ${renderBlocks([{ type: 'paragraph', content: [description] }])}\n\n` : '';
  return `${renderBlocks([createHeading(1, siteName ?? title ?? url.host)])}\n\n${summary}## Pages\n\n${items.join('')}`;
}

function createHeading(level: number, text: string): Block {
  return { type: 'heading', level, content: [text] };
}

function renderBlocks(blocks: Block[]): string {
  return renderContent({ blocks, footnotes: [] }, 'markdown');
}
