import type { Element } from '../../../core/html/tree.js';
import { createElement } from '../../../core/html/tree.js';
import { appendElement } from './runs.js';

/** Writes footnotes and endnotes with DPUB-ARIA roles. */
export class FootnoteWriter {
  private readonly list = createElement('ol');
  private noteCount = 0;

  /** Appends a note reference to `parent`, and returns the element for the note's text. */
  addNote(parent: Element): Element {
    const id = `footnote-${++this.noteCount}`;
    const link = createElement('a', { href: `#${id}`, role: 'doc-noteref' }, [String(this.noteCount)]);
    parent.append(createElement('sup', { class: 'footnote-ref' }, [link]));
    return appendElement(this.list, 'li', { id });
  }

  appendTo(body: Element): void {
    if (this.noteCount > 0) body.append(createElement('section', { role: 'doc-endnotes' }, [this.list]));
  }
}
