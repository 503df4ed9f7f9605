import { decodeHTMLAttribute } from 'entities/decode';
import { CharCode, charCodeAt, findSubstring, hasSubstring } from './characters.js';
import { type BufferRange, matchesName, type SourceText, sourceBuffer } from './source.js';

/** Each attribute stores the start and end offsets of its name, then those of its value. */
const OFFSETS_PER_ATTRIBUTE = 4;

/**
 * Attribute names that are looked up on most elements. Each has a dedicated bit; all other names share the
 * remaining bits.
 */
const COMMON_NAMES = `class id href style role hidden itemprop itemscope aria-hidden aria-label data-testid`;
const NAME_BIT_COUNT = 30;
const HASH_BUCKET_COUNT = 1 << 10;

const hashNameParts = (length: number, firstCode: number, lastCode: number) =>
  (length * 97 + (firstCode | 0x20) * 41 + (lastCode | 0x20)) & (HASH_BUCKET_COUNT - 1);
const hashName = (name: string) =>
  hashNameParts(name.length, charCodeAt(name, 0), charCodeAt(name, name.length - 1));

const commonNames = COMMON_NAMES.split(' ');
const BIT_INDEX_BY_HASH = new Uint8Array(HASH_BUCKET_COUNT).map(
  (_, hash) => commonNames.length + (hash % (NAME_BIT_COUNT - commonNames.length)),
);
for (const [bitIndex, name] of commonNames.entries()) BIT_INDEX_BY_HASH[hashName(name)] = bitIndex;

/**
 * Maps a name to one of 30 bits by its length and its first and last characters. Names with different bits
 * are different.
 */
function computeNameBit(length: number, firstCode: number, lastCode: number): number {
  return 1 << BIT_INDEX_BY_HASH[hashNameParts(length, firstCode, lastCode)];
}

export const getNameBit = (name: string): number => 1 << BIT_INDEX_BY_HASH[hashName(name)];

/** Returns the bit mask of the lower-case `names`, for `Element.mayHaveAttributes`. */
export function computeNameMask(...names: string[]): number {
  return names.reduce((mask, name) => mask | getNameBit(name), 0);
}

const CLASS_BIT = getNameBit('class');

/**
 * The source offsets of all attributes in a page. Each element owns a range of the table. A value is
 * converted to a string only on access, and most values are never accessed.
 */
export class AttributeTable {
  readonly source: SourceText;
  size = 0;
  /**
   * State of the most recently read tag: the mask of its attribute names, the table index of its `class` (or
   * -1), and whether it is self-closing.
   */
  nameMask = 0;
  classIndex = -1;
  isSelfClosing = false;
  private offsets: Int32Array;

  constructor(source: SourceText) {
    this.source = source;
    this.offsets = new Int32Array(OFFSETS_PER_ATTRIBUTE * (4 + (source.text.length >> 7)));
  }

  /**
   * Reads a start tag's attributes from `sourceBuffer`. Returns the offset of the tag's `>`, or the page
   * length if there is none.
   */
  readAttributes(start: number): number {
    const { units } = sourceBuffer;
    const { text } = this.source;
    const { length } = text;
    this.nameMask = 0;
    this.classIndex = -1;
    this.isSelfClosing = false;
    let offset = start;
    // The comparisons are written inline, because V8 would not inline a function for each.
    for (let code = units[offset]; code !== CharCode.GreaterThan && offset < length; code = units[offset]) {
      if (code <= CharCode.Space || code === CharCode.Slash) {
        offset++;
        if (code === CharCode.Slash && units[offset] === CharCode.GreaterThan) this.isSelfClosing = true;
        continue;
      }
      const nameStart = offset;
      do code = units[++offset];
      while (
        code > CharCode.GreaterThan ||
        (code > CharCode.Space &&
          code !== CharCode.Equals &&
          code !== CharCode.Slash &&
          code !== CharCode.GreaterThan)
      );
      const nameEnd = offset;
      const bit = computeNameBit(offset - nameStart, units[nameStart], units[offset - 1]);
      this.nameMask |= bit;
      if (
        bit === CLASS_BIT &&
        this.classIndex < 0 &&
        offset - nameStart === 5 &&
        matchesName(nameStart, 'class')
      )
        this.classIndex = this.size;
      while (code <= CharCode.Space && offset < length) code = units[++offset];
      if (code !== CharCode.Equals) {
        this.addAttribute(nameStart, nameEnd, 0, 0);
        continue;
      }
      do code = units[++offset];
      while (code <= CharCode.Space && offset < length);
      const valueStart = offset;
      if (code === CharCode.Quote || code === CharCode.Apostrophe) {
        offset = findSubstring(text, code === CharCode.Quote ? '"' : "'", offset + 1);
        if (offset < 0) return length;
        this.addAttribute(nameStart, nameEnd, valueStart + 1, offset++);
      } else {
        while (code > CharCode.Space && code !== CharCode.GreaterThan) code = units[++offset];
        this.addAttribute(nameStart, nameEnd, valueStart, offset);
      }
    }
    return offset;
  }

  private addAttribute(nameStart: number, nameEnd: number, valueStart: number, valueEnd: number): void {
    if (this.size === this.offsets.length) this.doubleCapacity();
    const { offsets, size } = this;
    offsets[size] = nameStart;
    offsets[size + 1] = nameEnd;
    offsets[size + 2] = valueStart;
    offsets[size + 3] = valueEnd;
    this.size = size + OFFSETS_PER_ATTRIBUTE;
  }

  /** Returns the index of the first attribute in the range that has the lower-case `name`, or -1. */
  findIndex(name: string, startIndex: number, endIndex: number): number {
    const { offsets } = this;
    const { length } = name;
    for (let index = startIndex; index < endIndex; index += OFFSETS_PER_ATTRIBUTE) {
      if (offsets[index + 1] - offsets[index] !== length) continue;
      if (matchesName(this.source.getRange(offsets[index], offsets[index + 1]).start, name)) return index;
    }
    return -1;
  }

  getRawValue(index: number): string {
    return this.source.slice(this.offsets[index + 2], this.offsets[index + 3]);
  }

  getValueRange(index: number): BufferRange {
    return this.source.getRange(this.offsets[index + 2], this.offsets[index + 3]);
  }

  toMap(startIndex: number, endIndex: number): Map<string, string> {
    const attributes = new Map<string, string>();
    for (let index = startIndex; index < endIndex; index += OFFSETS_PER_ATTRIBUTE) {
      const name = this.source.slice(this.offsets[index], this.offsets[index + 1]).toLowerCase();
      if (!attributes.has(name)) attributes.set(name, decodeAttributeValue(this.getRawValue(index)));
    }
    return attributes;
  }

  private doubleCapacity(): void {
    const { offsets } = this;
    this.offsets = new Int32Array(offsets.length * 2);
    this.offsets.set(offsets);
  }
}

export function decodeAttributeValue(value: string): string {
  return hasSubstring(value, '&') ? decodeHTMLAttribute(value) : value;
}
