import type { Element } from '../../../core/html/tree.js';
import type { DocumentProperties, DocumentSource } from '../converter.js';
import { openPackage, readCoreProperties } from '../office/part.js';
import { FootnoteWriter } from '../write/notes.js';
import { Numbering } from './numbering.js';
import type { DocxContext } from './story.js';
import { StoryConverter } from './story.js';
import { DocxStyles } from './styles.js';

/** Converts a Word document with its tracked changes accepted. Page headers and comments are omitted. */
export function convert(source: DocumentSource, body: Element): DocumentProperties {
  const root = openPackage(source);
  const main = root.requireRelated('officeDocument');
  const notes = new FootnoteWriter();
  const noteWriters = new Map<string, (note: Element) => void>();
  const writtenNotes = new Set<string>();
  const pendingNotes: [(note: Element) => void, Element][] = [];
  const context: DocxContext = {
    styles: new DocxStyles(main.findRelated('styles')?.readXml()),
    numbering: new Numbering(main.findRelated('numbering')?.readXml()),
    addNote(reference, parent) {
      const key = `${reference.name} ${reference.getAttribute('id')}`;
      const writeNote = noteWriters.get(key);
      if (!writeNote) root.archive.reportDamage('a footnote or endnote is missing');
      // Each note is written once, so a note that references itself cannot loop.
      if (!writeNote || writtenNotes.has(key)) return;
      writtenNotes.add(key);
      pendingNotes.push([writeNote, notes.addNote(parent)]);
    },
  };

  for (const kind of ['footnote', 'endnote']) {
    const part = main.findRelated(`${kind}s`);
    if (!part) continue;
    for (const note of part.readXml().getChildren(kind))
      noteWriters.set(`${kind}Reference ${note.getAttribute('id')}`, (target) =>
        new StoryConverter(part, context).write(note, target),
      );
  }
  new StoryConverter(main, context).write(main.readXml(), body);
  for (const [writeNote, note] of pendingNotes) writeNote(note);
  notes.appendTo(body);

  const properties = readCoreProperties(root);
  const pageCount = Number(root.findRelated('extended-properties')?.readXml().getChild('Pages')?.text);
  const { styles, partialReason } = context;
  return { ...properties, language: properties.language || styles.language, pageCount, partialReason };
}
