// JATS (NISO Z39.96), the XML of PubMed Central and of most journals.
import { decodeHTML } from 'entities/decode';
import { decodeHtmlBytes } from '../../core/html/decode.js';
import type { Element } from '../../core/html/tree.js';
import { createElement, Text } from '../../core/html/tree.js';
import type { XmlElement } from '../xml/xml.js';
import { isXmlTruncated, parseXml } from '../xml/xml.js';
import type { DocumentProperties, DocumentSource } from './converter.js';
import { END_IS_MISSING } from './errors.js';
import { appendElement, appendImage } from './write/runs.js';

/** For each HTML tag, the JATS elements that become it. Tables and MathML keep their own names. */
const ELEMENTS_BY_TAG = {
  p: 'p license-p attrib verse-line aff speaker',
  div: 'caption table-wrap table-wrap-foot fig fig-group fn supplementary-material speech statement verse-group def-item',
  blockquote: 'disp-quote boxed-text',
  li: 'list-item ref',
  dl: 'def-list',
  dt: 'term',
  dd: 'def',
  pre: 'code preformat',
  em: 'italic',
  strong: 'bold',
  code: 'monospace',
  s: 'strike',
  br: 'break',
};
const TAGS = new Map(
  Object.entries(ELEMENTS_BY_TAG).flatMap(([tag, names]) =>
    names.split(' ').map((name) => [name, tag] as const),
  ),
);
const HTML_ELEMENT = /^(?:sub|sup|hr|table|thead|tbody|tfoot|tr|th|td)$/;
const COPIED_ATTRIBUTES = ['id', 'colspan', 'rowspan', 'display', 'open', 'close', 'mathvariant'];
/** The elements whose title is a heading, and the heading of those that have none. */
const SECTION_TITLES = new Map([
  ...['sec', 'app', 'notes', 'glossary', 'fn-group', 'bio', 'trans-abstract'].map(
    (name) => [name, ''] as const,
  ),
  ['abstract', 'Abstract'],
  ['ack', 'Acknowledgments'],
  ['ref-list', 'References'],
]);
/** Elements whose children have no punctuation between them, and the separator to add. */
const SEPARATORS = new Map([
  ['element-citation', '. '],
  ['person-group', ', '],
  ['kwd-group', ', '],
  ['name', ' '],
]);
const SKIPPED_ELEMENTS = new Set(['object-id', 'institution-id', 'alt-text']);
/** The parts of an article's metadata that a reader sees. */
const VISIBLE_METADATA = /^(?:aff|author-notes|abstract|trans-abstract|kwd-group|funding-group)$/;

export function convert({ bytes, charset, reportDamage }: DocumentSource, body: Element): DocumentProperties {
  // The DTD defines HTML's named entities, and the XML reader expands only XML's own.
  const xml = decodeHtmlBytes(bytes, charset).replace(/&(?!(?:amp|lt|gt|quot|apos);)\w+;/g, (entity) =>
    decodeHTML(entity),
  );
  if (isXmlTruncated(xml)) reportDamage?.(END_IS_MISSING);
  const root = parseXml(xml);
  const article = root.name === 'article' ? root : (root.findAll('article')[0] ?? root);
  const metadata = article.getChild('front')?.getChild('article-meta');
  for (const one of root === article ? [root] : root.findAll('article')) writeArticle(one, body, 1);
  const authors = metadata
    ?.findAll('contrib')
    .filter((one) => (one.getAttribute('contrib-type') ?? 'author') === 'author');
  return {
    title: metadata?.findAll('article-title')[0]?.text,
    authors: authors?.map(formatName),
    isExact: true,
    published: metadata
      ?.getChildren('pub-date')
      .map(formatDate)
      .sort((a, b) => b.length - a.length)[0],
    description: metadata
      ?.getChild('abstract')
      ?.findAll('p')
      .map(({ text }) => text)
      .join(' '),
    language: article.getAttribute('lang'),
  };
}

function writeArticle(article: XmlElement, parent: Element, level: number): void {
  const metadata = article.getChild('front')?.getChild('article-meta') ?? article.getChild('front-stub');
  const title = metadata?.findAll('article-title')[0];
  if (title) writeChildren(title, appendHeading(parent, level), level);
  for (const subtitle of metadata?.getChild('title-group')?.getChildren('subtitle') ?? [])
    writeChildren(subtitle, appendElement(parent, 'p'), level);
  for (const node of metadata?.getChildren() ?? []) {
    const visible =
      node.name === 'contrib-group' ? node.findAll('aff') : VISIBLE_METADATA.test(node.name) ? [node] : [];
    for (const element of visible) writeElement(element, appendElement(parent, 'div'), level);
  }
  for (const node of article.getChildren()) {
    if (node.name === 'sub-article' || node.name === 'response') writeArticle(node, parent, level + 1);
    else if (/^(?:body|back|floats-group)$/.test(node.name)) writeChildren(node, parent, level);
  }
}

const appendHeading = (parent: Element, level: number) => appendElement(parent, `h${Math.min(level, 6)}`);

function writeChildren(source: XmlElement, parent: Element, level: number): void {
  const separator = source.nodes.some((node) => typeof node === 'string' && node.trim())
    ? undefined
    : SEPARATORS.get(source.name);
  for (const [index, node] of (separator ? source.getChildren() : source.nodes).entries()) {
    if (separator && index > 0) parent.append(new Text(separator));
    if (typeof node === 'string') parent.append(new Text(node));
    else writeElement(node, parent, level);
  }
}

function writeElement(source: XmlElement, parent: Element, level: number): void {
  const { name } = source;
  const href = source.getAttribute('href');
  if (SKIPPED_ELEMENTS.has(name)) return;
  if (SECTION_TITLES.has(name)) writeSection(source, appendCopy(source, 'section', parent), level + 1);
  else if (name === 'alternatives') writeAlternative(source, parent, level);
  else if (name === 'math') copyMath(source, parent);
  else if (name === 'tex-math')
    parent.append(createElement('script', { type: 'math/tex' }, [readTex(source.text)]));
  else if (name.endsWith('graphic')) {
    appendImage(parent, source.getChild('alt-text')?.text, href);
    writeChildren(source, parent, level);
  } else if (href && /^(?:https?|ftp):/.test(href))
    writeChildren(source, appendElement(parent, 'a', { href }), level);
  else if (name === 'label' || name === 'title') {
    writeChildren(source, appendElement(parent, name === 'title' ? 'strong' : 'span'), level);
    parent.append(new Text(' '));
  } else {
    const isOrdered = /order|alpha|roman/.test(source.getAttribute('list-type') ?? '');
    const tag = name === 'list' ? (isOrdered ? 'ol' : 'ul') : HTML_ELEMENT.test(name) ? name : TAGS.get(name);
    // A JATS paragraph may contain lists and tables, which an HTML paragraph cannot.
    writeChildren(source, tag ? appendCopy(source, tag === 'p' ? 'div' : tag, parent) : parent, level);
  }
}

function writeSection(source: XmlElement, section: Element, level: number): void {
  const titleParts = ['label', 'title'].flatMap((name) => source.getChild(name) ?? []);
  const heading = appendHeading(section, level);
  for (const part of titleParts) {
    writeChildren(part, heading, level);
    heading.append(new Text(' '));
  }
  if (titleParts.length === 0) heading.append(new Text(SECTION_TITLES.get(source.name) ?? ''));
  let references: Element | undefined;
  for (const child of source.getChildren()) {
    if (child.name === 'ref') references ??= appendElement(section, 'ul');
    if (!titleParts.includes(child))
      writeElement(child, (child.name === 'ref' && references) || section, level);
  }
}

/** Writes one form of a table or formula that also comes as an image. */
function writeAlternative(source: XmlElement, parent: Element, level: number): void {
  const best = source.getChildren().find(({ name }) => !name.endsWith('graphic')) ?? source.getChildren()[0];
  if (best) writeElement(best, parent, level);
}

function appendCopy(source: XmlElement, tag: string, parent: Element): Element {
  const attributes = COPIED_ATTRIBUTES.map((name) => [name, source.getAttribute(name)]).filter(
    ([, value]) => value,
  );
  return appendElement(parent, tag, Object.fromEntries(attributes));
}

function copyMath(source: XmlElement, parent: Element): void {
  const copy = appendCopy(source, source.name, parent);
  for (const node of source.nodes) {
    if (typeof node === 'string') copy.append(new Text(node));
    else copyMath(node, copy);
  }
}

/** Publishers wrap each formula in a whole LaTeX document. */
function readTex(source: string): string {
  const formula = source.split('\\begin{document}').at(-1)?.split('\\end{document}')[0] ?? source;
  return formula.trim().replace(/^\$\$?|\$\$?$/g, '');
}

function formatName(contributor: XmlElement): string {
  const parts = ['given-names', 'surname'].flatMap((name) => contributor.findAll(name)[0]?.text ?? []);
  const group = contributor
    .getChild('collab')
    ?.nodes.filter((node) => typeof node === 'string')
    .join('');
  return group ?? (parts.join(' ') || (contributor.getChild('string-name')?.text ?? ''));
}

function formatDate(date: XmlElement): string {
  return ['year', 'month', 'day']
    .flatMap((name) => date.getChild(name)?.text.trim().padStart(2, '0') ?? [])
    .join('-');
}
