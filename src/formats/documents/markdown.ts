import type { Token } from 'markdown-it';
import MarkdownIt from 'markdown-it';
import footnotes from 'markdown-it-footnote';
import { decodeTextBytes } from '../../core/html/decode.js';
import { parseHtml } from '../../core/html/parse.js';
import { getTagByName, Trait } from '../../core/html/tags.js';
import type { Element } from '../../core/html/tree.js';
import { createElement } from '../../core/html/tree.js';
import { findElements } from '../../core/html/walk.js';
import type { DocumentProperties, DocumentSource } from './converter.js';

const FRONT_MATTER = /^---[ \t]*\r?\n(?=[\w#"'])(.*?)\r?\n(?:---|\.\.\.)[ \t]*(?:\r?\n|$)/s;
const MAX_FRONT_MATTER_LENGTH = 65_536;
const START_TAG = /<([a-z][\w-]*)(>?)/gi;
const END_TAG = /(?<=<\/)[\w-]+/g;
const TASK_MARKER = /^\[([ xX])\] /;

/**
 * The footnote plugin appends each note with `tokens = tokens.concat(note)`, which is quadratic on a plain
 * array.
 */
class InPlaceConcatArray<Item> extends Array<Item> {
  override concat(items: Item[]): this {
    for (const item of items) this.push(item);
    return this;
  }
}

const markdown = new MarkdownIt({ html: true }).use(footnotes);
markdown.core.ruler.before('footnote_tail', 'in_place_concat', (state) => {
  if (state.env.footnotes) state.tokens = InPlaceConcatArray.from(state.tokens);
});
/** markdown-it drops the rest of the document at its `maxNesting` of 100, which is a list 50 deep. */
const MAX_BLOCK_LEVEL = 96;
markdown.block.ruler.before('table', 'nesting_limit', (state, line) => {
  if (state.level < MAX_BLOCK_LEVEL) return false;
  state.push('paragraph_open', 'p', 1);
  const content = state.getLines(line, line + 1, state.blkIndent, false).trim();
  Object.assign(state.push('inline', '', 0), { content, children: [] });
  state.push('paragraph_close', 'p', -1);
  state.line = line + 1;
  return true;
});
markdown.core.ruler.push('unclosed_tags', ({ tokens }) => escapeUnclosedTags(tokens));

/**
 * Converts CommonMark with GitHub's tables, strikethrough, task lists and footnotes, and YAML front matter.
 */
export async function convert(
  { bytes, charset }: DocumentSource,
  body: Element,
): Promise<DocumentProperties> {
  const text = decodeTextBytes(bytes, charset);
  const [frontMatter = '', yaml] = FRONT_MATTER.exec(text.slice(0, MAX_FRONT_MATTER_LENGTH)) ?? [];
  const properties = yaml ? await readFrontMatter(yaml) : undefined;
  body.adoptChildren(
    parseHtml(`<body>${markdown.render(properties ? text.slice(frontMatter.length) : text)}`).body,
  );
  for (const item of findElements(body, ({ tag }) => tag === 'li')) convertTaskMarker(item);
  return properties ?? {};
}

/**
 * Returns `undefined` if `source` is not a YAML mapping. It is then ordinary text between two thematic
 * breaks.
 */
async function readFrontMatter(source: string): Promise<DocumentProperties | undefined> {
  const { parseDocument, isMap, isScalar, isSeq } = await import('yaml');
  const { contents, errors } = parseDocument(source, { schema: 'failsafe', uniqueKeys: false });
  if (errors.length > 0 || !isMap(contents)) return undefined;
  const collectStrings = (node: unknown): string[] => {
    if (isSeq(node)) return node.items.flatMap(collectStrings);
    if (isMap(node)) return collectStrings(node.get('name', true));
    return isScalar(node) ? [String(node.value)] : [];
  };
  const readField = (...keys: string[]) => keys.flatMap((key) => collectStrings(contents.get(key, true)));
  return {
    title: readField('title')[0],
    authors: readField('author', 'authors'),
    published: readField('date', 'published')[0],
    modified: readField('lastmod', 'updated', 'modified')[0],
    description: readField('description', 'summary')[0],
    language: readField('lang', 'language')[0],
  };
}

/**
 * An unclosed tag may be literal text. Parsed as HTML, `List<String>` would lose a word, and `<title>` all
 * the text after it.
 */
function escapeUnclosedTags(tokens: Token[]): void {
  const htmlTokens = tokens
    .flatMap((token) => token.children ?? token)
    .filter(({ type }) => type.startsWith('html_'));
  const closedTags = new Set(htmlTokens.flatMap(({ content }) => content.toLowerCase().match(END_TAG) ?? []));
  for (const token of htmlTokens) {
    token.content = token.content.replace(START_TAG, (tag, name: string, immediateEnd: string) => {
      const { traits } = getTagByName(name.toLowerCase());
      const losesText =
        traits & (Trait.RawText | Trait.Unrendered) ||
        (immediateEnd && !(traits & (Trait.Void | Trait.Block)));
      return losesText && !closedTags.has(name.toLowerCase()) ? `&lt;${tag.slice(1)}` : tag;
    });
  }
}

function convertTaskMarker(item: Element): void {
  const first = item.children.find((node) => node.type !== 'text' || !node.isBlank());
  const text = first?.type === 'element' && first.tag === 'p' ? first.firstChild : first;
  const marker = text?.type === 'text' && TASK_MARKER.exec(text.text);
  if (!marker) return;
  text.text = text.text.slice(marker[0].length - 1);
  text.before(createElement('input', { type: 'checkbox', ...(marker[1] !== ' ' && { checked: '' }) }));
}
