import type { FilledBox, PageGraphics } from './graphics.js';
import { splitBetween } from './lines.js';
import type { Box, Ruling, Rulings } from './page.js';
import { getWidth } from './page.js';

/** Lines that are closer than this touch, or are the same line. */
export const RULING_TOLERANCE_POINTS = 3;
/** A thicker rectangle is a background. */
const MAX_THICKNESS_POINTS = 3.5;
const MIN_LENGTH_POINTS = 6;
/** Bounds quadratic work. A page with more is a drawing or a heat map. */
const MAX_BACKGROUNDS = 1500;
const MAX_RULINGS = 1000;
const WHITE = 0xffffff;

const getHeight = ({ top, bottom }: Box) => bottom - top;
const isThin = (box: Box) => Math.min(getWidth(box), getHeight(box)) <= MAX_THICKNESS_POINTS;

/**
 * Returns the lines that a reader sees, sorted by position: strokes, thin rectangles and the edges of
 * backgrounds. They are rotated like text that runs at `quarterTurns`.
 */
export function findRulings({ strokes, fills }: PageGraphics, pageBox: Box, quarterTurns: number): Rulings {
  const horizontal: Ruling[] = [];
  const vertical: Ruling[] = [];
  for (const line of [...strokes, ...fills.filter(isThin)]) {
    const { left, top, right, bottom } = rotateBox(line, quarterTurns);
    if (right - left >= bottom - top)
      horizontal.push({ position: (top + bottom) / 2, start: left, end: right });
    else vertical.push({ position: (left + right) / 2, start: top, end: bottom });
  }
  const backgrounds = fills
    .filter((fill) => !isThin(fill) && fill.color !== WHITE && getWidth(fill) < 0.98 * getWidth(pageBox))
    .map((fill) => ({ ...rotateBox(fill, quarterTurns), color: fill.color }));
  for (const { left, top, right, bottom } of backgrounds.length > MAX_BACKGROUNDS
    ? []
    : mergeBackgrounds(backgrounds)) {
    for (const position of [top, bottom]) horizontal.push({ position, start: left, end: right });
    for (const position of [left, right]) vertical.push({ position, start: top, end: bottom });
  }
  const rulings = { horizontal: mergeCollinear(horizontal), vertical: mergeCollinear(vertical) };
  return rulings.horizontal.length + rulings.vertical.length > MAX_RULINGS
    ? { horizontal: [], vertical: [] }
    : rulings;
}

export function rotateBox(box: Box, quarterTurns: number): Box {
  let rotated = box;
  for (let turn = 0; turn < (Math.round(quarterTurns) + 4) % 4; turn++)
    rotated = { left: -rotated.bottom, right: -rotated.top, top: rotated.left, bottom: rotated.right };
  return rotated;
}

/** Word processors shade each line of a cell or paragraph separately. Those edges are invisible. */
function mergeBackgrounds(backgrounds: FilledBox[]): Box[] {
  const isNear = (a: number, b: number) => Math.abs(a - b) < 0.3;
  const contains = (outer: Box, inner: Box) =>
    outer.left < inner.left + 1 &&
    outer.right > inner.right - 1 &&
    outer.top < inner.top + 1 &&
    outer.bottom > inner.bottom - 1;
  const outermost: FilledBox[] = [];
  for (const box of backgrounds.sort((a, b) => getWidth(b) * getHeight(b) - getWidth(a) * getHeight(a)))
    if (!outermost.some((outer) => outer.color === box.color && contains(outer, box))) outermost.push(box);
  const merged: FilledBox[] = [];
  for (const box of outermost.sort((a, b) => a.top - b.top)) {
    const above = merged.findLast(
      ({ color, left, right, bottom }) =>
        color === box.color && isNear(left, box.left) && isNear(right, box.right) && isNear(bottom, box.top),
    );
    if (above) above.bottom = box.bottom;
    else merged.push(box);
  }
  return merged;
}

/** Tables are drawn one cell border at a time, and dashed lines one dash at a time. */
function mergeCollinear(rulings: Ruling[]): Ruling[] {
  rulings.sort((a, b) => a.position - b.position);
  return splitBetween(rulings, (last, ruling) => ruling.position - last.position > 1).flatMap((collinear) => {
    const merged: Ruling[] = [];
    for (const ruling of collinear.sort((a, b) => a.start - b.start)) {
      const last = merged.at(-1);
      if (last && ruling.start - last.end <= RULING_TOLERANCE_POINTS)
        last.end = Math.max(last.end, ruling.end);
      else merged.push(ruling);
    }
    return merged.filter(({ start, end }) => end - start >= MIN_LENGTH_POINTS);
  });
}
