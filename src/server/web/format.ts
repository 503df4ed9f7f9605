/** Joins the non-empty `parts` with a middle dot. */
export function joinWithDots(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}

/** Formats the date part of `isoDate` in the user's locale, without converting its time zone. */
export function formatDate(isoDate: string | null | undefined): string | undefined {
  if (!isoDate || isoDate.length < 'YYYY-MM-DD'.length) return isoDate ?? undefined;
  return new Date(isoDate.slice(0, 10)).toLocaleDateString(undefined, { dateStyle: 'long', timeZone: 'UTC' });
}

/** Returns, for example, "1 item" or "3 items". */
export function formatCount(count: number, noun: string): string {
  return `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`;
}

/** Returns the URL that the user typed, adding `https://` if it has no scheme. Blank text stays empty. */
export function completeUrl(input: string): string {
  const text = input.trim();
  return !text || /^[a-z][\w+.-]*:\/\//i.test(text) ? text : `https://${text}`;
}

const DIRECTION_SAMPLE_LENGTH = 2000;
const RTL_WORD = /^[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

/** Returns the direction of most words. `dir="auto"` uses only the first letter, often that of a Latin name. */
export function detectDirection(text: string | null | undefined): 'ltr' | 'rtl' {
  const words = text?.slice(0, DIRECTION_SAMPLE_LENGTH).match(/\p{L}[\p{L}\p{M}]*/gu) ?? [];
  return 2 * words.filter((word) => RTL_WORD.test(word)).length > words.length ? 'rtl' : 'ltr';
}

export function formatBytes(byteCount: number): string {
  if (byteCount < 2 ** 20) return `${Math.ceil(byteCount / 2 ** 10)} KB`;
  return `${(byteCount / 2 ** 20).toLocaleString(undefined, { maximumFractionDigits: 1 })} MB`;
}
