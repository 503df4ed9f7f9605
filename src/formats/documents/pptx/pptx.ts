import type { Element } from '../../../core/html/tree.js';
import { createElement, Text } from '../../../core/html/tree.js';
import type { XmlElement } from '../../xml/xml.js';
import type { DocumentProperties, DocumentSource } from '../converter.js';
import type { PackagePart } from '../office/part.js';
import { openPackage, readCoreProperties } from '../office/part.js';
import { isEmptyBlock } from '../write/paragraphs.js';
import { appendElement } from '../write/runs.js';
import { appendParagraphRuns, getPlaceholder, getPlaceholderType, listShapes, writeShape } from './shapes.js';

/** What a slide inherits: the shapes of its layout and the body text style of its master. */
interface SlideLayout {
  layoutShapes: XmlElement[];
  bodyStyle: XmlElement | undefined;
}

/**
 * Writes a section for each visible slide: its title, its shapes, then the speaker notes as a block quote.
 */
export function convert(source: DocumentSource, body: Element): DocumentProperties {
  const root = openPackage(source);
  const main = root.requireRelated('officeDocument');
  const getBodyStyle = memoizeByPath((master) =>
    master?.readXml().getChild('txStyles')?.getChild('bodyStyle'),
  );
  const getLayout = memoizeByPath((layout) => ({
    layoutShapes: layout ? listShapes(layout.readXml()) : [],
    bodyStyle: getBodyStyle(layout?.findRelated('slideMaster')),
  }));
  const slides = main.readXml().getChild('sldIdLst')?.getChildren() ?? [];
  let language: string | undefined;
  for (const entry of slides) {
    const part = main.requireRelated(entry.getPrefixedAttribute('id'));
    const slide = part.readXml();
    if (slide.getAttribute('show') !== undefined && !slide.isTrue('show')) continue;
    language ??= slide.findAll('rPr')[0]?.getAttribute('lang');
    writeSlide(
      slide,
      part,
      appendElement(body, 'section', { class: 'slide' }),
      getLayout(part.findRelated('slideLayout')),
    );
  }
  const properties = readCoreProperties(root);
  return { ...properties, language: properties.language || language, pageCount: slides.length };
}

/** Memoizes `read`, so that a layout or master is parsed once for all the slides that use it. */
function memoizeByPath<Value>(
  read: (part: PackagePart | undefined) => Value,
): (part: PackagePart | undefined) => Value {
  const cache = new Map<string | undefined, Value>();
  return (part) => {
    if (!cache.has(part?.path)) cache.set(part?.path, read(part));
    return cache.get(part?.path) as Value;
  };
}

function writeSlide(
  slide: XmlElement,
  part: PackagePart,
  section: Element,
  { layoutShapes, bodyStyle }: SlideLayout,
): void {
  const shapes = listShapes(slide);
  const title = shapes.find((shape) => /^(?:title|ctrTitle)$/.test(getPlaceholderType(shape) ?? ''));
  if (title) writeTitle(title, part, section);
  for (const shape of shapes) {
    if (shape === title) continue;
    const placeholderType = getPlaceholderType(shape);
    const index = getPlaceholder(shape)?.getAttribute('idx');
    const layoutShape = placeholderType
      ? layoutShapes.find((other) => getPlaceholder(other)?.getAttribute('idx') === index)
      : undefined;
    const isBody = placeholderType === 'body' || placeholderType === 'obj';
    writeShape(
      shape,
      part,
      section,
      isBody ? [layoutShape?.getChild('txBody')?.getChild('lstStyle'), bodyStyle] : [],
    );
  }
  writeNotes(part.findRelated('notesSlide'), section);
}

function writeTitle(shape: XmlElement, part: PackagePart, section: Element): void {
  const heading = createElement(section.previous ? 'h2' : 'h1');
  for (const line of shape.findAll('p')) {
    if (heading.firstChild) heading.append(new Text(' '));
    appendParagraphRuns(line, part, heading);
  }
  if (!isEmptyBlock(heading)) section.append(heading);
}

function writeNotes(part: PackagePart | undefined, section: Element): void {
  if (!part) return;
  const notes = createElement('blockquote', { class: 'speaker-notes' });
  for (const shape of listShapes(part.readXml())) writeShape(shape, part, notes);
  if (!isEmptyBlock(notes)) section.append(notes);
}
