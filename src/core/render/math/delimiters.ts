import type { Element } from '../../html/tree.js';
import { findElement } from '../../html/walk.js';

export interface Formula {
  tex: string;
  /** Whether the formula is display math, on its own line. */
  display: boolean;
}

/** Each distinct unclosed delimiter costs a search to the end of the text. */
const MAX_UNCLOSED = 8;

const OPENING = /\\\(|\\\[|\$\$?|\\begin\{([a-z]{1,20}\*?)\}|\\[\\$]/g;
const CLOSINGS: Readonly<Record<string, string>> = { '\\(': '\\)', '\\[': '\\]', $$: '$$', $: '$' };

/** Splits `text` at the TeX that MathJax or KaTeX would typeset. Returns `undefined` if there is none. */
export function splitAtMath(text: string): (string | Formula)[] | undefined {
  const parts: (string | Formula)[] = [];
  const unclosed = new Set<string>();
  let offset = 0;
  OPENING.lastIndex = 0;
  for (let match = OPENING.exec(text); match && unclosed.size <= MAX_UNCLOSED; match = OPENING.exec(text)) {
    const [opening, environment] = match;
    const closing = environment ? `\\end{${environment}}` : CLOSINGS[opening];
    if (!closing || unclosed.has(closing)) continue;
    const start = match.index + opening.length;
    const end = text.indexOf(closing, start);
    if (end < 0) unclosed.add(closing);
    if (end <= start || (opening === '$' && !isValidDollarMath(text, start, end))) continue;
    const tex = environment ? text.slice(match.index, end + closing.length) : text.slice(start, end);
    parts.push(text.slice(offset, match.index), { tex, display: opening !== '$' && opening !== '\\(' });
    offset = OPENING.lastIndex = end + closing.length;
  }
  return offset > 0 ? [...parts, text.slice(offset)] : undefined;
}

/** Returns the formula in `text`, if that is one formula in delimiters. */
export function stripDelimiters(text: string): Formula | undefined {
  const [, opening, tex] = /^\s*(\$\$?|\\[([])(.+?)(?:\$\$?|\\[)\]])\s*$/s.exec(text) ?? [];
  return tex ? { tex, display: opening === '$$' || opening === '\\[' } : undefined;
}

/**
 * Pandoc's rule, which excludes "$5 or $10": no space directly inside the delimiters, and no digit after
 * them.
 */
function isValidDollarMath(text: string, start: number, end: number): boolean {
  return !/\s/.test(text[start] + text[end - 1]) && !/\d/.test(text.charAt(end + 1));
}

/** Detects whether a page loads MathJax or KaTeX. On other pages, TeX delimiters are literal characters. */
export class TypesetterDetector {
  private readonly root: Element;
  private cachedResult: boolean | undefined = undefined;

  constructor(root: Element) {
    this.root = root;
  }

  get isLoaded(): boolean {
    this.cachedResult ??= findElement(this.root, loadsTypesetter) !== undefined;
    return this.cachedResult;
  }
}

/** A typesetter's configuration script is short. A longer script is a bundle that may only mention one. */
const MAX_LOADER_LENGTH = 4000;

function loadsTypesetter(element: Element): boolean {
  if (element.tag !== 'script') return false;
  const code = element.firstChild?.type === 'text' ? element.firstChild.text : '';
  const source = element.attribute('src') ?? (code.length <= MAX_LOADER_LENGTH ? code : '');
  return /mathjax|katex|renderMathInElement/i.test(source);
}
