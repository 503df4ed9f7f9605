import type { Element, Node } from '../../html/tree.js';
import { containsNode, findElements, getTextContent } from '../../html/walk.js';
import type { Block, Footnote } from '../content.js';
import type { FlowBuilder } from '../flow.js';
import { flattenToInlines } from '../inlines.js';
import { toPlainText } from '../text.js';
import { findNearStart, readShortText } from '../traversal.js';
import type { NoteSource } from './footnote-finder.js';
import { FootnoteFinder, getLocalFragment, toNoteSource } from './footnote-finder.js';
import { MAX_LABEL_LENGTH, parseFootnoteLabel, readFootnoteLabel } from './footnote-labels.js';
import {
  findAdjacentNote,
  findWrappedNote,
  hasNoteName,
  isSuperscriptMarker,
  listMarkerElements,
  listTargetIds,
  mayBeMarker,
  parseAttributeNote,
} from './footnote-popups.js';

const NOTE_WORDS = /fn|ftn|edn|foot|note|cite/i;
/** A longer sidenote is not compared with the footnotes. */
const MAX_COPY_LENGTH = 20_000;

/** The members of `ContentReader` that `FootnoteCollector` uses. */
export interface FootnoteContext {
  readonly baseUrl: string | undefined;
  readonly flow: FlowBuilder;
  isIncluded(node: Node): boolean;
  hasIncludedText(element: Element): boolean;
  markConsumed(node: Node): void;
  readConsumedNodes(nodes: readonly Node[]): Block[];
  readWhole<Result>(read: () => Result): Result;
  readUnfiltered<Result>(read: () => Result): Result;
}

interface FootnoteEntry {
  number: number;
  /** The label used in the page, which the footnote may repeat at its start. */
  label: string;
  source: NoteSource;
}

/**
 * Collects the footnotes that the content references. They are numbered by first reference, and read last.
 */
export class FootnoteCollector {
  private readonly notes = new Map<Element, FootnoteEntry>();
  private readonly consumed = new Set<Element>();
  /** The letters of each linked note, to recognise its copies. */
  private readonly noteKeys = new Set<string>();
  private readonly finder: FootnoteFinder;
  private readonly reader: FootnoteContext;
  private current: FootnoteEntry | undefined = undefined;

  constructor(root: Element, reader: FootnoteContext) {
    this.finder = new FootnoteFinder(root);
    this.reader = reader;
  }

  /** Returns the footnote that `link` references, if any. */
  findNote(link: Element): NoteSource | undefined {
    if (!link.attribute('href')?.includes('#') || !readFootnoteLabel(link)) return undefined;
    const fragment = getLocalFragment(link, this.reader.baseUrl);
    const names = `${fragment} ${link.attribute('class')} ${link.attribute('role')}`;
    const isReference = isSuperscriptMarker(link) || NOTE_WORDS.test(names);
    return fragment && isReference ? this.finder.findNote(link, fragment) : undefined;
  }

  /** Replaces `link` with a footnote reference. Returns false if it does not reference a footnote. */
  addLinkReference(link: Element): boolean {
    const source = this.findNote(link);
    if (!source) return false;
    if (!this.reader.hasIncludedText(link)) return true;
    const key = this.notes.has(source.element) ? '' : toNoteKey(source.nodes.map(getTextContent).join(''));
    if (key) this.noteKeys.add(key);
    this.addReference(source, readFootnoteLabel(link) as string);
    const popup =
      findAdjacentNote(link) ?? (link.parent?.tag === 'sup' ? findAdjacentNote(link.parent) : undefined);
    if (popup && this.isCopy(popup)) this.reader.markConsumed(popup);
    return true;
  }

  /** Replaces `marker` with a footnote reference, if it has a footnote that it does not link to. */
  addMarkerReference(marker: Element): boolean {
    if (!mayBeMarker(marker)) return false;
    const wrapped = findWrappedNote(marker);
    // A style sheet numbers an empty label or button.
    const isEmptyControl =
      marker.tag !== 'sup' && hasNoteName(marker) && readShortText(marker, MAX_LABEL_LENGTH) === '';
    const label = wrapped?.label ?? (isEmptyControl ? '' : readFootnoteLabel(marker));
    if (
      label === undefined ||
      !(isEmptyControl ? this.followsIncludedText(marker) : this.reader.hasIncludedText(marker))
    )
      return false;
    const source = wrapped ? toNoteSource(wrapped.note) : this.findMarkerNote(marker);
    return source !== undefined && this.addReference(source, label);
  }

  /** Replaces the sidenote `element` with a footnote reference at the same position. */
  addSidenoteReference(element: Element): boolean {
    return this.reader.hasIncludedText(element) && this.addReference(toNoteSource(element), '');
  }

  /** Whether `element` repeats a referenced footnote, as a sidenote or a tooltip does. */
  isCopy(element: Element): boolean {
    return (
      this.noteKeys.size > 0 && this.noteKeys.has(toNoteKey(readShortText(element, MAX_COPY_LENGTH) ?? ''))
    );
  }

  /** Whether `link`, in the footnote being read, only points back to a reference. */
  isBacklink(link: Element, text: string): boolean {
    if (!this.current || !getLocalFragment(link, this.reader.baseUrl)) return false;
    return (
      parseFootnoteLabel(text) !== undefined ||
      /back|return/i.test(`${text} ${link.attribute('class')} ${link.attribute('role')}`)
    );
  }

  readFootnotes(onFootnote?: (nodes: readonly Node[]) => void): Footnote[] {
    const { reader } = this;
    const footnotes: Footnote[] = [];
    // A footnote that references another one adds to the map during this loop.
    for (const note of this.notes.values()) {
      this.current = note;
      onFootnote?.(note.source.nodes);
      const readBlocks = () => reader.readConsumedNodes(note.source.nodes);
      let blocks = reader.readWhole(readBlocks);
      if (!/[\p{L}\p{N}]/u.test(toPlainText(flattenToInlines(blocks))))
        blocks = reader.readUnfiltered(readBlocks);
      footnotes.push({ number: note.number, blocks: withoutLabel(blocks, note.label) });
    }
    return footnotes;
  }

  private followsIncludedText({ previous }: Element): boolean {
    if (previous?.type === 'element') return this.reader.hasIncludedText(previous);
    return previous !== null && this.reader.isIncluded(previous);
  }

  private findMarkerNote(marker: Element): NoteSource | undefined {
    const link = marker.tag === 'a' ? marker : findNearStart(marker, ({ tag }) => tag === 'a');
    if (link && this.findNote(link)) return undefined;
    const adjacent = findAdjacentNote(marker);
    if (adjacent) return toNoteSource(adjacent);
    // A link to another page is kept as a link, and a backlink is no reference.
    if (this.current && link?.attribute('href')?.includes('#')) return undefined;
    if (link && !/^(?:#|javascript:|$)/.test(link.attribute('href') ?? '')) return undefined;
    const elements = listMarkerElements(marker);
    if (elements.some(hasNoteName) || isSuperscriptMarker(marker)) {
      for (const element of elements) {
        const source = listTargetIds(element)
          .map((id) => this.finder.findNoteById(id))
          .find((note) => note && !containsNode(note.element, marker) && !readFootnoteLabel(note.element));
        if (source) return source;
        const note = parseAttributeNote(element);
        if (note) return toNoteSource(note);
      }
    }
    return this.finder.findUnlinkedNote(marker);
  }

  /** Removes the footnote `first` from the flow, along with the footnotes that it references. */
  private consumeNote(first: NoteSource): void {
    const pending = [first];
    for (let note = pending.pop(); note; note = pending.pop()) {
      const { element, nodes, labelElement } = note;
      if (this.consumed.has(element)) continue;
      this.consumed.add(element);
      for (const node of nodes.concat(element, labelElement ?? [])) this.reader.markConsumed(node);
      for (const node of nodes) {
        const links =
          node.type === 'element' ? [node].concat(findElements(node, ({ tag }) => tag === 'a')) : [];
        for (const link of links) {
          const cited = this.findNote(link);
          if (cited) pending.push(cited);
        }
      }
    }
  }

  private addReference(source: NoteSource, label: string): true {
    this.consumeNote(source);
    const note = this.notes.get(source.element) ?? { number: this.notes.size + 1, label, source };
    this.notes.set(source.element, note);
    this.reader.flow.addInline({ type: 'footnote', number: note.number });
    return true;
  }
}

/** A copy differs from its note in labels and backlinks, which have no letters. */
const toNoteKey = (text: string) => text.replace(/\P{L}/gu, '');

/** Removes the footnote's leading `label`, and the brackets that remain from a removed backlink. */
function withoutLabel(blocks: Block[], label: string): Block[] {
  const [first] = blocks;
  if (first?.type !== 'paragraph') return blocks;
  const { content } = first;
  const isLabel = (text: string) => ['', label].includes(text.replace(/[\s[\]().:,^]/g, ''));
  const [start] = content;
  if (typeof start === 'string') {
    const [word] = start.split(' ', 1);
    // A number without punctuation may start the sentence, as in "1 in 5 agreed".
    if (isLabel(start)) content.shift();
    else if (!/^\w+$/.test(word) && isLabel(word) && start !== word) content[0] = start.slice(word.length);
  } else if ('content' in start && start.type !== 'link' && isLabel(toPlainText(start.content)))
    content.shift();
  if (typeof content[0] === 'string') content[0] = content[0].trimStart();
  if (content[0] === '' || (typeof content[0] === 'object' && content[0].type === 'break')) content.shift();
  return content.length > 0 ? blocks : blocks.slice(1);
}
