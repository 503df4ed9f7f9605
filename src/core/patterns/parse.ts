import { UnhuskError } from '../errors.js';
import type { Directive, Fault, Rule } from './directives.js';
import { DIRECTIVES, isDirective, WRAPPER_TAGS } from './directives.js';
import { compileRuleQuery } from './match.js';

export interface Pattern {
  /**
   * Each `find_string` is merged with its `replace_string` into one rule, and each link rule with its guard.
   */
  readonly rules: readonly Rule[];
  readonly faults: readonly Fault[];
}

/**
 * Parses the `text` of a pattern file. An invalid line is reported in `faults` and does not affect other
 * rules.
 */
export function parsePattern(text: string, file: string): Pattern {
  const faults: Fault[] = [];
  const lines: Rule[] = [];
  text.split(/\r\n?|\n/).forEach((rawLine, index) => {
    const line = index + 1;
    const content = rawLine.trim();
    if (!content || content.startsWith('#')) return;
    try {
      const rule = parseRule(content, file, line);
      if (rule) lines.push(rule);
    } catch (error) {
      if (!(error instanceof UnhuskError)) throw error;
      faults.push({ file, line, message: error.message });
    }
  });
  const reportFault = ({ line }: Rule, message: string) => void faults.push({ file, line, message });
  const rules = attachGuards(pairReplacements(lines, reportFault), reportFault);
  return { rules: removeOverriddenSettings(rules), faults: faults.sort((a, b) => a.line - b.line) };
}

const createPatternError = (message: string) => new UnhuskError('bad_pattern', message);

const FLAG_VALUES = new Map([
  ['yes', 'yes'],
  ['true', 'yes'],
  ['no', 'no'],
  ['false', 'no'],
]);

function parseRule(content: string, file: string, line: number): Rule | undefined {
  const colonIndex = content.indexOf(':');
  if (colonIndex < 0) throw createPatternError('Write a rule as "name: value", or start a comment with #');
  const { directive, argument } = parseDirectiveName(content.slice(0, colonIndex).trim());
  const rule = { directive, argument, value: content.slice(colonIndex + 1).trim(), file, line };
  const kind = DIRECTIVES[directive];
  if (kind === 'ignored' || (!rule.value && !directive.startsWith('replace_string'))) return undefined;
  if (kind === 'flag') {
    const value = FLAG_VALUES.get(rule.value.toLowerCase());
    if (!value) throw createPatternError(`${directive} takes yes or no, not "${rule.value}"`);
    return { ...rule, value };
  }
  if (directive === 'wrap_in()' && !WRAPPER_TAGS.includes(argument))
    throw createPatternError(`wrap_in takes one of ${WRAPPER_TAGS.join(', ')}, not "${argument}"`);
  if (directive === 'http_header()' && !(HEADER_NAME.test(argument) && HEADER_VALUE.test(rule.value)))
    throw createPatternError('The header contains a character that HTTP forbids');
  if (kind === 'xpath') compileRuleQuery(rule);
  return rule;
}

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_VALUE = /^[\t -~\x80-\xff]*$/;

function parseDirectiveName(rawName: string): { directive: Directive; argument: string } {
  const parenthesisIndex = rawName.indexOf('(');
  if (parenthesisIndex >= 0 && !rawName.endsWith(')'))
    throw createPatternError(
      'The argument in parentheses cannot contain a colon; to replace such text, use find_string and replace_string',
    );
  const name = (
    parenthesisIndex < 0 ? rawName : `${rawName.slice(0, parenthesisIndex).trim()}()`
  ).toLowerCase();
  if (!isDirective(name)) throw createPatternError(`Unknown directive "${rawName}"`);
  const argument = parenthesisIndex < 0 ? '' : rawName.slice(parenthesisIndex + 1, -1);
  if (parenthesisIndex >= 0 && !argument) throw createPatternError('The argument in parentheses is empty');
  return {
    directive: name,
    argument: name === 'replace_string()' ? argument : argument.trim().toLowerCase(),
  };
}

type FaultReporter = (rule: Rule, message: string) => void;

/**
 * Pairs the nth `find_string` with the nth `replace_string`. If their counts differ, only adjacent rules are
 * paired.
 */
function pairReplacements(rules: readonly Rule[], reportFault: FaultReporter): Rule[] {
  const isFind = ({ directive }: Rule) => directive === 'find_string';
  const isReplacement = (rule?: Rule) => rule?.directive === 'replace_string';
  const finds = rules.filter(isFind);
  const replacements = rules.filter(isReplacement);
  const replacementByFind = new Map(finds.map((find, index) => [find, replacements[index]]));
  if (finds.length !== replacements.length) {
    replacementByFind.clear();
    rules.forEach((rule, index) => {
      if (isFind(rule) && isReplacement(rules[index + 1])) replacementByFind.set(rule, rules[index + 1]);
      else if (isFind(rule)) reportFault(rule, 'No replace_string follows this find_string');
      else if (isReplacement(rule) && !replacementByFind.has(rules[index - 1]))
        reportFault(rule, 'No find_string comes before this replace_string');
    });
  }
  return rules.flatMap((rule): Rule[] => {
    const replacement = replacementByFind.get(rule);
    if (replacement)
      return [{ ...rule, directive: 'replace_string()', argument: rule.value, value: replacement.value }];
    return isFind(rule) || isReplacement(rule) ? [] : [rule];
  });
}

function attachGuards(lines: readonly Rule[], reportFault: FaultReporter): Rule[] {
  const rules: Rule[] = [];
  let linkRuleIndex = -1;
  for (const rule of lines) {
    if (rule.directive === 'single_page_link' || rule.directive === 'next_page_link')
      linkRuleIndex = rules.length;
    if (rule.directive !== 'if_page_contains') rules.push(rule);
    else if (linkRuleIndex >= 0) rules[linkRuleIndex] = { ...rules[linkRuleIndex], guard: rule };
    else reportFault(rule, 'No single_page_link or next_page_link comes before this if_page_contains');
  }
  return rules;
}

/** Returns the key of a single-valued rule (a flag or setting), or `undefined` for any other rule. */
export function getSettingKey({ directive, argument }: Rule): string | undefined {
  const kind = DIRECTIVES[directive];
  return kind === 'flag' || kind === 'setting' ? directive + argument : undefined;
}

function removeOverriddenSettings(rules: readonly Rule[]): Rule[] {
  const lastRuleByKey = new Map(rules.map((rule) => [getSettingKey(rule), rule]));
  return rules.filter((rule) => !getSettingKey(rule) || lastRuleByKey.get(getSettingKey(rule)) === rule);
}
