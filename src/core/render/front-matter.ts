export type FrontMatterValue = string | number | boolean | readonly string[] | null | undefined;

/** Strings that YAML 1.1 and 1.2 both parse unchanged without quotes. */
const PLAIN_SCALAR = /^\p{L}[\p{L}\p{M}\p{N} .,/()'’_?=&%~+-]*(?<! )$/u;
const KEYWORD = /^(?:y|n|yes|no|on|off|true|false|null|e\d+)$/i;

/** Returns a YAML front matter block followed by a blank line. Empty `fields` are omitted. */
export function writeFrontMatter(fields: Readonly<Record<string, FrontMatterValue>>): string {
  let yaml = '';
  for (const [name, value] of Object.entries(fields)) {
    if (value === undefined || value === null || value === '') continue;
    if (typeof value !== 'object') yaml += `${toYamlScalar(name)}: ${toYamlScalar(value)}\n`;
    else if (value.length > 0)
      yaml += `${toYamlScalar(name)}:\n${value.map((item) => `  - ${toYamlScalar(item)}\n`).join('')}`;
  }
  return yaml && `---\n${yaml}---\n\n`;
}

function toYamlScalar(value: string | number | boolean): string {
  if (typeof value !== 'string' || (PLAIN_SCALAR.test(value) && !KEYWORD.test(value))) return String(value);
  // A JSON string is a valid YAML string once the characters that YAML forbids or treats as line breaks are
  // escaped.
  return JSON.stringify(value).replace(
    /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
