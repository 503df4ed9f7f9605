import { UnhuskError } from '../../../core/errors.js';
import { MEDIA_TYPES } from '../../../core/media-types.js';
import { readCsvTable } from '../../../formats/csv/table.js';
import { readJsonDocument } from '../../../formats/json/json.js';
import { jsonValueToText, stringifyExactJson } from '../../../formats/json/numbers.js';
import type { Changes, DocumentHead } from '../document.js';
import type { Zod } from '../filter.js';
import { defineFilter } from '../filter.js';
import { getValuesAtPath, serializeAsXml } from '../records/json.js';
import { expandTemplate, listPlaceholders } from './template.js';
import { getTypeHints } from './type-hints.js';

interface RecordOptions {
  url?: string;
  metadata: string[];
}

const createRecordOptionsShape = (z: Zod, field: string) => ({
  url: z.string().optional().describe(`each part's URL, in which {name} expands to a ${field}`),
  metadata: z.array(z.string()).default([]).describe(`${field}s to copy into the metadata`),
});

/**
 * Computes a record's URL and metadata. A value is percent-encoded unless its placeholder is the entire URL
 * template.
 */
function createRecordChanges(
  { url, metadata }: RecordOptions,
  getValues: (name: string) => string[],
): Changes {
  const resolvePlaceholder = (name: string) => {
    const [value = ''] = getValues(name);
    return url === `{${name}}` ? value : encodeURIComponent(value);
  };
  return {
    url: url && expandTemplate(url, resolvePlaceholder),
    metadata: Object.fromEntries(metadata.map((name) => [name, getValues(name).filter(Boolean)])),
  };
}

export const splitCsvFilter = defineFilter({
  description: 'Splits CSV or TSV into a document for each row',
  options: (z) => ({
    as: z.enum(['json', 'xml']).default('json').describe('output format of each row'),
    hasHeader: z.boolean().default(true).describe('whether the file has a header row'),
    columns: z.array(z.string()).optional().describe('column names that override the header'),
    ...createRecordOptionsShape(z, 'column'),
  }),
  accepts: ({ type }) => type === MEDIA_TYPES.csv || type === 'text/tab-separated-values',
  run(document, options) {
    const { columns, rows } = readCsvTable(
      document.text(),
      document.source,
      options.hasHeader,
      options.columns,
    );
    const referencedColumns =
      rows.length > 0 ? [...listPlaceholders(options.url ?? ''), ...options.metadata] : [];
    const columnIndexes = new Map(
      referencedColumns.map((name) => [name, findColumnIndex(name, columns, document.source)]),
    );
    return document.split(rows, (row) => {
      const record = Object.fromEntries(columns.map((name, columnIndex) => [name, row[columnIndex]]));
      return {
        type: MEDIA_TYPES[options.as],
        content: options.as === 'json' ? JSON.stringify(record) : serializeAsXml('row', record),
        ...createRecordChanges(options, (name) => [row[columnIndexes.get(name) as number]]),
      };
    });
  },
});

function findColumnIndex(name: string, columns: readonly string[], source: string): number {
  const normalizeName = (text: string) => text.toLowerCase().replace(/[\s_-]+/g, '');
  const columnIndex = columns.includes(name)
    ? columns.indexOf(name)
    : columns.map(normalizeName).indexOf(normalizeName(name));
  if (columnIndex >= 0) return columnIndex;
  throw new UnhuskError(
    'no_match',
    `${source} has no column "${name}". Available columns: ${columns.join(', ')}`,
  );
}

/**
 * Malformed JSON is detected as plain text. Accepting it here makes it fail with a parse error instead of
 * being skipped.
 */
function isDetectedOrDeclaredJson(document: DocumentHead): boolean {
  const { types, extension } = getTypeHints(document);
  const isDeclared = [...types, extension].some((hint) => /json$|^\.jsonl$/.test(hint));
  return document.isJson || (isDeclared && document.type === MEDIA_TYPES.txt);
}

export const splitJsonFilter = defineFilter({
  description: 'Splits JSON or JSON Lines into a document for each item',
  options: (z) => ({
    path: z.string().default('').describe('path to the items, such as data.items or shops.*'),
    ...createRecordOptionsShape(z, 'path'),
  }),
  accepts: isDetectedOrDeclaredJson,
  run(document, options) {
    const values = getValuesAtPath(readJsonDocument(document.text(), document.source), options.path);
    if (values.length === 0) return 'skip';
    return document.split(values.flat(), (item) => ({
      type: MEDIA_TYPES.json,
      content: stringifyExactJson(item),
      ...createRecordChanges(options, (path) => getValuesAtPath(item, path).flat().map(jsonValueToText)),
    }));
  },
});

export const jsonToXmlFilter = defineFilter({
  description: 'Converts JSON to XML, with its keys as elements',
  accepts: isDetectedOrDeclaredJson,
  run: (document) =>
    document.with({
      type: MEDIA_TYPES.xml,
      content: serializeAsXml('json', readJsonDocument(document.text(), document.source)),
    }),
});
