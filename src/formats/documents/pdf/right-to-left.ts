import { ALPHANUMERIC, findWeightedMode, getTextLength, joinIntoSegments, splitBetween } from './lines.js';
import type { PdfPage, PdfSpan } from './page.js';

/** Letters only: Arabic digits run from left to right. */
export const RIGHT_TO_LEFT = /[\u0590-\u065f\u066d-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

let presentationLigatures: Set<string> | undefined;

/**
 * Restores the order of the characters of one right-to-left glyph. PDFium reverses them if the font maps the
 * glyph to several characters, but not if it maps it to a presentation form, which PDFium decomposes.
 */
export function orderLigature(characters: string): string {
  presentationLigatures ??= new Set(
    Array.from({ length: 0xfefd - 0xfb1d }, (_, index) =>
      String.fromCharCode(0xfb1d + index).normalize('NFKC'),
    ),
  );
  const reversed = [...characters].reverse().join('');
  return presentationLigatures.has(characters) && !presentationLigatures.has(reversed)
    ? characters
    : reversed;
}

const isRtl = ({ text }: PdfSpan) => RIGHT_TO_LEFT.test(text);

/** Mirrors a right-to-left page, so that the same layout analysis applies. */
export function mirrorIfRtl(page: PdfPage): PdfPage {
  const [spans = [], ...otherDirections] = page.directions;
  if (!spans.some(isRtl) || !findWeightedMode(spans, isRtl, getTextLength)) return page;
  const { horizontal, vertical } = page.rulings;
  return {
    directions: [mirrorSpans(spans), ...otherDirections],
    rulings: {
      horizontal: horizontal.map(({ position, start, end }) => ({ position, start: -end, end: -start })),
      vertical: vertical.map((ruling) => ({ ...ruling, position: -ruling.position })).reverse(),
    },
  };
}

/** Left-to-right phrases are joined first. Punctuation at their left belongs to the sentence, and follows them. */
function mirrorSpans(spans: readonly PdfSpan[]): PdfSpan[] {
  const isLtr = (span: PdfSpan) => !isRtl(span) && ALPHANUMERIC.test(span.text);
  return splitBetween(spans, (last, span) => !isLtr(last) || !isLtr(span))
    .flatMap((phrase) => joinIntoSegments(phrase))
    .map((span) => ({
      ...span,
      text: isLtr(span) ? span.text.replace(/^([.,:!] ?)(.+)/, '$2$1').trim() : span.text,
      left: -span.right,
      right: -span.left,
      followsSpace: false,
    }));
}
