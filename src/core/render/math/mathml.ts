import type { Element } from '../../html/tree.js';
import { getTextContent, normalizeWhitespace } from '../../html/walk.js';
import { getChildElements, readShortText } from '../traversal.js';
import { ACCENTS, SYMBOLS, TEX_FUNCTIONS, UNDER_ACCENTS, VARIANTS } from './symbols.js';

/** Elements nested deeper than this are converted to their symbols only. */
const MAX_DEPTH = 40;

/** Converts Presentation MathML to TeX. An unknown element is replaced by its content, so nothing is lost. */
export function mathmlToTex(element: Element, depth = 0): string {
  const children = getChildElements(element);
  const name = element.tag.slice(element.tag.indexOf(':') + 1);
  if (name.startsWith('annotation') || name === 'mphantom') return '';
  if (children.length === 0 || depth > MAX_DEPTH) return convertToken(element, name);

  const parts = children.map((child) => mathmlToTex(child, depth + 1));
  const [first, second = '', third = ''] = parts;
  switch (name) {
    case 'mfrac':
      return /^0[a-z]*$/.test(element.attribute('linethickness') ?? '')
        ? `{${first} \\atop ${second}}`
        : `\\frac{${first}}{${second}}`;
    case 'msqrt':
      return `\\sqrt{${joinTex(parts)}}`;
    case 'mroot':
      return `\\sqrt[${second}]{${first}}`;
    case 'msup':
      return `${formatBase(first)}^${formatScript(second)}`;
    case 'msub':
      return `${formatBase(first)}_${formatScript(second)}`;
    case 'msubsup':
    case 'munderover':
      return `${formatBase(first)}_${formatScript(second)}^${formatScript(third)}`;
    case 'mover':
      return formatStack(first, second, findAccent(children[1], ACCENTS), '^', '\\overset');
    case 'munder':
      return formatStack(first, second, findAccent(children[1], UNDER_ACCENTS), '_', '\\underset');
    case 'mmultiscripts':
      return formatMultiscripts(
        parts,
        children.findIndex(({ tag }) => tag === 'mprescripts'),
      );
    case 'mfenced':
      return joinTex([
        convertSymbols(element.attribute('open') ?? '('),
        parts.join(', '),
        convertSymbols(element.attribute('close') ?? ')'),
      ]);
    case 'mtable':
      return `\\begin{matrix} ${parts.join(' \\\\ ')} \\end{matrix}`;
    case 'mtr':
      return parts.join(' & ');
    case 'mlabeledtr':
      return parts.slice(1).join(' & ');
    case 'semantics':
    case 'maction':
      return first;
    default:
      return joinTex(parts);
  }
}

function convertToken(element: Element, name: string): string {
  if (name === 'mspace') return '\\,';
  const text = normalizeWhitespace(getTextContent(element));
  if (!text) return '';
  if (name === 'mtext' || name === 'ms')
    return `\\text{${getTextContent(element)
      .replace(/\s+/g, ' ')
      .replace(/[{}%#&_$]/g, '\\$&')}}`;
  if (TEX_FUNCTIONS.has(text)) return `\\${text}`;
  const variant =
    VARIANTS.get(element.attribute('mathvariant') ?? '') ?? (/^[a-z]{2,}$/i.test(text) && '\\mathrm');
  return variant ? `${variant}{${convertSymbols(text)}}` : convertSymbols(text);
}

function convertSymbols(text: string): string {
  const normalized = text.replace(/[\u2061-\u2064]/g, '').replaceAll('−', '-');
  return joinTex(Array.from(normalized, (character) => SYMBOLS.get(character) ?? character));
}

/** Joins `parts`, with a space where a command name would otherwise merge with the next letter or digit. */
function joinTex(parts: readonly string[]): string {
  let tex = '';
  let last = '';
  for (const part of parts) {
    if (!part) continue;
    tex += /\\[a-z]+$/i.test(last.slice(-20)) && /^[\p{L}\d]/u.test(part) ? ` ${part}` : part;
    last = part;
  }
  return tex;
}

function formatBase(tex: string): string {
  return /^(?:.|\d+|\\[a-z]+(?:\{\w+\})?)$/iu.test(tex) ? tex : `{${tex}}`;
}

function formatScript(tex: string): string {
  return /^[a-z\d]$/i.test(tex) ? tex : `{${tex}}`;
}

function findAccent(mark: Element | undefined, accents: ReadonlyMap<string, string>): string | undefined {
  return mark && accents.get(readShortText(mark, 1) ?? '');
}

/** Formats `mark` over or under `base`: as an accent, as the limit of an operator, or with `command`. */
function formatStack(
  base: string,
  mark: string,
  accent: string | undefined,
  scriptOperator: string,
  command: string,
): string {
  if (accent) return `${accent}{${base}}`;
  return /^\\[a-z]+$/.test(base) && !base.includes('arrow') && base !== '\\to'
    ? `${base}${scriptOperator}${formatScript(mark)}`
    : `${command}{${mark}}{${base}}`;
}

/** Subscript and superscript pairs follow the base. Those after `<mprescripts>` precede it. */
function formatMultiscripts(parts: readonly string[], prescriptsIndex: number): string {
  const formatPairs = (scripts: readonly string[]) =>
    scripts.map((tex, index) => tex && `${index % 2 ? '^' : '_'}{${tex}}`).join('');
  if (prescriptsIndex < 0) return formatBase(parts[0]) + formatPairs(parts.slice(1));
  return `{}${formatPairs(parts.slice(prescriptsIndex + 1))}${formatBase(parts[0])}${formatPairs(parts.slice(1, prescriptsIndex))}`;
}
