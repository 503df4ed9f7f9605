import type { Element } from '../../../core/html/tree.js';
import { createElement, Text } from '../../../core/html/tree.js';
import { findElement, findElements, getTextContent } from '../../../core/html/walk.js';
import type { BlockWriter } from './blocks.js';

/** The semantic role of a word processor paragraph. A number is a heading level. */
export type ParagraphRole = 'title' | 'quote' | 'code' | number | undefined;

/** Word and LibreOffice store built-in styles under their English names in every locale. */
export function getRoleForStyle(name: string): ParagraphRole {
  if (/^title$/i.test(name)) return 'title';
  if (/^(?:(?:intense |block ?)?quot(?:e|ations?)|block text)$/i.test(name)) return 'quote';
  if (/\bcode\b|preformatted/i.test(name)) return 'code';
  return Number(/^heading ([1-9])$/i.exec(name)?.[1]) || undefined;
}

export function isEmptyBlock(paragraph: Element): boolean {
  return !getTextContent(paragraph).trim() && !findElement(paragraph, ({ tag }) => tag === 'img');
}

/** Writes a `<p>` according to its `role`. Adjacent code or quote paragraphs are merged into one block. */
export function writeParagraph(paragraph: Element, role: ParagraphRole, writer: BlockWriter): void {
  const last = writer.parent.lastChild;
  const getLastIfTag = (tag: string) => (last?.type === 'element' && last.tag === tag ? last : undefined);
  if (role === 'code') {
    for (const br of findElements(paragraph, ({ tag }) => tag === 'br')) br.replaceWith(new Text('\n'));
    const block = getLastIfTag('pre') ?? createElement('pre');
    block.append(new Text(`${block.firstChild ? '\n' : ''}${getTextContent(paragraph)}`));
    writer.appendBlock(block);
  } else if (isEmptyBlock(paragraph)) return;
  else if (role === 'quote') {
    const quote = getLastIfTag('blockquote') ?? createElement('blockquote');
    quote.append(paragraph);
    writer.appendBlock(quote);
  } else if (role === 'title')
    writer.appendBlock(createElement('h1', { class: 'title' }, paragraph.children));
  else writer.appendBlock(role ? createElement(`h${Math.min(role, 6)}`, {}, paragraph.children) : paragraph);
}
