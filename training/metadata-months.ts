// Prints src/core/metadata/months.json from the runtime's CLDR data. Calling Intl during extraction would add
// about 30 ms to start-up and make results depend on the runtime version.

import { toMonthKey } from '../src/core/metadata/months.js';

/**
 * If a word is a different month in two languages and the page is in neither, the earlier language takes
 * precedence.
 */
const LANGUAGES = `en de fr es pt it nl ru pl tr uk cs sv da nb fi el ro hu id ar he hi th bg sk sl hr sr sr-Latn bs ca
  gl eu lt lv et is ms fil sw af sq mk be kk az uz ka hy fa ur bn mr gu pa ta te kn ml cy ga de-AT ar-SY ar-MA ar-DZ`;

/** Common spellings that CLDR lacks. */
const EXTRA_NAMES: Record<string, Record<string, number>> = {
  en: { sept: 9 },
  de: { mrz: 3, maerz: 3 },
  fr: { fevrier: 2, fév: 2, aout: 8, decembre: 12 },
  es: { setiembre: 9 },
  ru: { фев: 2, сен: 9, ноя: 11 },
};

function getMonthNames(locale: string, month: number): string[] {
  const date = Date.UTC(2020, month, 15);
  const widths = ['long', 'short'] as const;
  // Many languages inflect the month name in a date with a day.
  const forms = widths.flatMap((width) => [{ month: width }, { month: width, day: 'numeric' as const }]);
  return forms
    .map((form) => new Intl.DateTimeFormat(locale, { ...form, calendar: 'gregory', timeZone: 'UTC' }))
    .map((format) => format.formatToParts(date).find((part) => part.type === 'month')?.value ?? '')
    .map((name) => toMonthKey(name).replace(/^(de |d’)/, ''))
    .filter((name) => /^\D{2,}$/.test(name));
}

const months = new Map<string, Set<string>[]>();
for (const locale of LANGUAGES.split(/\s+/)) {
  const [language] = locale.split('-');
  const names = months.get(language) ?? Array.from({ length: 12 }, () => new Set<string>());
  for (const [month, monthNames] of names.entries())
    for (const name of getMonthNames(locale, month)) monthNames.add(name);
  for (const [name, month] of Object.entries(EXTRA_NAMES[language] ?? {})) names[month - 1].add(name);
  months.set(language, names);
}

const lines = [...months].map(([language, names]) => [
  language,
  names.map((set) => [...set].join()).join('|'),
]);
console.log(JSON.stringify(Object.fromEntries(lines), null, 2));
