/** A horizontal range. */
export interface Interval {
  left: number;
  right: number;
}

/** A rectangle. y increases downwards. */
export interface Box extends Interval {
  top: number;
  bottom: number;
}

/**
 * A run of text in one style. Coordinates are rotated so that x increases along the text and y from line to
 * line.
 */
export interface PdfSpan extends Interval {
  text: string;
  /** The y coordinate of the baseline. */
  y: number;
  size: number;
  font: string;
  /** RGB, with one byte for each channel. */
  color: number;
  isBold: boolean;
  isItalic: boolean;
  isMonospaced: boolean;
  /** Whether a space character separates it from the previous span. */
  followsSpace: boolean;
  /** Its index in the content stream, which most applications write in reading order. */
  order: number;
  tag: StructureTag | undefined;
  /** The table that this span is a placeholder for. */
  table?: PdfTable;
}

/** What the structure tree of a tagged PDF declares about a span. Each heading and cell has one object. */
export type StructureTag = { headingLevel: number } | TaggedCell;

export interface TaggedCell {
  /** The rows of its table. */
  table: TaggedCell[][];
  isHeader: boolean;
  columnSpan: number;
  rowSpan: number;
}

/** A horizontal or vertical line. `position` is its y or x coordinate, and `start` and `end` are the other. */
export interface Ruling {
  position: number;
  start: number;
  end: number;
}

export interface Rulings {
  horizontal: Ruling[];
  vertical: Ruling[];
}

export interface PdfPage {
  /** The spans of each text direction, in descending order of text length. */
  directions: PdfSpan[][];
  /** In the coordinates of the first direction. */
  rulings: Rulings;
}

export interface PdfCell {
  /** Its lines, from top to bottom. */
  spans: PdfSpan[];
  columnSpan: number;
  rowSpan: number;
}

export interface PdfTable {
  rows: PdfCell[][];
  headerRowCount: number;
}

export const overlaps = (a: Interval, b: Interval) => a.left < b.right && b.left < a.right;
export const getWidth = ({ left, right }: Interval) => right - left;
/** Returns the y coordinate halfway up the lower-case letters. */
export const getMiddleY = ({ y, size }: PdfSpan) => y - 0.3 * size;

export const createEmptyBox = (): Box => ({
  left: Number.POSITIVE_INFINITY,
  top: Number.POSITIVE_INFINITY,
  right: Number.NEGATIVE_INFINITY,
  bottom: Number.NEGATIVE_INFINITY,
});

export function extendBox(box: Box, x: number, y: number): void {
  box.left = Math.min(box.left, x);
  box.right = Math.max(box.right, x);
  box.top = Math.min(box.top, y);
  box.bottom = Math.max(box.bottom, y);
}

export function containsSpan({ left, top, right, bottom }: Box, span: PdfSpan): boolean {
  const [x, y] = [(span.left + span.right) / 2, getMiddleY(span)];
  return x > left && x < right && y > top && y < bottom;
}

/** Creates a span for text that has no font, such as the value of a form field. */
export function createPlainSpan({
  text,
  left,
  right,
  y,
  size,
  order,
}: Pick<PdfSpan, 'text' | 'left' | 'right' | 'y' | 'size' | 'order'>): PdfSpan {
  return {
    text,
    left,
    right,
    y,
    size,
    font: '',
    color: 0,
    isBold: false,
    isItalic: false,
    isMonospaced: false,
    followsSpace: true,
    order,
    tag: undefined,
  };
}

/** Whether one of `rulings` lies between the positions `from` and `to`, and covers the coordinate `along`. */
export function hasRulingBetween(
  rulings: readonly Ruling[],
  from: number,
  to: number,
  along: number,
): boolean {
  return rulings.some(
    ({ position, start, end }) => position >= from && position <= to && start <= along && end >= along,
  );
}
