import names from './months.json' with { type: 'json' };

const MONTH_NAMES: Readonly<Record<string, string>> = names;
const ANY_LANGUAGE = '*';
const tables = new Map<string, Map<string, number>>();

/** Returns the month (1 to 12) that `word` names in any of about 60 languages. `language` is tried first. */
export function parseMonthName(word: string, language = 'en'): number | undefined {
  const name = toMonthKey(word);
  const [primaryLanguage] = language.split('-', 1);
  return (
    (Object.hasOwn(MONTH_NAMES, primaryLanguage) ? getMonthTable(primaryLanguage).get(name) : undefined) ??
    getMonthTable(ANY_LANGUAGE).get(name)
  );
}

/** Lower-cases `name`, removes abbreviation marks and folds the Turkish dotted and dotless i. */
export function toMonthKey(name: string): string {
  return name
    .toLowerCase()
    .replace(/\u0307|[.॰׳]/g, '')
    .replaceAll('ı', 'i');
}

function getMonthTable(language: string): Map<string, number> {
  let table = tables.get(language);
  if (table) return table;
  table = new Map();
  for (const months of language === ANY_LANGUAGE ? Object.values(MONTH_NAMES) : [MONTH_NAMES[language]]) {
    for (const [index, month] of months.split('|').entries()) {
      for (const name of month.split(',')) if (!table.has(name)) table.set(name, index + 1);
    }
  }
  tables.set(language, table);
  return table;
}
