import { unescape as decodeEscapes } from 'node:querystring';
import { createOptionError } from '../../core/errors.js';
import type { ScopeOptions } from './options.js';

/** Decides which URLs belong to a crawl. */
export class Scope {
  readonly #includePatterns: UrlPattern[];
  readonly #excludePatterns: UrlPattern[];
  #directory: URL;

  constructor(startUrl: string, { include = [], exclude = [] }: ScopeOptions) {
    this.#includePatterns = [include].flat().map(compilePattern);
    this.#excludePatterns = [exclude].flat().map(compilePattern);
    this.#directory = new URL('.', startUrl);
  }

  get directory(): URL {
    return this.#directory;
  }

  /** `startUrl` is where the start URL's redirects end. */
  setStartUrl(startUrl: string): void {
    this.#directory = new URL('.', startUrl);
  }

  contains(url: URL): boolean {
    const isSameHost = url.host === this.#directory.host;
    const path = decodeEscapes(url.pathname + url.search);
    const matches = ({ isAbsolute, expression }: UrlPattern) =>
      expression.test(isAbsolute ? url.origin + path : path);
    if (this.#excludePatterns.some(matches)) return false;
    if (this.#includePatterns.length > 0)
      return this.#includePatterns.some((pattern) => (isSameHost || pattern.isAbsolute) && matches(pattern));
    return (
      isSameHost && `${decodeEscapes(url.pathname)}/`.startsWith(decodeEscapes(this.#directory.pathname))
    );
  }
}

interface UrlPattern {
  isAbsolute: boolean;
  expression: RegExp;
}

/** A pattern without `*` also matches the URLs below it. */
function compilePattern(pattern: string): UrlPattern {
  const isAbsolute = /^https?:\/\//.test(pattern);
  if (!isAbsolute && !/^[/*]/.test(pattern))
    throw createOptionError(`The pattern "${pattern}" must start with /, * or http, as in /blog/* or *.pdf`);
  // A wildcard in the host must not match the path of another host.
  const [, origin = '', path] = /^(https?:\/\/[^/]*)?(.*)$/s.exec(decodeEscapes(pattern)) as RegExpExecArray;
  let groupCount = 0;
  const toSource = (text: string, wildcard: string) =>
    text
      .split(/\*+/)
      .map(RegExp.escape)
      .reduce((source, literal, index, literals) =>
        // An inner literal matches atomically at its first occurrence, so many wildcards cannot cause backtracking.
        index < literals.length - 1
          ? `${source}(?=(${wildcard}?${literal}))\\${++groupCount}`
          : source + wildcard + literal,
      );
  const end = path.includes('*') ? '$' : path.endsWith('/') ? '' : '(?:$|[/?&])';
  return {
    isAbsolute,
    expression: new RegExp(`^${toSource(origin, '[^/]*')}${toSource(path, '.*')}${end}`, 's'),
  };
}
