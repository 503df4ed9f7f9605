import { computeNameMask } from '../../html/attributes.js';
import { parseFragment } from '../../html/parse.js';
import { Trait } from '../../html/tags.js';
import type { Element } from '../../html/tree.js';
import { findElement, getTextContent, hasClass } from '../../html/walk.js';
import { normalizeText } from '../normalize.js';
import type { ContentReader } from '../reader.js';
import {
  findNearStart,
  getAdjacentElement,
  getChildElements,
  getLeadingElement,
  readShortText,
} from '../traversal.js';
import type { Formula } from './delimiters.js';
import { splitAtMath, stripDelimiters } from './delimiters.js';
import { rebuildMathml } from './glyphs.js';
import { findKatexGlyphs, recoverKatexSource } from './katex.js';
import { mathmlToTex } from './mathml.js';

const MAX_SOURCE_LENGTH = 5000;
const TEX_ATTRIBUTES = [
  'data-tex',
  'data-latex',
  'data-math',
  'data-formula',
  'data-equation',
  'data-expr',
  'data-katex',
];
const TEX_ATTRIBUTE_MASK = computeNameMask(...TEX_ATTRIBUTES);

/** Whether `element` is a formula whose source is in an attribute. */
export function hasTexAttribute(element: Element): boolean {
  if (!element.mayHaveAttributes(TEX_ATTRIBUTE_MASK) || !readTexAttribute(element)) return false;
  // Calculators and spreadsheets use these names too, so the element must be typeset, or empty until it is.
  const isTypeset = ({ tag, className }: Element) =>
    /^(?:math|mjx-container|svg)$/.test(tag) || /katex|mathjax/i.test(className);
  const first = getLeadingElement(element);
  const hasTexSyntax = /[\\^_]/.test(readTexAttribute(element) ?? '');
  return first
    ? isTypeset(first)
    : hasTexSyntax && !element.firstChild && (element.tag === 'span' || element.tag === 'div');
}

function readTexAttribute(element: Element): string | undefined {
  const name = TEX_ATTRIBUTES.find((candidate) => element.rawAttribute(candidate));
  const tex = name && element.attribute(name);
  // Some attributes are only flags.
  return tex && !/^(?:true|false|inline|display|block)$/.test(tex) ? tex : undefined;
}

/** Reads a formula once, from the best representation in its markup. Returns false if there is none. */
export function readMath(element: Element, reader: ContentReader): boolean {
  const className = element.className;
  if (className.includes('katex-mathml')) return readKatexPair(element, reader);
  const script = /MathJax|MJX/.test(className) ? consumeSourceScript(element, reader) : undefined;
  const formula = readFormula(script ?? element, className);
  if (formula) {
    // Only these always have visible text, through which the caller's filter may have excluded them.
    const hasVisibleText = element.tag === 'math' || className.startsWith('katex');
    if (!hasVisibleText || !element.firstChild || reader.hasIncludedText(element)) addMath(formula, reader);
    return true;
  }
  return element.tag !== 'script' && readDelimitedMath(element, reader);
}

/** Reads one of KaTeX's two copies of a formula, where its wrapper or its MathML tags have been removed. */
function readKatexPair(mathmlWrapper: Element, reader: ContentReader): boolean {
  const glyphs = findKatexGlyphs(mathmlWrapper);
  if (!glyphs) return false;
  const formula = readKatexFormula(mathmlWrapper, glyphs);
  if (!formula) return true;
  reader.markConsumed(glyphs);
  if (reader.hasIncludedText(glyphs) || reader.hasIncludedText(mathmlWrapper)) addMath(formula, reader);
  return true;
}

function readKatexFormula(mathmlWrapper: Element, glyphs: Element): Formula | undefined {
  const math = findMathml(mathmlWrapper);
  if (math) return readMathmlFormula(math);
  const tex = recoverKatexSource(mathmlWrapper, glyphs);
  const wrapper = mathmlWrapper.parent?.parent;
  return tex ? { tex, display: !!wrapper && hasClass(wrapper, 'katex-display') } : undefined;
}

export function addMath({ tex: source, display }: Formula, { flow, heading }: ContentReader): void {
  const lines = source
    .replace(/^\s*\{\\(?:display|text)style\b([\s\S]*)\}\s*$/, '$1')
    .split('\n')
    .map((line) => normalizeText(line.replace(/(^|[^\\])%.*/, '$1')).trim())
    .filter(Boolean);
  // A backslash at the end would escape the closing delimiter.
  const tex = lines
    .join(display && !heading ? '\n' : ' ')
    .replace(/(?<!\\)\\$/, '')
    .trim();
  if (!tex) return;
  if (display && !heading) flow.addBlock({ type: 'mathBlock', tex });
  else flow.addInline({ type: 'math', tex });
}

/** MathJax 2 puts a preview and the typeset formula before the script that contains the source. */
function consumeSourceScript(element: Element, reader: ContentReader): Element | undefined {
  const next = getAdjacentElement(element, 'next');
  const between = next && /MathJax|MJX/.test(next.className) ? next : undefined;
  const script = between ? getAdjacentElement(between, 'next') : next;
  if (script?.tag !== 'script' || !script.attribute('type')?.startsWith('math/')) return undefined;
  if (between) reader.markConsumed(between);
  reader.markConsumed(script);
  return script;
}

function readFormula(element: Element, className: string): Formula | undefined {
  if (element.tag === 'script') return readScriptFormula(element);
  if (element.tag === 'math') return readMathmlFormula(element);
  const isTypeset =
    element.tag === 'mjx-container' ||
    /(?:^|\s)(?:katex|katex-display|mwe-math-element|MathJax\w*)(?:\s|$)/.test(className);
  const display =
    /display|block/i.test(className) || /^(?:true|block)$/.test(element.attribute('display') ?? '');
  const tex = readTexAttribute(element) ?? (isTypeset ? readQuillSource(element) : undefined);
  if (tex) {
    const isBlock =
      (element.traits & Trait.Block) !== 0 ||
      /katex-display/.test(getLeadingElement(element)?.className ?? '');
    return stripDelimiters(tex) ?? { tex, display: display || isBlock };
  }
  if (!isTypeset) return undefined;
  const mathml = element.attribute('data-mathml');
  const math = mathml ? parseMathml(mathml) : (findMathml(element) ?? rebuildMathml(element));
  const formula = math && readMathmlFormula(math);
  return formula && { tex: formula.tex, display: display || formula.display };
}

/** The Quill editor stores the source on the formula's wrapper, in an attribute whose name is too common to list. */
function readQuillSource({ parent }: Element): string | undefined {
  const wrapper = [parent, parent?.parent].find((ancestor) => ancestor && hasClass(ancestor, 'ql-formula'));
  return wrapper?.attribute('data-value');
}

/** KaTeX and MediaWiki put the MathML first, and MathJax last. */
function findMathml(wrapper: Element): Element | undefined {
  const isMath = ({ tag }: Element) => tag === 'math';
  const last = getChildElements(wrapper).at(-1);
  return findNearStart(wrapper, isMath) ?? (last && findNearStart(last, isMath));
}

function parseMathml(markup: string): Element | undefined {
  return parseFragment(markup).find((node) => node.type === 'element');
}

function readScriptFormula(script: Element): Formula | undefined {
  const type = script.attribute('type') ?? '';
  if (!type.startsWith('math/')) return undefined;
  const source = getTextContent(script).replace(/%? ?<!\[CDATA\[|%? ?\]\]>/g, '');
  if (!type.startsWith('math/mml')) return { tex: source, display: type.includes('display') };
  const math = parseMathml(source);
  return math && readMathmlFormula(math);
}

function readMathmlFormula(math: Element): Formula {
  const annotation = findElement(
    math,
    (descendant) =>
      descendant.tag === 'annotation' &&
      /tex/i.test(descendant.attribute('encoding')?.replace('text/', '') ?? ''),
  );
  // Publishers also use `alttext` for a textual description, or for "No alternative text".
  const alt = math.attribute('alttext') ?? math.attribute('data-latex');
  const tex = annotation ? getTextContent(annotation) : alt && /[\\^_]/.test(alt) ? alt : mathmlToTex(math);
  return { tex, display: math.attribute('display') === 'block' };
}

/** Pandoc, Sphinx and MkDocs wrap the TeX source, including its delimiters, for a script to typeset. */
function readDelimitedMath(element: Element, reader: ContentReader): boolean {
  if (findNearStart(element, ({ tag, traits }) => tag === 'code' || (traits & Trait.Block) !== 0))
    return false;
  const parts = splitAtMath(readShortText(element, MAX_SOURCE_LENGTH) ?? '');
  if (!parts) return false;
  if (!reader.hasIncludedText(element)) return true;
  for (const part of parts) {
    if (typeof part !== 'string') addMath(part, reader);
    else reader.flow.addText(part.replace(/[#¶]\s*$/, ''));
  }
  return true;
}
