import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { UnhuskError } from '../../../core/errors.js';
import { readTextFile } from '../../../runtime/storage/files.js';

export const MODULE_EXTENSIONS = ['.ts', '.mts', '.cts', '.js', '.mjs', '.cjs'];
const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*['"](\.\.?\/[^'"\n]*)['"]/g;

export const isFile = (path: string) => statSync(path, { throwIfNoEntry: false })?.isFile() === true;

/** Reads the files that a chain depends on, and hashes their contents. Their paths are not hashed. */
export class ChainFiles {
  readonly #texts = new Map<string, string>();

  read(path: string): string {
    const text = readTextFile(path);
    this.#texts.set(resolve(path), text);
    return text;
  }

  /** Imports the default export of a JavaScript or TypeScript module. */
  async import(path: string): Promise<unknown> {
    this.#readWithImports(resolve(path));
    const { createJiti } = await import('jiti');
    // Aliases `unhusk` to this installation: a shared filter directory, or a project that uses a global
    // install, cannot resolve it.
    const moduleRequire = createRequire(import.meta.url);
    const alias = Object.fromEntries(
      ['unhusk/filters', 'unhusk'].map((name) => [name, moduleRequire.resolve(name)]),
    );
    try {
      return await createJiti(import.meta.url, { alias }).import(resolve(path), { default: true });
    } catch (cause) {
      throw new UnhuskError('bad_option', `Cannot load ${path}: ${(cause as Error).message}`, { cause });
    }
  }

  computeDigest(settings: unknown): string {
    const texts = [...this.#texts.values()];
    return createHash('sha256')
      .update(JSON.stringify([settings, texts]))
      .digest('hex');
  }

  #readWithImports(path: string): void {
    if (this.#texts.has(path)) return;
    for (const [, specifier] of this.read(path).matchAll(RELATIVE_IMPORT)) {
      const base = resolve(dirname(path), specifier);
      const stems = [base.replace(/\.m?js$/, ''), `${base}/index`];
      const file = [
        base,
        ...stems.flatMap((stem) => MODULE_EXTENSIONS.map((extension) => stem + extension)),
      ].find(isFile);
      if (file) this.#readWithImports(file);
    }
  }
}
