/**
 * Adjacent elements with no whitespace between them are often separated by CSS. The style sheet is not
 * available, so the text on each side determines whether they are two items or two parts of a word.
 */

const CAPITALISED = /^(?:\p{Lu}(?:[\p{L} ]|$)|\p{Sc}\d)/u;
const ITEM_END = /(?:\S[\p{Ll}%)]|[\p{Nd}:]|\p{Ll}[.!?])$/u;
const LABEL_END = /(?:\p{L}\p{Ll}|\p{L}:|\p{Nd}{2})$/u;
/** The module in a signature, as in `os.` and `PathLike`. */
const QUALIFIER = /^[a-z_][\w.]*\.$/;
const VALUE_END = /[\p{Nd}:]$/u;

/**
 * True for `Price:` and `£8`, `Red` and `Green`, `12` and `reviews`. False for `un` and `believable`, `i` and
 * `Phone`.
 */
export function areSeparateItems(before: string, after: string): boolean {
  const end = before.slice(-2);
  if (end[1] === '.' && QUALIFIER.test(before)) return false;
  if (CAPITALISED.test(after))
    return ITEM_END.test(end) || (/^\p{Lu}{2}/u.test(end) && /^.\p{Ll}/u.test(after));
  if (/^\p{Nd}/u.test(after)) return LABEL_END.test(end);
  return VALUE_END.test(end) && /^\p{Ll}{3}/u.test(after);
}

const UNSPACED_SCRIPT = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー]{2}/u;

/** Links to different URLs are separate, except before punctuation and in writing systems without spaces. */
export function areSeparateLinks(before: string, after: string): boolean {
  return !UNSPACED_SCRIPT.test(before.slice(-1) + after[0]) && !/^[.,;:!?)\]'’]/.test(after);
}
