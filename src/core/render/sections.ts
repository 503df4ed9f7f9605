import type { Block, DefinitionEntry, Inline, LinkTarget, ListBlock } from './content.js';
import { toPlainText } from './text.js';

/** A heading or a definition term. */
export interface SectionTitle extends LinkTarget {
  text: string;
}

/**
 * A heading and what follows it, or a definition. One that starts in a list item, a definition or a quote ends
 * with that container.
 */
export interface Section {
  type: 'section';
  /** A term's level is one more than that of the section around it. */
  level: number;
  /** Several terms may share a definition. */
  titles: SectionTitle[];
  /** The whole section, as it is in the content. */
  blocks: Block[];
  /** The heading or the terms. */
  head: Block;
  /** What follows `head`. */
  parts: SectionPart[];
}

/** A container that holds a section is replaced by its own parts. */
export type SectionPart = Block | Section;

export const isSection = (part: SectionPart): part is Section => part.type === 'section';

/**
 * Groups `blocks` into a tree of sections. By default a term starts a section only if it has an anchor or
 * holds a section, which tells an API or glossary entry from a label such as "Returns".
 */
export function parseSections(blocks: readonly Block[], includesAllTerms = false): SectionPart[] {
  function parseBlocks(siblings: readonly Block[], parentLevel: number): SectionPart[] {
    const parts: SectionPart[][] = [];
    for (let index = 0; index < siblings.length;) {
      const block = siblings[index];
      const start = index++;
      if (block.type !== 'heading') {
        parts.push(parseContainer(block, parentLevel));
        continue;
      }
      const { level } = block;
      while (index < siblings.length && !endsSection(siblings[index], level)) index++;
      const sectionBlocks = siblings.slice(start, index);
      const titles = [toTitle(block.content, block)];
      const body = parseBlocks(sectionBlocks.slice(1), level);
      parts.push([{ type: 'section', level, titles, blocks: sectionBlocks, head: block, parts: body }]);
    }
    return parts.flat();
  }

  function parseContainer(block: Block, level: number): SectionPart[] {
    if (block.type === 'list') return parseList(block, level);
    if (block.type === 'definitions') return parseDefinitions(block, level);
    const parts = block.type === 'quote' ? parseBlocks(block.blocks, level) : [];
    return parts.some(isSection) ? parts : [block];
  }

  function parseList(list: ListBlock, level: number): SectionPart[] {
    const sliceList = (start: number, items: ListBlock['items']): Block[] =>
      items.length > 0
        ? [{ ...list, items, ...(list.start !== undefined && { start: list.start + start }) }]
        : [];
    const parts: SectionPart[][] = [];
    let runStart = 0;
    for (const [index, item] of list.items.entries()) {
      const itemParts = parseBlocks(item.blocks, level);
      if (!itemParts.some(isSection)) continue;
      // The first block keeps the item's number.
      const addNumber = (block: Block) => sliceList(index, [{ ...item, blocks: [block] }])[0];
      const [first] = itemParts;
      if (list.start !== undefined)
        itemParts[0] = isSection(first) ? { ...first, head: addNumber(first.head) } : addNumber(first);
      parts.push(sliceList(runStart, list.items.slice(runStart, index)), itemParts);
      runStart = index + 1;
    }
    return runStart === 0 ? [list] : parts.flat().concat(sliceList(runStart, list.items.slice(runStart)));
  }

  function parseDefinitions(list: Block & { type: 'definitions' }, parentLevel: number): SectionPart[] {
    const level = parentLevel + 1;
    const parts: SectionPart[] = [];
    for (const entries of groupDefinitions(list.entries)) {
      const body = parseBlocks(entries[entries.length - 1].blocks, level);
      const last = parts.at(-1);
      if (includesAllTerms || entries.some(({ anchors }) => anchors) || body.some(isSection)) {
        const titles = entries.map((entry) => toTitle(entry.term, entry));
        const blocks = [{ ...list, entries }];
        parts.push({ type: 'section', level, titles, blocks, head: toTermsBlock(entries), parts: body });
      } else if (last?.type === 'definitions') for (const entry of entries) last.entries.push(entry);
      else parts.push({ ...list, entries });
    }
    return parts;
  }

  // The page's title, which is not in the content, is level 1.
  return parseBlocks(blocks, 1);
}

/** Groups each definition with the terms before it that have none, such as a function's overloads. */
export function groupDefinitions(entries: readonly DefinitionEntry[]): DefinitionEntry[][] {
  const groups: DefinitionEntry[][] = [];
  for (const [index, entry] of entries.entries()) {
    if (index > 0 && entries[index - 1].blocks.length === 0) groups[groups.length - 1].push(entry);
    else groups.push([entry]);
  }
  return groups;
}

/** Returns a definition list with the terms of `entries` and no definitions. */
export function toTermsBlock(entries: readonly DefinitionEntry[]): Block {
  return { type: 'definitions', entries: entries.map((entry) => ({ ...entry, blocks: [] })) };
}

/** Returns the sections in `parts`, each before its subsections. */
export function listSections(parts: readonly SectionPart[]): Section[] {
  return parts.filter(isSection).flatMap((section) => [section].concat(listSections(section.parts)));
}

export function toTitle(content: readonly Inline[], { anchors, pageUrl }: LinkTarget): SectionTitle {
  return { text: toPlainText(content).replaceAll('\n', ' '), anchors, pageUrl };
}

/** Where a URL leads to a heading or a term. */
export interface SectionLocation {
  /** The URL fragment, without `#` and not percent-encoded. It is null if the page has none. */
  anchor: string | null;
  /** Set if the anchor is on a later page of a paginated article: that page's URL. */
  url?: string;
}

export function toLocation({ anchors, pageUrl }: LinkTarget = {}): SectionLocation {
  return { anchor: anchors?.[0] ?? null, ...(pageUrl && { url: pageUrl }) };
}

function endsSection(block: Block, level: number): boolean {
  return block.type === 'heading' && block.level <= level;
}
