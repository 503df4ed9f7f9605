import { createOptionError } from '../errors.js';
import { isObject } from '../json.js';
import { BUILT_IN_PATTERN_TEXTS } from './built-in.js';
import type { PatternTexts } from './directory.js';
import { PatternDirectory, toPatternFiles } from './directory.js';
import type { Pattern } from './parse.js';
import { parsePattern } from './parse.js';
import type { PatternAuthor, PatternLayer, PatternScope } from './rules.js';
import { RuleSet } from './rules.js';

export interface PatternLayers {
  /** Applies to every page, with the highest precedence. */
  readonly request?: Pattern;
  /** The user's directories, highest precedence first. */
  readonly user?: readonly PatternDirectory[];
  /**
   * Only the first of these with a pattern for the page's host or fingerprint is used. The global patterns of
   * all of them apply.
   */
  readonly standard?: readonly PatternDirectory[];
}

/** All site patterns available to a job. It is immutable, so one instance can be shared by many calls. */
export class Patterns {
  private readonly layers: PatternLayers;
  /** The rules for hosts that have no file, by fingerprint. Most pages use one of these few sets. */
  private readonly sharedRules = new Map<string | undefined, RuleSet>();

  constructor(layers: PatternLayers = {}) {
    this.layers = layers;
  }

  /** Returns a copy with `text` as the highest-precedence pattern, which applies to every host. */
  withText(text: string, name = 'siteconfig'): Patterns {
    return new Patterns({ ...this.layers, request: parsePattern(text, name) });
  }

  /** Returns a copy in which `texts` take precedence over the user's other directories. */
  withTexts(texts: PatternTexts): Patterns {
    return new Patterns({
      ...this.layers,
      user: [new PatternDirectory(toPatternFiles(texts)), ...(this.layers.user ?? [])],
    });
  }

  /**
   * Returns the merged rules for `url`. `fingerprint` is the pseudo-host of the software that generated the
   * page.
   */
  getRules(url: string | undefined, fingerprint?: string): RuleSet {
    const host = url ? URL.parse(url)?.hostname.replace(/\.$/, '') : undefined;
    if (host && this.hasPattern(host)) return new RuleSet(this.iterateLayers(host, fingerprint));
    const rules =
      this.sharedRules.get(fingerprint) ?? new RuleSet(this.iterateLayers(undefined, fingerprint));
    this.sharedRules.set(fingerprint, rules);
    return rules;
  }

  /** Whether any directory has a file for `host`, which may be a fingerprint. */
  hasPattern(host: string): boolean {
    const { user = [], standard = [] } = this.layers;
    return [...user, ...standard].some((directory) => directory.hasPattern(host));
  }

  private *iterateLayers(host: string | undefined, fingerprint: string | undefined): Iterable<PatternLayer> {
    const { request, user = [], standard = [] } = this.layers;
    if (request) yield { ...request, scope: 'site', author: 'user' };
    const getAuthor = (directory: PatternDirectory): PatternAuthor =>
      user.includes(directory) ? 'user' : directory === BUILT_IN_DIRECTORY ? 'shipped' : 'community';
    const hosts = new Map<PatternScope, string | undefined>([
      ['site', host],
      ['fingerprint', fingerprint],
    ]);
    const matchingStandard = standard.find((directory) =>
      [host, fingerprint].some((name) => name && directory.hasPattern(name)),
    );
    for (const [scope, name] of hosts) {
      for (const directory of matchingStandard ? [...user, matchingStandard] : user) {
        const pattern = name ? directory.findPattern(name) : undefined;
        if (pattern) yield { ...pattern, scope, author: getAuthor(directory) };
      }
    }
    for (const directory of [...user, ...standard]) {
      const pattern = directory.global;
      if (pattern) yield { ...pattern, scope: 'global', author: getAuthor(directory) };
    }
  }
}

export const BUILT_IN_DIRECTORY = new PatternDirectory(toPatternFiles(BUILT_IN_PATTERN_TEXTS, 'shipped/'));
const BUILT_IN_PATTERNS = new Patterns({ standard: [BUILT_IN_DIRECTORY] });

/**
 * The type of the `patterns` option. Texts take precedence over the built-in patterns; `false` disables all
 * patterns.
 */
export type PatternsOption = Patterns | PatternTexts | false;

export function resolvePatterns(option: PatternsOption = BUILT_IN_PATTERNS): Patterns {
  if (option === false) return new Patterns();
  // `instanceof` would fail if a plug-in loads another copy of the class.
  if (typeof option?.getRules === 'function') return option as Patterns;
  if (isObject(option) && Object.values(option).every((text) => typeof text === 'string'))
    return BUILT_IN_PATTERNS.withTexts(option as PatternTexts);
  throw createOptionError(
    "patterns must be { 'example.com': 'body: //main' }, or the result of loadPatterns(directory)",
  );
}
