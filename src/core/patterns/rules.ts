import type { Directive, Fault, Rule } from './directives.js';
import { getSettingKey } from './parse.js';

/**
 * Why a file applies: it matches the page's host, it matches the software that generated the page, or it is
 * global.
 */
export type PatternScope = 'site' | 'fingerprint' | 'global';

/** Who wrote a file. `shipped` and `community` files are the standard patterns, which may be stale. */
export type PatternAuthor = 'user' | 'shipped' | 'community';

export interface PatternLayer {
  readonly rules: readonly Rule[];
  readonly scope: PatternScope;
  readonly author: PatternAuthor;
  /** Invalid lines that have not been reported through `onFault`. */
  readonly faults?: readonly Fault[];
}

/** The merged rules for one page. */
export class RuleSet {
  /** Ordered by layer, highest precedence first. */
  readonly list: Rule[] = [];
  faults: Fault[] = [];
  private readonly layerByRule = new Map<Rule, PatternLayer>();

  /** `layers` are ordered by precedence, highest first. Iteration stops after `autodetect_on_failure: no`. */
  constructor(layers: Iterable<PatternLayer>) {
    const seen = new Set<string>();
    for (const layer of layers) {
      if (layer.author === 'user' && layer.faults) this.faults = this.faults.concat(layer.faults);
      for (const rule of layer.rules) {
        const key = getSettingKey(rule) ?? `${rule.directive} ${rule.argument} ${rule.value}`;
        const isDuplicate = seen.has(key) && rule.directive !== 'replace_string()';
        if (isDuplicate || rule.directive.startsWith('test_')) continue;
        seen.add(key);
        this.list.push(rule);
        this.layerByRule.set(rule, layer);
      }
      if (this.getFlag('autodetect_on_failure') === false) break;
    }
  }

  getAll(...directives: Directive[]): Rule[] {
    return this.list.filter(({ directive }) => directives.includes(directive));
  }

  getFirst(directive: Directive): Rule | undefined {
    return this.list.find((rule) => rule.directive === directive);
  }

  getFlag(directive: Directive): boolean | undefined {
    const rule = this.getFirst(directive);
    return rule && rule.value === 'yes';
  }

  getScope(rule: Rule): PatternScope {
    return (this.layerByRule.get(rule) as PatternLayer).scope;
  }

  getAuthor(rule: Rule): PatternAuthor {
    return (this.layerByRule.get(rule) as PatternLayer).author;
  }

  /**
   * Whether the user wrote `rule` for this page, in which case it is never overridden. Fingerprint matches
   * are heuristic, so they are excluded.
   */
  isUserRule(rule: Rule): boolean {
    return this.getAuthor(rule) === 'user' && this.getScope(rule) !== 'fingerprint';
  }

  /**
   * Whether a field must stay empty if no rule for `directive` matches. Only a user rule can require that.
   */
  disablesFallback(directive: Directive): boolean {
    const rule = this.getFirst('autodetect_on_failure');
    return rule?.value === 'no' && this.isUserRule(rule) && this.getFirst(directive) !== undefined;
  }

  /** The request headers that the site's pattern specifies. */
  get headers(): Record<string, string> {
    return Object.fromEntries(this.getAll('http_header()').map(({ argument, value }) => [argument, value]));
  }
}
