import { findClosest, findElements } from '../../html/walk.js';
import type { QueryNode } from '../nodes.js';
import { getRootNode, getStringValue, getTreeNode } from '../nodes.js';
import { getFirstWord, unwrapWhitespaceCalls } from './analysis.js';
import { getNodeName } from './axes.js';
import { compileCount } from './steps.js';
import type { XPathExpression, XPathValueType } from './syntax.js';
import type { Evaluator, XPathCompiler, XPathValue } from './values.js';
import { normalizeXPathSpace, toXPathNumber, toXPathString } from './values.js';

interface CoreFunction {
  type: XPathValueType;
  /** The minimum and maximum argument counts. */
  arity: [number, number];
  takesNodes?: true;
  compile(operands: XPathExpression[], compiler: XPathCompiler): Evaluator<XPathValue>;
}

function defineNullary(type: XPathValueType, evaluate: Evaluator<XPathValue>): CoreFunction {
  return { type, arity: [0, 0], compile: () => evaluate };
}

/**
 * Defines a function of one argument, converted to `argumentType`. `minArity` is 0 if the argument defaults
 * to the context node.
 */
function defineUnary<ArgumentType extends keyof XPathCompiler>(
  argumentType: ArgumentType,
  type: XPathValueType,
  minArity: number,
  apply: (value: ReturnType<ReturnType<XPathCompiler[ArgumentType]>>, node: QueryNode) => XPathValue,
): CoreFunction {
  return {
    type,
    arity: [minArity, 1],
    takesNodes: argumentType === 'nodes' || undefined,
    compile([operand], compiler) {
      const value = compiler[argumentType](operand) as Evaluator<Parameters<typeof apply>[0]>;
      return (node, scope) => apply(value(node, scope), node);
    },
  };
}

function defineStringBinary(
  type: XPathValueType,
  apply: (text: string, part: string) => XPathValue,
): CoreFunction {
  return {
    type,
    arity: [2, 2],
    compile(operands, compiler) {
      const [text, part] = operands.map(compiler.string);
      return (node, scope) => apply(text(node, scope), part(node, scope));
    },
  };
}

const exactContains = defineStringBinary('boolean', (text, part) => text.includes(part));
const getFirstNodeName = (nodes: QueryNode[]) => (nodes.length > 0 ? getNodeName(nodes[0]) : '');

/** The core function library. String lengths and positions count code points, as the standard requires. */
export const XPATH_FUNCTIONS: Readonly<Record<string, CoreFunction>> = {
  last: defineNullary('number', (_, scope) => scope.size),
  position: defineNullary('number', (_, scope) => scope.position),
  count: {
    type: 'number',
    arity: [1, 1],
    takesNodes: true,
    compile: ([nodes], compiler) => compileCount(nodes, compiler),
  },
  id: defineUnary('value', 'nodes', 1, findElementsById),
  name: defineUnary('nodes', 'string', 0, getFirstNodeName),
  'local-name': defineUnary('nodes', 'string', 0, (nodes) => getFirstNodeName(nodes).replace(/^[^:]*:/, '')),
  'namespace-uri': defineUnary('nodes', 'string', 0, () => ''),

  string: defineUnary('string', 'string', 0, (text) => text),
  concat: {
    type: 'string',
    arity: [2, Number.POSITIVE_INFINITY],
    compile(operands, compiler) {
      const parts = operands.map(compiler.string);
      return (node, scope) => parts.reduce((text, part) => text + part(node, scope), '');
    },
  },
  'starts-with': defineStringBinary('boolean', (text, part) => text.startsWith(part)),
  contains: {
    ...exactContains,
    compile(operands, compiler) {
      const exact = exactContains.compile(operands, compiler);
      const [text, part] = operands;
      const source = unwrapWhitespaceCalls(text);
      if (source === text || source.kind !== 'path' || part.kind !== 'literal') return exact;
      if (source.steps.some((step) => step.predicates.length > 0) || typeof source.from === 'object')
        return exact;
      // Whitespace changes create no new words, so most nodes are rejected before any string is built.
      const word = getFirstWord(part);
      const raw = compiler.string(source);
      return (node, scope) => raw(node, scope).includes(word) && exact(node, scope);
    },
  },
  'substring-before': defineStringBinary('string', (text, part) =>
    text.slice(0, Math.max(text.indexOf(part), 0)),
  ),
  'substring-after': defineStringBinary('string', (text, part) => {
    const index = text.indexOf(part);
    return index < 0 ? '' : text.slice(index + part.length);
  }),
  substring: {
    type: 'string',
    arity: [2, 3],
    compile([first, ...rest], compiler) {
      const text = compiler.string(first);
      const [start, length] = rest.map(compiler.number);
      return (node, scope) => {
        const from = Math.round(start(node, scope));
        const to = length ? from + Math.round(length(node, scope)) : Number.POSITIVE_INFINITY;
        if (!(from < to && to > 1)) return '';
        return [...text(node, scope)].slice(Math.max(from, 1) - 1, to - 1).join('');
      };
    },
  },
  'string-length': defineUnary('string', 'number', 0, (text) => [...text].length),
  'normalize-space': defineUnary('string', 'string', 0, normalizeXPathSpace),
  translate: {
    type: 'string',
    arity: [3, 3],
    compile(operands, compiler) {
      const [text, from, to] = operands.map(compiler.string);
      return (node, scope) => translate(text(node, scope), [...from(node, scope)], [...to(node, scope)]);
    },
  },

  boolean: defineUnary('boolean', 'boolean', 1, (value) => value),
  not: defineUnary('boolean', 'boolean', 1, (value) => !value),
  true: defineNullary('boolean', () => true),
  false: defineNullary('boolean', () => false),
  lang: defineUnary('string', 'boolean', 1, isInLanguage),

  number: defineUnary('number', 'number', 0, (value) => value),
  sum: defineUnary('nodes', 'number', 1, (nodes) =>
    nodes.reduce((sum, node) => sum + toXPathNumber([node]), 0),
  ),
  floor: defineUnary('number', 'number', 1, Math.floor),
  ceiling: defineUnary('number', 'number', 1, Math.ceil),
  round: defineUnary('number', 'number', 1, Math.round),
};

function findElementsById(value: XPathValue, context: QueryNode): QueryNode[] {
  const text = typeof value === 'object' ? value.map(getStringValue).join(' ') : toXPathString(value);
  const ids = new Set<string | undefined>(text.match(/[^ \t\r\n]+/g));
  const root = getRootNode(context);
  // Deleting each matched id ensures that only the first element with that id is returned.
  return root.type === 'element' ? findElements(root, (element) => ids.delete(element.attribute('id'))) : [];
}

function translate(text: string, from: string[], to: string[]): string {
  let translated = '';
  for (const character of text) {
    const index = from.indexOf(character);
    translated += index < 0 ? character : (to[index] ?? '');
  }
  return translated;
}

function isInLanguage(language: string, node: QueryNode): boolean {
  const declaringElement = findClosest(
    getTreeNode(node),
    (element) => element.hasAttribute('xml:lang') || element.hasAttribute('lang'),
  );
  const declared = declaringElement?.attribute('xml:lang') ?? declaringElement?.attribute('lang');
  return declared !== undefined && `${declared}-`.toLowerCase().startsWith(`${language.toLowerCase()}-`);
}
