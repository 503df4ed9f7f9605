import { retainHiddenClass } from '../../hidden-classes.js';
import { Trait } from '../../html/tags.js';
import type { Element, Node, Text } from '../../html/tree.js';
import { getNextNode, walkTree } from '../../html/walk.js';
import type { ContentReader } from '../reader.js';
import { getAdjacentElement } from '../traversal.js';
import { getClassRole } from './roles.js';

export const LINE_CLASS = /(?:^|[\s_-])line(?:\s|$)/;
const GUTTER_CLASS = /line-?_?n(?:um|o)|gutter|(?:^|\s)(?:ln|lnt|gl|hljs-ln-n\w*|select-none)(?:\s|$)/i;
const EDITOR_UI_CLASS = /CodeMirror-(?:measure|gutter)|cm-gutters|cm-announced|ace_gutter/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: the pattern removes control characters
const NON_PRINTING_CHARACTERS = /[\0-\x08\x0b-\x1f\x7f-\xa0\u200b\ufeff]/g;

/** Returns the code in `root` with its line breaks and indentation, without line numbers or buttons. */
export function readCodeText(root: Element, reader: ContentReader): string {
  const { firstChild } = root;
  const isPlainText = firstChild?.type === 'text' && firstChild === root.lastChild;
  const text = isPlainText && reader.isIncluded(firstChild) ? firstChild.text : joinLines(root, reader);
  // A no-break space is either indentation or a placeholder in an empty line.
  return text.replace(NON_PRINTING_CHARACTERS, (character, offset) =>
    character === '\xa0' && !(text[offset - 1] === '\n' && text[offset + 1] === '\n') ? ' ' : '',
  );
}

function joinLines(root: Element, reader: ContentReader): string {
  const lines = new CodeLineBuffer();
  const openLines: Element[] = [];
  const hasCodeLines = root.tag === 'pre' && isOneCodePerLine(root);
  walkTree(
    root,
    (node) => {
      if (node.type === 'text' && (node.isBlank() ? !isBetweenBlocks(node) : reader.isIncluded(node))) {
        // Outside `<pre>`, a newline after `<br>` is only source formatting.
        const isAfterBreak =
          root.tag === 'code' && node.previous?.type === 'element' && node.previous.tag === 'br';
        lines.appendText(isAfterBreak ? node.text.replace(/^\n/, '') : node.text);
      }
      if (node.type !== 'element') return false;
      if (node.tag === 'br') lines.appendText('\n');
      const className = node.attribute('class');
      const isLine = isBlock(node)
        ? node.tag !== 'td'
        : isLineSpan(node, className) || (hasCodeLines && node.parent === root);
      if (isCodeBoilerplate(node, className, isLine) || !reader.isIncluded(node)) return false;
      if (isLine) {
        openLines.push(node);
        lines.startLine();
      }
      return true;
    },
    (element) => {
      if (openLines.at(-1) !== element) return;
      openLines.pop();
      lines.endLine();
    },
  );
  return lines.text;
}

/**
 * Highlighters end a line with an element, a newline or both. This buffer emits exactly one newline per line.
 */
class CodeLineBuffer {
  text = '';
  private endsWithNewline = true;
  private isEmptyLine = false;
  private hasPendingNewline = false;

  constructor() {
    retainHiddenClass(this);
  }

  appendText(text: string): void {
    if (text === '') return;
    this.text += this.hasPendingNewline && text[0] !== '\n' ? `\n${text}` : text;
    this.endsWithNewline = text.endsWith('\n');
    this.hasPendingNewline = this.isEmptyLine = false;
  }

  startLine(): void {
    if (this.hasPendingNewline || !this.endsWithNewline) this.appendText('\n');
    this.isEmptyLine = true;
  }

  endLine(): void {
    this.hasPendingNewline ||= this.isEmptyLine || !this.endsWithNewline;
  }
}

function isLineSpan(span: Element, className: string | undefined): boolean {
  if (className === undefined) return span.hasAttribute('data-line');
  // Medium has a span for each paragraph of a block.
  return LINE_CLASS.test(className) || span.hasAttribute('data-selectable-paragraph');
}

/** Other highlighters have a `<code>` for each token, but then the classes differ. */
function isOneCodePerLine({ firstChild }: Element): boolean {
  if (firstChild?.type !== 'element') return false;
  for (let node: Node | null = firstChild; node; node = node.next) {
    if (node.type === 'text' && !node.next && node.isBlank()) break;
    if (node.type !== 'element' || node.tag !== 'code' || node.className !== firstChild.className)
      return false;
  }
  return true;
}

function isBlock(node: Node | null): boolean {
  return node?.type === 'element' && (node.traits & Trait.Block) !== 0;
}

/** Whitespace before a line element, or after the last one, is only source formatting. */
function isBetweenBlocks({ previous, next }: Text): boolean {
  return isBlock(next ?? previous);
}

function isCodeBoilerplate(element: Element, className: string | undefined, isLine: boolean): boolean {
  const { tag, traits } = element;
  if (traits & (Trait.Unrendered | Trait.Void) || tag === 'button' || tag === 'svg' || tag === 'textarea')
    return true;
  if (tag === 'td') return isGutterCell(element);
  if (className === undefined) return isUnselectable(element) && hasOnlyNumbers(element);
  if (GUTTER_CLASS.test(className) && !(isLine && LINE_CLASS.test(className)) && hasOnlyNumbers(element))
    return true;
  const role = getClassRole(element);
  return role === 'control' || role === 'spoken' || (isLine && EDITOR_UI_CLASS.test(className));
}

function isUnselectable(element: Element): boolean {
  return /user-select: ?none/.test(element.attribute('style') ?? '');
}

/** Whether `cell` contains line numbers, or is empty so that a CSS counter can number it. */
export function isGutterCell(cell: Element): boolean {
  return !getAdjacentElement(cell, 'previous') && !!getAdjacentElement(cell, 'next') && hasOnlyNumbers(cell);
}

function hasOnlyNumbers(root: Element): boolean {
  for (let node = root.firstChild; node; node = getNextNode(node, root)) {
    if (node.type === 'text' && /[^\d\s.:|]/.test(node.text)) return false;
  }
  return true;
}
