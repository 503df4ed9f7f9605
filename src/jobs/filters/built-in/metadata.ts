import { defineDomFilter, defineFilter } from '../filter.js';
import { createOneOrManySchema, createRegexSchema, matchesOptionalRegex } from './schemas.js';
import { expandTemplate, getDocumentValues } from './template.js';

export const setMetadataFilter = defineFilter({
  description: 'Sets, adds or removes metadata',
  options: (z) => ({
    values: z
      .record(z.string(), createOneOrManySchema(z, z.string()))
      .describe('{ name: text or list }: {other} expands to the value of other, and [] removes the name'),
    mode: z
      .enum(['replace', 'add', 'default'])
      .default('replace')
      .describe('what to do if the name has values'),
    url: createRegexSchema(z).optional().describe('regex for the URLs to change'),
  }),
  accepts: (document, { url }) => matchesOptionalRegex(url, document.url),
  run(document, { values, mode }) {
    const changes = Object.entries(values).map(([name, templates]) => {
      const oldValues = document.metadata.all(name);
      const newValues = templates.flatMap(
        (text) => expandTemplate(text, (placeholder) => getDocumentValues(document, placeholder)[0]) ?? [],
      );
      if (mode === 'add') return [name, [...oldValues, ...newValues]];
      return [name, mode === 'default' && oldValues.length > 0 ? oldValues : newValues];
    });
    return document.with({ metadata: Object.fromEntries(changes) });
  },
});

/** The first `=` that is neither escaped nor part of a lookaround. */
const SEPARATOR = /(?<!\\|\(\?<?)=/;
const compileFullMatch = (source: string) => new RegExp(`^(?:${source})$`, 'i');

/** Trims each line, and removes blank lines and `#` comments. */
export const stripBlankAndCommentLines = (lines: readonly string[]) =>
  lines.map((line) => line.trim()).filter((line) => line && !line.startsWith('#'));

export const LINE_BREAK = /\r\n?|\n/;

function parseReplacement(line: string) {
  const separatorIndex = line.search(SEPARATOR);
  if (separatorIndex < 0) throw new Error(`"${line}" must have the form regex=replacement`);
  return {
    from: compileFullMatch(line.slice(0, separatorIndex).trim()),
    to: line.slice(separatorIndex + 1).trim(),
  };
}

export const normaliseMetadataFilter = defineFilter({
  description: 'Rewrites metadata values to their standard forms',
  options: (z) => ({
    rules: z
      .record(z.string(), z.union([z.array(z.string()), z.string()]))
      .describe('{ regex for names: ["regex=replacement"] or a file of such lines }'),
  }),
  setup: ({ rules }, { readFile }) =>
    Object.entries(rules).map(([names, lines]) => ({
      names: compileFullMatch(names),
      replacements: stripBlankAndCommentLines(
        typeof lines === 'string' ? readFile(lines).split(LINE_BREAK) : lines,
      ).map(parseReplacement),
    })),
  run(document, rules) {
    const changes = [...document.metadata].flatMap(([name, values]) => {
      const replacements = rules.flatMap((rule) => (rule.names.test(name) ? rule.replacements : []));
      const normalized = values.map((value) => {
        const rule = replacements.find(({ from }) => from.test(value));
        return rule ? value.replace(rule.from, rule.to) : value;
      });
      return replacements.length > 0 ? [[name, normalized.filter(Boolean)]] : [];
    });
    return changes.length > 0 ? document.with({ metadata: Object.fromEntries(changes) }) : 'skip';
  },
});

export const splitMetadataFilter = defineDomFilter({
  description: 'Splits metadata, or else the <meta> tags of that name, into several values',
  options: (z) => ({
    separators: z.record(z.string(), z.string().min(1)).describe('{ name: separator }'),
  }),
  edit(page, { separators }) {
    for (const [name, separator] of Object.entries(separators)) {
      const tagValues = page.metaTags(name).map((tag) => tag.attribute('content') ?? '');
      const metadataValues = page.metadata.all(name);
      const values = (metadataValues.length > 0 ? metadataValues : tagValues).flatMap((value) =>
        value.split(separator),
      );
      if (values.length > 0) page.setMetadata(name, values.map((value) => value.trim()).filter(Boolean));
    }
  },
});
