/** Character codes that are significant in HTML syntax. */
export enum CharCode {
  LineFeed = 0x0a,
  CarriageReturn = 0x0d,
  Space = 0x20,
  ExclamationMark = 0x21,
  Quote = 0x22,
  Ampersand = 0x26,
  Apostrophe = 0x27,
  Dash = 0x2d,
  Slash = 0x2f,
  LessThan = 0x3c,
  Equals = 0x3d,
  GreaterThan = 0x3e,
  QuestionMark = 0x3f,
  ByteOrderMark = 0xfeff,
}

/**
 * `text.charCodeAt(index)` for hot loops. V8 has eight string representations, and a call site that has seen
 * more than four becomes megamorphic and looks up the method for every character.
 */
export function charCodeAt(text: string, index: number): number {
  return String.prototype.charCodeAt.call(text, index);
}

/** `text.indexOf(substring, start)`, also without a megamorphic method lookup. */
export function findSubstring(text: string, substring: string, start: number): number {
  return String.prototype.indexOf.call(text, substring, start);
}

export const hasSubstring = (text: string, substring: string): boolean =>
  findSubstring(text, substring, 0) >= 0;
