import type { Block, Content } from './content.js';
import type { LeafListener } from './leaves.js';
import { reportLeaf } from './leaves.js';
import { toPlainText } from './text.js';

/** The text of a file that Markdown and text output reproduce exactly. */
export interface PlainText {
  text: string;
  /** Whether a line that starts with `#` is a heading, as in `llms.txt`. */
  isMarkdown: boolean;
}

const MARKDOWN_HEADING = /^(#{1,6}) +(\S.*)/;
const FENCE = /^ {0,3}(`{3,}|~{3,})/;
const UNDERLINE = /^(?:={3,}|-{3,}|~{3,})\s*$/;
/** An underline is as long as its heading, give or take this many characters. */
const UNDERLINE_TOLERANCE = 3;

/** Divides a file into headings and groups of lines, so that it has an outline and chunks. */
export function readVerbatim({ text, isMarkdown }: PlainText): Content {
  const lines = text.trimEnd().split('\n');
  const blocks: Block[] = [];
  let separator = '';
  let openFence: string | undefined;
  for (let index = 0; index < lines.length;) {
    if (!lines[index].trim()) {
      separator += `${lines[index++]}\n`;
      continue;
    }
    const heading = readHeading(lines, index, isMarkdown);
    const start = index;
    if (heading) index += heading.lineCount;
    else {
      do {
        const fence = isMarkdown ? FENCE.exec(lines[index])?.[1] : undefined;
        openFence = openFence ? (fence?.startsWith(openFence) ? undefined : openFence) : fence;
        index++;
      } while (
        index < lines.length &&
        (openFence || (lines[index].trim() && !(isMarkdown && MARKDOWN_HEADING.test(lines[index]))))
      );
    }
    const source = lines.slice(start, index).join('\n');
    blocks.push(
      heading
        ? { type: 'heading', level: heading.level, content: [heading.text], verbatim: { separator, source } }
        : { type: 'paragraph', content: [source], verbatim: { separator } },
    );
    separator = '\n';
  }
  return { blocks, footnotes: [] };
}

function readHeading(lines: readonly string[], index: number, isMarkdown: boolean) {
  const [line, nextLine = ''] = [lines[index], lines[index + 1]];
  const match = isMarkdown && MARKDOWN_HEADING.exec(line);
  if (match) return { level: match[1].length, text: match[2].trim(), lineCount: 1 };
  return isUnderlined(line, nextLine)
    ? { level: nextLine[0] === '=' ? 2 : 3, text: line.trim(), lineCount: 2 }
    : undefined;
}

/** Whether `nextLine` underlines `line` as a heading. */
export function isUnderlined(line: string, nextLine: string): boolean {
  return (
    UNDERLINE.test(nextLine.trimStart()) && Math.abs(line.length - nextLine.length) <= UNDERLINE_TOLERANCE
  );
}

export const isVerbatim = (block: Block | undefined) => block !== undefined && 'verbatim' in block;

export function writeVerbatim(blocks: readonly Block[], onLeaf?: LeafListener): string {
  let text = '';
  for (const block of blocks) {
    if (block.type !== 'paragraph' && block.type !== 'heading') continue;
    const { separator = '\n', source = toPlainText(block.content) } = block.verbatim ?? {};
    text += (text && (separator || '\n')) + reportLeaf(block, source, onLeaf);
  }
  return text;
}
