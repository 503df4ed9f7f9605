import type { Fault } from './directives.js';
import type { Pattern } from './parse.js';
import { parsePattern } from './parse.js';

/**
 * Patterns as plain data: the text of each file, keyed by a name such as `example.com` or `.example.com.txt`.
 */
export type PatternTexts = Readonly<Record<string, string>>;

/** Provides the files of a directory. Both methods are called lazily, and their results are cached. */
export interface PatternFiles {
  list(): readonly string[];
  read(name: string): { file: string; text: string };
}

export function toPatternFiles(texts: PatternTexts, prefix = ''): PatternFiles {
  return { list: () => Object.keys(texts), read: (name) => ({ file: prefix + name, text: texts[name] }) };
}

export type FaultHandler = (fault: Fault) => void;

/**
 * Returns the host that each file applies to, normalised as in a URL. The names are converted as one string,
 * because a loop over the 2,000 community files would delay a command's start.
 */
function parseHosts(names: readonly string[]): string[] {
  const text = `${names.join('\0')}\0`.toLowerCase().replaceAll('.txt\0', '\0');
  const hosts = text.split('\0', names.length);
  const toAscii = (host: string) => (/[^ -~]/.test(host) && URL.parse(`http://${host}`)?.hostname) || host;
  return /[\x7f-\uffff]/.test(text) ? hosts.map(toAscii) : hosts;
}

/**
 * A set of pattern files, each parsed on first use. Faults are passed to `onFault` if it is set, and
 * otherwise stored in the pattern.
 */
export class PatternDirectory {
  private readonly files: PatternFiles;
  private readonly onFault: FaultHandler | undefined;
  private listing: { names: readonly string[]; hosts: string[]; hostSet: Set<string> } | undefined =
    undefined;
  private readonly parsedPatterns = new Map<string, Pattern>();

  constructor(files: PatternFiles, onFault?: FaultHandler) {
    this.files = files;
    this.onFault = onFault;
  }

  /** Whether a file exists for `host`. The file is not read. */
  hasPattern(host: string): boolean {
    return this.resolveFileName(host) !== undefined;
  }

  findPattern(host: string): Pattern | undefined {
    return this.loadPattern(this.resolveFileName(host));
  }

  get global(): Pattern | undefined {
    return this.loadPattern(this.getFileName('global'));
  }

  /**
   * Returns the exact file for `host`, or else the wildcard file: `.b.com` matches `a.b.com`, but not
   * `www.b.com`.
   */
  private resolveFileName(host: string): string | undefined {
    const hostWithoutWww = host.replace(/^www\./, '');
    return (
      this.getFileName(hostWithoutWww) ??
      this.getFileName(`www.${hostWithoutWww}`) ??
      this.getFileName(hostWithoutWww.replace(/^[^.]*/, ''))
    );
  }

  private getFileName(host: string): string | undefined {
    if (!this.listing) {
      const names = this.files.list();
      const hosts = parseHosts(names);
      this.listing = { names, hosts, hostSet: new Set(hosts) };
    }
    const { names, hosts, hostSet } = this.listing;
    return hostSet.has(host) ? names[hosts.lastIndexOf(host)] : undefined;
  }

  private loadPattern(name: string | undefined): Pattern | undefined {
    if (name === undefined) return undefined;
    let pattern = this.parsedPatterns.get(name);
    if (!pattern) {
      const { file, text } = this.files.read(name);
      const { rules, faults } = parsePattern(text, file);
      pattern = { rules, faults: this.onFault ? [] : faults };
      this.parsedPatterns.set(name, pattern);
      for (const fault of faults) this.onFault?.(fault);
    }
    return pattern;
  }
}
