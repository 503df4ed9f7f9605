import { defineFilter } from '../filter.js';
import { createMediaTypeSchema, createRegexSchema, matchesOptionalRegex } from './schemas.js';
import { getDocumentValues } from './template.js';

export const dropFilter = defineFilter({
  description: 'Drops documents by their URL, type, content, metadata or fields',
  options: (z) => ({
    when: z
      .record(z.string(), createRegexSchema(z))
      .optional()
      .describe('{ name: regex }: drop if all match; a name is url, type, content, metadata or a field'),
    unless: z
      .record(z.string(), createRegexSchema(z))
      .optional()
      .describe('the same, for the documents to keep'),
  }),
  setup({ when = {}, unless = {} }) {
    const conditions = { when: Object.entries(when), unless: Object.entries(unless) };
    if (conditions.when.length + conditions.unless.length === 0)
      throw new Error('"when" or "unless" is required');
    return conditions;
  },
  run(document, { when, unless }) {
    const matchesCondition = ([name, pattern]: [string, RegExp]) => {
      const values = name === 'content' ? [document.text()] : getDocumentValues(document, name);
      return values.length > 0 ? values.some((value) => pattern.test(value)) : pattern.test('');
    };
    return when.every(matchesCondition) && !(unless.length > 0 && unless.every(matchesCondition))
      ? 'drop'
      : 'skip';
  },
});

export const rewriteUrlFilter = defineFilter({
  description: 'Rewrites the URL',
  options: (z) => ({
    rules: z
      .array(z.strictObject({ from: createRegexSchema(z), to: z.string() }))
      .describe('[{ from: regex, to }]: the first match wins, and $1 expands to a capture group'),
  }),
  run(document, { rules }) {
    const rule = rules.find(({ from }) => from.test(document.url));
    return rule ? document.with({ url: document.url.replace(rule.from, rule.to) }) : 'skip';
  },
});

export const setTypeFilter = defineFilter({
  description: 'Overrides a wrong media type',
  options: (z) => ({
    type: createMediaTypeSchema(z).describe('the type to set, such as text/csv'),
    url: createRegexSchema(z).optional().describe('regex for the URLs to change'),
    from: createRegexSchema(z).optional().describe('regex for the types to change'),
  }),
  accepts: (document, { url, from }) =>
    matchesOptionalRegex(url, document.url) && matchesOptionalRegex(from, document.type),
  run: (document, { type }) => document.with({ type }),
});
