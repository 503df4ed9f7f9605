import { isAxisName } from './axes.js';
import { XPATH_FUNCTIONS } from './functions.js';
import type {
  ArithmeticOperator,
  ComparisonOperator,
  LocationStep,
  PathExpression,
  XPathExpression,
} from './syntax.js';
import { createXPathError } from './syntax.js';
import type { XPathToken } from './tokens.js';
import { tokenizeXPath } from './tokens.js';

/** Parsing and evaluation are recursive. The deepest community pattern has fewer than ten levels. */
const MAX_NESTING_DEPTH = 100;

/** Lowest precedence first. */
const PRECEDENCE = [['or'], ['and'], ['=', '!='], ['<', '<=', '>', '>='], ['+', '-'], ['*', 'div', 'mod']];
const FIRST_ARITHMETIC_LEVEL = 4;
const NODE_TYPES = ['node', 'text', 'comment', 'processing-instruction'];

export function parseXPath(source: string): XPathExpression {
  return new XPathParser(source).parseSource();
}

const createNodeStep = (axis: LocationStep['axis']): LocationStep => ({
  axis,
  test: 'node()',
  predicates: [],
});
const createPath = (from: PathExpression['from'], steps: LocationStep[]): PathExpression => ({
  kind: 'path',
  type: 'nodes',
  from,
  steps,
});

/** The grammar of XPath 1.0, by recursive descent. */
class XPathParser {
  private readonly source: string;
  private readonly tokens: XPathToken[];
  private tokenIndex = 0;
  private depth = 0;

  constructor(source: string) {
    this.source = source;
    this.tokens = tokenizeXPath(source);
  }

  parseSource(): XPathExpression {
    const expression = this.parseExpression();
    if (this.peek().kind !== 'end') this.fail(`unexpected "${this.peek().text}"`);
    return expression;
  }

  private parseExpression(): XPathExpression {
    const depth = this.incrementDepth();
    const expression = this.parseBinary(0);
    this.depth = depth;
    return expression;
  }

  private parseBinary(level: number): XPathExpression {
    if (level === PRECEDENCE.length) return this.parseUnary();
    const { depth } = this;
    let left = this.parseBinary(level + 1);
    while (PRECEDENCE[level].includes(this.peek().text)) {
      const operator = this.consume().text;
      const operands: [XPathExpression, XPathExpression] = [left, this.parseBinary(level + 1)];
      if (operator === 'or' || operator === 'and') {
        if (left.kind === operator) left.operands.push(operands[1]);
        else left = { kind: operator, type: 'boolean', operands };
        continue;
      }
      this.incrementDepth();
      left =
        level < FIRST_ARITHMETIC_LEVEL
          ? { kind: 'comparison', type: 'boolean', operator: operator as ComparisonOperator, operands }
          : { kind: 'arithmetic', type: 'number', operator: operator as ArithmeticOperator, operands };
    }
    this.depth = depth;
    return left;
  }

  private parseUnary(): XPathExpression {
    if (!this.accept('-')) return this.parseUnion();
    const depth = this.incrementDepth();
    const operand = this.parseUnary();
    this.depth = depth;
    const minusOne: XPathExpression = { kind: 'literal', type: 'number', value: -1 };
    return { kind: 'arithmetic', type: 'number', operator: '*', operands: [minusOne, operand] };
  }

  private parseUnion(): XPathExpression {
    const operands = [this.parsePath()];
    if (this.peek().text !== '|') return operands[0];
    this.assertNodeSet(operands[0], '"|"');
    while (this.accept('|')) operands.push(this.assertNodeSet(this.parsePath(), '"|"'));
    return { kind: 'union', type: 'nodes', operands };
  }

  private parsePath(): XPathExpression {
    if (this.isAtStepStart()) return createPath('context', this.parseSteps([this.parseStep()]));
    if (this.peek().text === '//') return createPath('root', this.parseSteps([]));
    if (this.accept('/'))
      return createPath('root', this.isAtStepStart() ? this.parseSteps([this.parseStep()]) : []);
    let from = this.parsePrimary();
    if (this.peek().text === '[') {
      this.assertNodeSet(from, 'a predicate');
      from = { kind: 'filter', type: 'nodes', from, predicates: this.parsePredicates() };
    }
    const steps = this.parseSteps([]);
    return steps.length > 0 ? createPath(this.assertNodeSet(from, '"/"'), steps) : from;
  }

  private isAtStepStart(): boolean {
    const { kind, text } = this.peek();
    if (kind === 'name') return this.peek(1).text !== '(' || NODE_TYPES.includes(text);
    return ['.', '..', '@', '*'].includes(text);
  }

  private parseSteps(steps: LocationStep[]): LocationStep[] {
    for (;;) {
      if (this.accept('//')) steps.push(createNodeStep('descendant-or-self'));
      else if (!this.accept('/')) return steps;
      steps.push(this.parseStep());
    }
  }

  private parseStep(): LocationStep {
    if (this.accept('.')) return createNodeStep('self');
    if (this.accept('..')) return createNodeStep('parent');
    return { axis: this.parseAxis(), test: this.parseNodeTest(), predicates: this.parsePredicates() };
  }

  private parseAxis(): LocationStep['axis'] {
    if (this.accept('@')) return 'attribute';
    if (this.peek(1).text !== '::') return 'child';
    const { text } = this.peek();
    if (!isAxisName(text)) this.fail(`unknown axis "${text}"`);
    this.tokenIndex += 2;
    return text;
  }

  private parseNodeTest(): string {
    if (this.accept('*')) return '*';
    if (this.peek().kind !== 'name') this.fail('expected a name');
    const { text } = this.consume();
    if (!NODE_TYPES.includes(text) || !this.accept('(')) return text.toLowerCase();
    if (text === 'processing-instruction' && this.peek().kind === 'string') this.consume();
    this.expect(')');
    return `${text}()`;
  }

  private parsePredicates(): XPathExpression[] {
    const predicates: XPathExpression[] = [];
    while (this.accept('[')) {
      predicates.push(this.parseExpression());
      this.expect(']');
    }
    return predicates;
  }

  private parsePrimary(): XPathExpression {
    const token = this.consume();
    if (token.kind === 'string') return { kind: 'literal', type: 'string', value: token.text.slice(1, -1) };
    if (token.kind === 'number') return { kind: 'literal', type: 'number', value: Number(token.text) };
    if (token.kind === 'name') return this.parseCall(token);
    if (token.text !== '(') this.fail('expected an expression', token);
    const inner = this.parseExpression();
    this.expect(')');
    return inner;
  }

  private parseCall(token: XPathToken): XPathExpression {
    const name = token.text;
    if (!Object.hasOwn(XPATH_FUNCTIONS, name)) this.fail(`unknown function ${name}()`, token);
    const { type, arity, takesNodes } = XPATH_FUNCTIONS[name];
    const operands: XPathExpression[] = [];
    this.expect('(');
    if (!this.accept(')')) {
      do operands.push(this.parseExpression());
      while (this.accept(','));
      this.expect(')');
    }
    const [minArity, maxArity] = arity;
    if (operands.length < minArity) this.fail(`too few arguments to ${name}()`, token);
    if (operands.length > maxArity) this.fail(`too many arguments to ${name}()`, token);
    // When the single optional argument is omitted, it defaults to the context node.
    if (operands.length === 0 && maxArity === 1) operands.push(createPath('context', []));
    if (takesNodes) this.assertNodeSet(operands[0], `${name}()`);
    return { kind: 'call', type, name, operands };
  }

  private assertNodeSet(expression: XPathExpression, consumer: string): XPathExpression {
    if (expression.type !== 'nodes') this.fail(`${consumer} requires a node-set, not a ${expression.type},`);
    return expression;
  }

  /** Increments `depth` and returns its previous value, for the caller to restore. */
  private incrementDepth(): number {
    if (this.depth === MAX_NESTING_DEPTH) this.fail(`more than ${MAX_NESTING_DEPTH} levels of nesting`);
    return this.depth++;
  }

  private peek(lookahead = 0): XPathToken {
    return this.tokens[Math.min(this.tokenIndex + lookahead, this.tokens.length - 1)];
  }

  private consume(): XPathToken {
    const token = this.peek();
    this.tokenIndex++;
    return token;
  }

  private accept(text: string): boolean {
    const found = this.peek().text === text;
    if (found) this.tokenIndex++;
    return found;
  }

  private expect(text: string): void {
    if (!this.accept(text)) this.fail(`expected "${text}"`);
  }

  private fail(reason: string, token = this.peek()): never {
    throw createXPathError(this.source, token.offset, reason);
  }
}
