import type { TextSource } from '../text-source.js';

interface Section {
  readonly heading: string;
  readonly paragraphs: readonly string[];
  readonly items: readonly string[];
  readonly codeLines: readonly string[];
}

export interface Message {
  readonly author: string;
  readonly text: string;
}

/** A blog post, wiki page, thread or product. Its text has no character that is markup in any engine. */
export interface Post {
  readonly slug: string;
  readonly title: string;
  readonly author: string;
  /** As `YYYY-MM-DD`. */
  readonly date: string;
  readonly tags: readonly string[];
  readonly introduction: string;
  readonly sections: readonly Section[];
  readonly replies: readonly Message[];
}

export const removeMarkupCharacters = (text: string) =>
  text.replace(/[&<>{}[\]|*_#=~`'"\\/%^$@]/g, '').replace(/\s+/g, ' ');

export function createPost(source: TextSource, index: number): Post {
  const createList = <Item>(min: number, max: number, createItem: () => Item) =>
    Array.from({ length: source.pickInteger(min, max) }, createItem);
  const createText = () => source.pickItem([source.takeParagraph(), `${source.takePhrase(3, 16)}.`]);
  const createWord = () => source.takePhrase(1, 1).toLowerCase() || 'item';
  const createName = () => source.takeName().replace(/[^\p{L} ]/gu, '');
  const createSection = () => ({
    heading: source.takePhrase(2, 6),
    paragraphs: createList(1, 4, createText),
    items: source.pickItem([[], [], createList(2, 8, () => source.takePhrase(2, 9))]),
    codeLines: source.pickItem([[], [], [], createList(1, 6, () => `${createWord()} --${createWord()}`)]),
  });
  const title = source.takePhrase(4, 9);
  return {
    slug: [...(title.toLowerCase().match(/[a-z]+/g) ?? ['post']), index].join('-'),
    title,
    author: createName(),
    date: `2021-0${source.pickInteger(1, 9)}-${source.pickInteger(10, 28)}`,
    tags: createList(1, 4, createWord).map((word) => word.replace(/\P{L}/gu, '') || 'misc'),
    introduction: source.takeParagraph(),
    sections: createList(0, source.pickItem([1, 3, 7]), createSection),
    replies: createList(1, 9, () => ({ author: createName(), text: createText() })),
  };
}

/** How a markup language writes each kind of block. */
export interface Syntax {
  formatHeading(text: string): string;
  formatItem(text: string): string;
  formatCode(code: string): string;
}

export const MARKDOWN_SYNTAX: Syntax = {
  formatHeading: (text) => `## ${text}`,
  formatItem: (text) => `- ${text}`,
  formatCode: (code) => `\`\`\`sh\n${code}\n\`\`\``,
};

export function formatBody({ introduction, sections }: Post, syntax = MARKDOWN_SYNTAX): string {
  const blocks = sections.flatMap(({ heading, paragraphs, items, codeLines }) => [
    syntax.formatHeading(heading),
    ...paragraphs,
    items.map(syntax.formatItem).join('\n'),
    codeLines.length > 0 ? syntax.formatCode(codeLines.join('\n')) : '',
  ]);
  return `${[introduction, ...blocks].filter(Boolean).join('\n\n')}\n`;
}
