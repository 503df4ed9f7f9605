/** A name as in CSL-JSON. A particle such as "van" is part of `family`. */
export type PersonName = { family: string; given?: string; suffix?: string } | { literal: string };

const ORGANIZATION =
  /\b(?:consortium|collaborat(?:ion|ive|ors)|group|team|committee|network|institute|university|society|association|organi[sz]ation|project|initiative|investigators|council|cent(?:er|re)s?|foundation|department|ministry|agency|laboratory|alliance|inc|ltd|gmbh)\b|^the\s|\s(?:of|for|and|&)\s/i;
const SUFFIX = /^(?:[JS]n?r\.?|II|III|IV|[23][nr]d)$/;
const DEGREES = /(?:,\s*(?:Ph\.?D|M\.?Sc|B\.?Sc|MPH|MBBS|DPhil)\.?)+$/;
const PARTICLE =
  /^(?:van|von|vom|de[lnr]?|della|d[aio]s?|du|l[ae]|te[nr]|zu[mr]?|af|op|al|el|bin|ibn|St\.?|Van|Von|De[lr]?|Della|Da|Dos|Di|Du|La|Le|El|Al)$/;
const UNDOTTED_INITIALS = /^\p{Lu}{1,3}$/u;
const DOTTED_INITIALS = /^(?:\p{Lu}\.-?)+$/u;
const UPPERCASE_WORD = /^\p{Lu}[\p{Lu}'’-]{3,}$/u;
/** Names in these scripts start with the family name, and are cited whole. */
const EAST_ASIAN_NAME = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\s・ー]+$/u;

/** Splits "Family, Given", "Given Family" or "Family GI". An organisation or a single word is not split. */
export function parsePersonName(text: string): PersonName {
  const literal = text.trim().replace(/\s+/g, ' ');
  if (ORGANIZATION.test(literal) || EAST_ASIAN_NAME.test(literal)) return { literal };
  const parts = literal
    .replace(DEGREES, '')
    .split(',')
    .flatMap((part) => (part.trim() ? [part.trim().split(' ')] : []));
  const suffix = removeSuffix(parts);
  const [familyWords, givenWords] = parts.length === 1 ? splitWords(parts[0]) : parts;
  if (parts.length > 2 || !givenWords?.length) return { literal };
  return { family: familyWords.join(' '), given: givenWords.join(' '), ...(suffix && { suffix }) };
}

/** Removes and returns a suffix that ends one of `parts`, unless it is needed as initials, as in "Smith II". */
function removeSuffix(parts: string[][]): string | undefined {
  const index = parts.findLastIndex((words) => SUFFIX.test(words.at(-1) ?? ''));
  if (index < 0 || parts.flat().length < 3) return undefined;
  const suffix = parts[index].pop();
  if (parts[index].length === 0) parts.splice(index, 1);
  return suffix;
}

/** Returns the words of the family name and of the given name. */
function splitWords(words: string[]): [string[], string[]] {
  const isMixedCase = /\p{Ll}/u.test(words.join(''));
  const isInitials = (word: string) =>
    DOTTED_INITIALS.test(word) || (isMixedCase && UNDOTTED_INITIALS.test(word));
  // "Smith JA" and "DUPONT Jean"
  const givenIndex = isInitials(words[0])
    ? 0
    : isMixedCase && UPPERCASE_WORD.test(words[0])
      ? words.findIndex((word) => !UPPERCASE_WORD.test(word))
      : words.findLastIndex((word) => !isInitials(word)) + 1;
  if (givenIndex > 0 && givenIndex < words.length)
    return [words.slice(0, givenIndex), words.slice(givenIndex)];
  const familyIndex = words.findIndex(
    (word, index) => index === words.length - 1 || (index > 0 && PARTICLE.test(word)),
  );
  return [words.slice(familyIndex), words.slice(0, familyIndex)];
}
