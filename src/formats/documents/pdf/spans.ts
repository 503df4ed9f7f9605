import type { PdfFont } from './fonts.js';
import { isMonospacedGlyph, readFont } from './fonts.js';
import { ALPHANUMERIC } from './lines.js';
import type { Box, PdfSpan, StructureTag } from './page.js';
import type { Pdfium } from './pdfium.js';
import { orderLigature, RIGHT_TO_LEFT } from './right-to-left.js';

/** The spans that run in one direction. */
export interface TextDirection {
  /** Counter-clockwise. */
  quarterTurns: number;
  spans: PdfSpan[];
  textLength: number;
}

/** What the glyphs of one text object share. */
interface TextStyle {
  font: PdfFont;
  size: number;
  color: number;
  isBold: boolean;
  isItalic: boolean;
  y: number;
  cos: number;
  sin: number;
  direction: TextDirection;
  tag: StructureTag | undefined;
}

/**
 * Smaller angles are snapped to an axis. Scans are slightly skewed, whereas watermarks and chart labels are
 * rotated far more.
 */
const MAX_SKEW_QUARTER_TURNS = 0.15;
/** The angular resolution at which text directions are distinguished. */
const DIRECTIONS_PER_QUARTER_TURN = 6;
/** A wider gap ends a span, because it may separate table cells. */
const MAX_GLYPH_GAP_EM = 0.5;
/** An accent, or a kerned letter, overlaps the previous glyph by less than this. */
const MAX_GLYPH_OVERLAP_EM = 1;
const MIN_SPACE_WIDTH_EM = 0.21;
const MIN_SHEAR_RATIO = 0.15;
const TYPE_3_SAMPLE_LENGTH = 200;
/** PDFium's code for a hyphen at the end of a line. */
const LINE_END_HYPHEN = 2;
/** Filled and stroked, which simulates bold. */
const OUTLINED_RENDER_MODE = 2;
const FIRST_RTL_CODE_POINT = 0x590;
const COMBINING_MARK = /\p{Mn}/u;

const isSpace = (codePoint: number) =>
  codePoint === 0x20 || codePoint === 0xa0 || (codePoint >= 0x2000 && codePoint <= 0x200a) || codePoint === 9;
const isUnmapped = (codePoint: number) =>
  codePoint < 0x20 || (codePoint >= 0xfffd && codePoint <= 0xffff) || codePoint > 0x10ffff;

/** Joins the glyphs of a page into spans. */
export class SpanReader {
  private readonly pdfium: Pdfium;
  private readonly textPage: number;
  private readonly characterCount: number;
  private readonly tags: ReadonlyMap<number, StructureTag>;
  private readonly fonts = new Map<number, PdfFont>();
  private readonly directions = new Map<number, TextDirection>();
  private readonly spanFonts: [PdfSpan, PdfFont][] = [];

  /** `tags` is keyed by marked-content identifier. */
  constructor(pdfium: Pdfium, textPage: number, tags: ReadonlyMap<number, StructureTag>) {
    this.pdfium = pdfium;
    this.textPage = textPage;
    this.characterCount = pdfium.api.FPDFText_CountChars(textPage);
    this.tags = tags;
  }

  /** Returns the text inside `pageBox` by direction, in descending order of length. */
  readDirections(pageBox: Box): TextDirection[] {
    const { pdfium, textPage, characterCount } = this;
    const { FPDFText_GetUnicode, FPDFText_GetTextObject, FPDFText_GetLooseCharBox } = pdfium.api;
    let object = 0;
    let style: TextStyle | undefined;
    let span: PdfSpan | undefined;
    let isRtlSpan = false;
    let followsSpace = false;
    let pendingMarks = '';
    let glyph = '';
    let glyphLeft = Number.NaN;
    for (let index = 0; index < characterCount; index++) {
      let codePoint = FPDFText_GetUnicode(textPage, index) >>> 0;
      if (codePoint === LINE_END_HYPHEN && pdfium.api.FPDFText_IsHyphen(textPage, index)) codePoint = 0x2d;
      if (isSpace(codePoint)) followsSpace = true;
      if (isSpace(codePoint) || isUnmapped(codePoint)) continue;
      if (span && isRtlSpan && COMBINING_MARK.test(String.fromCodePoint(codePoint))) {
        // PDFium may put a vowel mark before the letter that it stands on, and generate a space before it.
        FPDFText_GetLooseCharBox(textPage, index, pdfium.scratch);
        if (pdfium.getFloat(0) + pdfium.getFloat(2) < 2 * span.left)
          pendingMarks += String.fromCodePoint(codePoint);
        else span.text += String.fromCodePoint(codePoint);
        followsSpace &&= FPDFText_GetTextObject(textPage, index - 1) !== 0;
        glyphLeft = Number.NaN;
        continue;
      }
      const glyphObject = FPDFText_GetTextObject(textPage, index);
      const isNewObject = glyphObject !== object;
      if (isNewObject || !style) {
        const lastStyle = style;
        object = glyphObject;
        style = this.readStyle(object, index);
        if (!lastStyle || !isSameStyle(lastStyle, style)) span = undefined;
      }
      const { size, cos, sin, font } = style;
      FPDFText_GetLooseCharBox(textPage, index, pdfium.scratch);
      const halfWidth = (pdfium.getFloat(2) - pdfium.getFloat(0)) / 2;
      const halfHeight = (pdfium.getFloat(1) - pdfium.getFloat(3)) / 2;
      const x = pdfium.getFloat(0) + halfWidth;
      const y = pdfium.getFloat(3) + halfHeight;
      // A line that overflows the page is kept whole.
      const isOnPage = x >= pageBox.left && x <= pageBox.right && -y >= pageBox.top && -y <= pageBox.bottom;
      if (!(size > 0) || !(isOnPage || span)) continue;
      const halfAdvance = Math.abs(cos * halfWidth) + Math.abs(sin * halfHeight);
      const left = x * cos + y * sin - halfAdvance;
      const right = left + 2 * halfAdvance;
      // The letters of a ligature share its box.
      if (
        !style.isItalic &&
        sin === 0 &&
        left !== glyphLeft &&
        isMonospacedGlyph(codePoint, (right - left) / size)
      )
        font.isMonospaced = true;

      const character = String.fromCodePoint(codePoint);
      const isRtl = codePoint >= FIRST_RTL_CODE_POINT && RIGHT_TO_LEFT.test(character);
      if (span && isRtl && isRtlSpan && left === glyphLeft && !followsSpace) {
        span.text = span.text.slice(0, -glyph.length) + orderLigature(glyph + character);
        glyph += character;
        continue;
      }
      const gapEm = span ? (isRtlSpan ? span.left - right : left - span.right) / size : 0;
      const isSameDirection = isRtl === isRtlSpan || (isRtlSpan && !ALPHANUMERIC.test(character));
      if (span && isSameDirection && gapEm < MAX_GLYPH_GAP_EM && gapEm > -MAX_GLYPH_OVERLAP_EM) {
        // PDFium omits the space between some text objects, so wide gaps between objects are kept too.
        const hasSpace = followsSpace || (isNewObject && gapEm > MIN_SPACE_WIDTH_EM);
        span.text += hasSpace ? ` ${character}` : character;
        span.left = Math.min(span.left, left);
        span.right = Math.max(span.right, right);
      } else if (!isOnPage) {
        span = undefined;
        continue;
      } else {
        span = this.addSpan(style, character, left, right, followsSpace);
        isRtlSpan = isRtl;
      }
      span.text += pendingMarks;
      style.direction.textLength++;
      followsSpace = false;
      glyph = character;
      glyphLeft = pendingMarks ? Number.NaN : left;
      pendingMarks = '';
    }
    for (const [span, font] of this.spanFonts) {
      span.text = removeLetterSpacing(span.text);
      span.isMonospaced = font.isMonospaced;
    }
    return [...this.directions.values()]
      .filter(({ spans }) => spans.length > 0)
      .sort((a, b) => b.textLength - a.textLength);
  }

  private addSpan(
    style: TextStyle,
    text: string,
    left: number,
    right: number,
    followsSpace: boolean,
  ): PdfSpan {
    const { y, size, font, color, isBold, isItalic, tag } = style;
    const order = this.spanFonts.length;
    const span = {
      text,
      left,
      right,
      y,
      size,
      font: font.name,
      color,
      isBold,
      isItalic,
      isMonospaced: false,
      followsSpace,
      order,
      tag,
    };
    style.direction.spans.push(span);
    this.spanFonts.push([span, font]);
    return span;
  }

  /** Reads the style of the text object `object`, which contains the character at `index`. */
  private readStyle(object: number, index: number): TextStyle {
    const { pdfium, textPage } = this;
    const { api, scratch } = pdfium;
    const fontHandle = api.FPDFTextObj_GetFont(object);
    const font = this.fonts.getOrInsertComputed(fontHandle, () => readFont(pdfium, fontHandle));
    const fontSize = api.FPDFText_GetFontSize(textPage, index);
    api.FPDFText_GetMatrix(textPage, index, scratch);
    const [a, b, c, d] = [pdfium.getFloat(0), pdfium.getFloat(1), pdfium.getFloat(2), pdfium.getFloat(3)];
    const area = Math.abs(a * d - b * c);
    const nominalSize = (Math.abs(fontSize) * area) / Math.sqrt(a * a + b * b);
    font.sizeScale ??= this.measureSizeScale(fontHandle, index, nominalSize);
    const [x, y] = this.readOrigin(index);
    if (
      b === 0 &&
      api.FPDFText_GetUnicode(textPage, index) > 0x2e80 &&
      api.FPDFText_GetTextObject(textPage, index + 1) === object
    )
      font.isVertical = Math.abs(this.readOrigin(index + 1)[1] - y) > nominalSize / 2;
    const angle = Math.atan2(b, a) / (Math.PI / 2) + (fontSize < 0 ? 2 : 0) - (font.isVertical ? 1 : 0);
    const quarterTurns =
      Math.abs(angle - Math.round(angle)) > MAX_SKEW_QUARTER_TURNS ? angle : Math.round(angle);
    const key =
      Math.round((quarterTurns + 4) * DIRECTIONS_PER_QUARTER_TURN) % (4 * DIRECTIONS_PER_QUARTER_TURN);
    const cos = Math.cos((quarterTurns * Math.PI) / 2);
    const sin = Math.sin((quarterTurns * Math.PI) / 2);
    return {
      font,
      size: nominalSize * font.sizeScale,
      color: readFillColor(pdfium, object) ?? 0,
      isBold: font.isBold || api.FPDFTextObj_GetTextRenderMode(object) === OUTLINED_RENDER_MODE,
      isItalic: font.isItalic || Math.abs(a * c + b * d) > MIN_SHEAR_RATIO * area,
      y: x * sin - y * cos,
      cos,
      sin,
      direction: this.directions.getOrInsertComputed(key, () => ({ quarterTurns, spans: [], textLength: 0 })),
      tag: this.tags.size > 0 ? this.tags.get(api.FPDFPageObj_GetMarkedContentID(object)) : undefined,
    };
  }

  private readOrigin(index: number): [x: number, y: number] {
    const { pdfium } = this;
    pdfium.api.FPDFText_GetCharOrigin(this.textPage, index, pdfium.scratch, pdfium.scratch + 8);
    return [pdfium.getDouble(0), pdfium.getDouble(1)];
  }

  /** A Type 3 font may use any unit, so its size is estimated from its tallest glyph if that is far off. */
  private measureSizeScale(fontHandle: number, startIndex: number, nominalSize: number): number {
    const { pdfium, textPage } = this;
    const { api } = pdfium;
    let maxHeight = 0;
    for (
      let index = startIndex;
      index < Math.min(startIndex + TYPE_3_SAMPLE_LENGTH, this.characterCount);
      index++
    ) {
      if (api.FPDFTextObj_GetFont(api.FPDFText_GetTextObject(textPage, index)) !== fontHandle) continue;
      api.FPDFText_GetLooseCharBox(textPage, index, pdfium.scratch);
      maxHeight = Math.max(maxHeight, pdfium.getFloat(1) - pdfium.getFloat(3));
    }
    const scale = maxHeight / nominalSize;
    return scale > 3 || (scale > 0 && scale < 0.1) ? scale : 1;
  }
}

/** Returns the RGB value that fills a page object, or `undefined` if it is transparent. */
export function readFillColor(pdfium: Pdfium, object: number): number | undefined {
  const { api, scratch } = pdfium;
  if (
    !api.FPDFPageObj_GetFillColor(object, scratch, scratch + 4, scratch + 8, scratch + 12) ||
    pdfium.getInteger(3) === 0
  )
    return undefined;
  return (pdfium.getInteger(0) << 16) | (pdfium.getInteger(1) << 8) | pdfium.getInteger(2);
}

const isSameStyle = (a: TextStyle, b: TextStyle) =>
  a.font === b.font &&
  a.color === b.color &&
  a.isBold === b.isBold &&
  a.tag === b.tag &&
  a.direction === b.direction &&
  Math.abs(a.size - b.size) < 0.01 * a.size &&
  Math.abs(a.y - b.y) < 0.1 * a.size;

const SPACED_LETTERS = /(?:^| )\p{L} \p{L} \p{L}(?: |$)/u;
const MIN_SINGLE_CHARACTER_RATIO = 0.7;

/**
 * PDFium may report the letter spacing of a heading as spaces. An alphabet sequence such as "a b c" has real
 * spaces.
 */
function removeLetterSpacing(text: string): string {
  if (
    (text[1] !== ' ' && text[3] !== ' ') ||
    !SPACED_LETTERS.test(text) ||
    !/[aeiou]/i.test(text) ||
    /a b c/i.test(text)
  )
    return text;
  const tokens = text.split(' ');
  return tokens.filter(({ length }) => length === 1).length >= MIN_SINGLE_CHARACTER_RATIO * tokens.length
    ? tokens.join('')
    : text;
}
