import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';

export const SET_NAMES = ['wcxb', 'segments', 'news', 'manuals'] as const;
export type SetName = (typeof SET_NAMES)[number];

/** The sets that `npm run generate` builds. */
export const GENERATED_SET_NAMES = ['generators', 'engines', 'synthetic'] as const;
export type GeneratedSetName = (typeof GENERATED_SET_NAMES)[number];

export const FOLD_COUNT = 5;

interface PageLabel {
  id: string;
  url: string;
  /** The page type in `wcxb`, the publisher's country in `news`, a generator or engine, or a synthetic page's kind. */
  type?: string;
  title: string | null;
  authors: string[] | null;
  published: string | null;
  /**
   * A label has either the complete reference text, or snippets that must (`with`) and must not (`without`)
   * be extracted.
   */
  text?: string;
  with?: string[];
  without?: string[];
  /** In a manual, the text of its headings, code blocks and definition terms. */
  parts?: string[];
}

export interface LabelledPage<Name extends string = SetName> extends PageLabel {
  set: Name;
  /** All pages of a site, or of a documentation generator, have the same fold in every set and for every model. */
  fold: number;
  /** Reads the page on demand: the decompressed corpus is half a gigabyte. */
  readHtml(): string;
}

/** A page of the corpus or of a generated set. */
export type ContentPage = LabelledPage<SetName | GeneratedSetName>;

/** Whether the page comes from the generator or engine that its `type` names, and so has exact labels. */
export const isFromGenerator = ({ set }: { set: string }) =>
  ['manuals', 'generators', 'engines'].includes(set);

export const readCorpus = (directory: string): LabelledPage[] => readSets(directory, SET_NAMES);

export function readSets<Name extends string>(
  directory: string,
  sets: readonly Name[],
): LabelledPage<Name>[] {
  const readGzipFile = (...path: string[]) => gunzipSync(readFileSync(join(directory, ...path))).toString();
  return sets.flatMap((set) =>
    readGzipFile(set, 'labels.jsonl.gz')
      .split('\n')
      .filter(Boolean)
      .map((line) => {
        const label: PageLabel = JSON.parse(line);
        const fold = assignFold(
          (isFromGenerator({ set }) && label.type) || getSiteName(label.url || label.id),
        );
        return { ...label, set, fold, readHtml: () => readGzipFile(set, 'html', `${label.id}.html.gz`) };
      }),
  );
}

export interface GeneratedPage {
  readonly label: PageLabel;
  readonly html: string;
}

/** Writes `pages` in the format that `readSets` reads. */
export function writeSet(directory: string, set: GeneratedSetName, pages: Iterable<GeneratedPage>): number {
  mkdirSync(join(directory, set, 'html'), { recursive: true });
  const lines: string[] = [];
  for (const { label, html } of pages) {
    writeFileSync(join(directory, set, 'html', `${label.id}.html.gz`), gzipSync(html));
    lines.push(`${JSON.stringify(label)}\n`);
  }
  writeFileSync(join(directory, set, 'labels.jsonl.gz'), gzipSync(lines.join('')));
  return lines.length;
}

/**
 * Returns the domain label before the public suffix, because subdomains and national editions share
 * templates.
 */
export function getSiteName(url: string): string {
  // An archived page belongs to the site that it was archived from.
  const original = url.replace(/^https?:\/\/web\.archive\.org\/web\/[^/]+\//, '');
  const labels = (URL.parse(original)?.hostname ?? original).split('.');
  const suffixLength = /^(ac|co|com|edu|gov|ne|net|or|org)$/.test(labels.at(-2) ?? '') ? 2 : 1;
  return labels.at(-1 - suffixLength) ?? labels[0];
}

export function assignFold(groupName: string): number {
  let hash = 0x811c9dc5;
  for (const character of groupName) hash = Math.imul(hash ^ character.charCodeAt(0), 0x01000193);
  return (hash >>> 8) % FOLD_COUNT;
}
