import { escapeAttribute, escapeText } from 'entities/escape';
import type { Block, Content, Inline, InlineStyle, ListBlock, TableBlock, TableCell } from './content.js';
import type { LeafListener } from './leaves.js';
import { reportLeaf } from './leaves.js';

export const STYLE_TAGS: Readonly<Record<InlineStyle, string>> = {
  strong: 'strong',
  emphasis: 'em',
  strike: 'del',
  superscript: 'sup',
  subscript: 'sub',
  highlight: 'mark',
};

/**
 * Writes HTML that is safe to embed: every tag and attribute name is a literal in this file, never copied
 * from the input.
 */
export function writeHtml({ blocks, footnotes }: Content, onLeaf?: LeafListener): string {
  const html = writeBlocks(blocks, onLeaf);
  if (footnotes.length === 0) return html;
  const notes = footnotes.map(
    ({ number, blocks }) =>
      `<li id="fn-${number}" value="${number}">${writeTightBlocks(blocks, onLeaf)}</li>`,
  );
  return `${html && `${html}\n`}<section class="footnotes">${writeContainer('ol', '', notes)}</section>`;
}

function writeBlocks(blocks: readonly Block[], onLeaf?: LeafListener): string {
  return blocks.map((block) => writeBlock(block, onLeaf)).join('\n');
}

/** A single paragraph in a list item or cell needs no `<p>` tag. */
function writeTightBlocks(blocks: readonly Block[], onLeaf?: LeafListener): string {
  const [first] = blocks;
  const isTight =
    first?.type === 'paragraph' && blocks.every((block) => block === first || block.type === 'list');
  return isTight
    ? reportLeaf(first, writeInlines(first.content), onLeaf) + writeBlocks(blocks.slice(1), onLeaf)
    : writeBlocks(blocks, onLeaf);
}

function writeContainer(tag: string, attributes: string, children: readonly string[]): string {
  return `<${tag}${attributes}>\n${children.join('\n')}\n</${tag}>`;
}

function writeAttribute(name: string, value: string | number | undefined): string {
  return value === undefined ? '' : ` ${name}="${escapeValue(String(value))}"`;
}

/**
 * Angle brackets are valid in an attribute value, but could form a tag if the HTML is embedded in a raw text
 * element.
 */
function escapeValue(value: string): string {
  return escapeAttribute(value).replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

function writeBlock(block: Block, onLeaf?: LeafListener): string {
  switch (block.type) {
    case 'quote':
      return writeContainer('blockquote', '', [writeBlocks(block.blocks, onLeaf)]);
    case 'callout':
      return writeContainer('aside', writeAttribute('class', `callout ${block.kind}`), [
        writeBlocks(block.blocks, onLeaf),
      ]);
    case 'figure':
      return writeContainer('figure', '', [
        writeTightBlocks(block.blocks, onLeaf),
        `<figcaption>${writeTightBlocks(block.caption, onLeaf)}</figcaption>`,
      ]);
    case 'definitions':
      return writeContainer(
        'dl',
        '',
        block.entries.map(
          ({ term, blocks }) =>
            (term.length > 0 ? reportLeaf(term, `<dt>${writeInlines(term)}</dt>`, onLeaf) : '') +
            (blocks.length > 0 ? `<dd>${writeTightBlocks(blocks, onLeaf)}</dd>` : ''),
        ),
      );
    case 'list':
      return writeList(block, onLeaf);
    default:
      return reportLeaf(block, writeLeaf(block), onLeaf);
  }
}

function writeLeaf(block: Block): string {
  switch (block.type) {
    case 'paragraph':
      return `<p>${writeInlines(block.content)}</p>`;
    case 'heading':
      return `<h${block.level}>${writeInlines(block.content)}</h${block.level}>`;
    case 'table':
      return writeTable(block);
    case 'codeBlock': {
      const language = writeAttribute('class', block.language && `language-${block.language}`);
      return `<pre><code${language}>${escapeText(block.text)}</code></pre>`;
    }
    case 'mathBlock':
      return `<p class="math">\\[${escapeText(block.tex)}\\]</p>`;
    case 'embed':
      return `<p><a${writeAttribute('href', block.url)}>${escapeText(block.title)}</a></p>`;
    default:
      return '<hr>';
  }
}

function writeList({ start, items }: ListBlock, onLeaf?: LeafListener): string {
  const children = items.map(({ blocks, checked }) => {
    const checkbox = checked === undefined ? '' : checked ? '☑ ' : '☐ ';
    return `<li>${checkbox}${writeTightBlocks(blocks, onLeaf)}</li>`;
  });
  return start === undefined
    ? writeContainer('ul', '', children)
    : writeContainer('ol', writeAttributeUnlessOne('start', start), children);
}

function writeAttributeUnlessOne(name: string, value: number): string {
  return value === 1 ? '' : writeAttribute(name, value);
}

function writeTable({ caption, headerRows, rows }: TableBlock): string {
  const rowHtml = rows.map((row) => `<tr>${row.map(writeCell).join('')}</tr>`);
  // A `rowspan` cannot extend beyond its table section.
  const spansSections = rows.some(
    (row, y) => y < headerRows && row.some((cell) => y + cell.rowSpan > headerRows),
  );
  const headRowCount = spansSections ? 0 : headerRows;
  const parts = [
    caption.length > 0 ? `<caption>${writeInlines(caption)}</caption>` : '',
    headRowCount > 0 ? writeContainer('thead', '', rowHtml.slice(0, headRowCount)) : '',
    headRowCount < rows.length ? writeContainer('tbody', '', rowHtml.slice(headRowCount)) : '',
  ];
  return writeContainer('table', '', parts.filter(Boolean));
}

function writeCell({ blocks, header, columnSpan, rowSpan }: TableCell): string {
  const tag = header ? 'th' : 'td';
  const spans = writeAttributeUnlessOne('colspan', columnSpan) + writeAttributeUnlessOne('rowspan', rowSpan);
  return `<${tag}${spans}>${writeTightBlocks(blocks)}</${tag}>`;
}

function writeInlines(content: readonly Inline[]): string {
  let html = '';
  for (const inline of content) html += typeof inline === 'string' ? escapeText(inline) : writeInline(inline);
  return html;
}

function writeInline(inline: Exclude<Inline, string>): string {
  switch (inline.type) {
    case 'link':
      return `<a${writeAttribute('href', inline.url)}>${writeInlines(inline.content)}</a>`;
    case 'image': {
      const size = writeAttribute('width', inline.width) + writeAttribute('height', inline.height);
      return `<img${writeAttribute('src', inline.url)}${writeAttribute('alt', inline.alt)}${size}>`;
    }
    case 'code':
      return `<code>${escapeText(inline.text)}</code>`;
    case 'math':
      return `<span class="math">\\(${escapeText(inline.tex)}\\)</span>`;
    case 'ruby':
      return `<ruby>${escapeText(inline.text)}<rt>${escapeText(inline.reading)}</rt></ruby>`;
    case 'footnote':
      return `<sup><a href="#fn-${inline.number}">${inline.number}</a></sup>`;
    case 'break':
      return '<br>';
    default:
      return `<${STYLE_TAGS[inline.type]}>${writeInlines(inline.content)}</${STYLE_TAGS[inline.type]}>`;
  }
}
