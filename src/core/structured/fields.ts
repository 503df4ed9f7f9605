import type { SourcedValue } from '../metadata/ranker.js';
import { cleanDeclaredText, splitIntoWords } from '../metadata/text.js';
import type { PageRegions } from './regions.js';
import type { DeclaredEntity } from './schema-org.js';
import type { PageContext } from './types.js';
import type { TextRange, VisibleElement, VisibleTree } from './visible-tree.js';

/** The input of the readers of a product, a recipe and an event. */
export interface SubjectPage extends PageContext {
  readonly tree: VisibleTree;
  readonly regions: PageRegions;
  readonly declared: readonly DeclaredEntity[];
  readonly title: string | undefined;
  /** The element that shows the title. */
  readonly titleNode: VisibleElement | undefined;
  readonly image: string | undefined;
  readonly getMeta: (...names: string[]) => string | undefined;
}

/** A value for each field of `Fields` that is known, with its source. */
export type SourcedFields<Fields> = {
  [Name in keyof Fields]?: SourcedValue<NonNullable<Fields[Name]>> | undefined;
};

/** Pairs `value` with `source`, unless it is missing or empty. */
export function withSource<Value>(
  source: string,
  value: Value | null | undefined,
): SourcedValue<Value> | undefined {
  const isEmpty = typeof value === 'object' ? Object.keys(value ?? {}).length === 0 : value === '';
  return value === undefined || value === null || isEmpty ? undefined : { value, source };
}

/** Like `withSource`, for the text of a declared property. */
export function withDeclaredText(source: string, text: string | undefined): SourcedValue<string> | undefined {
  return withSource(source, text && cleanDeclaredText(text));
}

const MIN_WORD_OVERLAP = 0.6;
const MAX_COMPARED_WORDS = 30;

/** Whether `haystack`, which is in lower case, contains most of the words of the declared `text`. */
export function containsMostWords(haystack: string, text: string): boolean {
  const words = splitIntoWords(cleanDeclaredText(text)).slice(0, MAX_COMPARED_WORDS);
  return (
    words.length > 0 &&
    words.filter((word) => haystack.includes(word)).length >= MIN_WORD_OVERLAP * words.length
  );
}

/** Whether a declared `name` is the subject of the page, and not of a teaser or of a stale template. */
export function matchesTitle({ title, tree, titleNode }: SubjectPage, name: string | undefined): boolean {
  if (!name) return false;
  return [title, titleNode && tree.getText(titleNode)].some(
    (text) =>
      text && (containsMostWords(text.toLowerCase(), name) || containsMostWords(name.toLowerCase(), text)),
  );
}

const MAX_VALUE_LENGTH = 150;

/** Compiles a pattern for `findLabelledValue`. `labels` is an alternation. */
export function compileLabel(labels: string): RegExp {
  return new RegExp(
    String.raw`(?:^|\n|[|·•] ?)(?:${labels})\u2063?(?: ?[:#][\u2063 \n]?|[\n\u2063])(?=[^\n])`,
    'giu',
  );
}

/** Returns the rest of the line after the first `label` in the main area, or the next line if the label is alone. */
export function findLabelledValue(
  { tree, regions }: SubjectPage,
  label: RegExp,
  range: TextRange = tree.root,
): string | undefined {
  for (const match of tree.text.slice(range.start, range.end).matchAll(label)) {
    const start = range.start + match.index + match[0].length;
    const length = tree.text
      .slice(start, start + MAX_VALUE_LENGTH)
      .concat('\n')
      .indexOf('\n');
    if (length === MAX_VALUE_LENGTH || regions.isPeripheral(tree.getElementAt(start))) continue;
    const [value] = tree.getText({ start, end: start + length }).split(/ ?[|·•]/);
    if (value && !value.endsWith(':')) return value;
  }
  return undefined;
}
