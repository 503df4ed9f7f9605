import type { Element } from '../../../core/html/tree.js';
import type { DocumentProperties, DocumentSource } from '../converter.js';
import { BlockWriter } from '../write/blocks.js';
import { openOpenDocument, readOpenDocumentProperties } from './package.js';
import { OdtStyles } from './styles.js';
import { OdtBodyConverter } from './text.js';

/** Converts an OpenDocument text with its tracked changes accepted. Page headers and comments are omitted. */
export function convert(source: DocumentSource, body: Element): DocumentProperties {
  const archive = openOpenDocument(source);
  const content = archive.readXml('content.xml');
  const styles = new OdtStyles(archive.readOptionalXml('styles.xml'), content);
  const converter = new OdtBodyConverter(archive, styles);
  converter.convertBlocks(content.getChild('body') ?? content, new BlockWriter(body));
  converter.notes.appendTo(body);

  const properties = readOpenDocumentProperties(archive);
  return { ...properties, language: properties.language || styles.language };
}
