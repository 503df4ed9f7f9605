import type { Element } from '../../html/tree.js';
import { getTextContent, hasClass } from '../../html/walk.js';
import { appendToMultimap } from '../../multimap.js';
import { getAdjacentElement } from '../traversal.js';

const INVISIBLE = /[\s\u200b\u2061-\u2064]/g;

/** KaTeX writes a formula twice: as MathML for screen readers, and then as styled glyphs. */
export function findKatexGlyphs(mathmlWrapper: Element): Element | undefined {
  const next = getAdjacentElement(mathmlWrapper, 'next');
  return next && hasClass(next, 'katex-html') ? next : undefined;
}

/**
 * Recovers the TeX from KaTeX's MathML after a sanitizer has removed its tags. The remaining text is the
 * formula's characters, followed by the source from the annotation.
 */
export function recoverKatexSource(mathmlWrapper: Element, glyphs: Element): string | undefined {
  const text = getTextContent(mathmlWrapper).trim();
  const lastRun = text.split(/\n\s{2,}/);
  if (lastRun.length > 1) return lastRun.at(-1);
  // The glyphs are in another order, as a denominator precedes its numerator.
  const remaining = new Map<string, string[]>();
  for (const glyph of getTextContent(glyphs).replace(INVISIBLE, ''))
    appendToMultimap(remaining, glyph, glyph);
  let offset = 0;
  for (const character of text.replace(INVISIBLE, ' ')) {
    if (character !== ' ' && !remaining.get(character)?.pop()) break;
    offset += character.length;
  }
  const isComplete = [...remaining.values()].every(({ length }) => length === 0);
  return isComplete ? text.slice(offset) || undefined : undefined;
}
