import { ZipArchive } from '../../archives/zip.js';
import type { DocumentProperties, DocumentSource } from '../converter.js';
import { createEncryptedError } from '../errors.js';

/** Opens the archive of a text, spreadsheet or presentation. Throws if it is encrypted. */
export function openOpenDocument(source: DocumentSource): ZipArchive {
  const archive = new ZipArchive(source);
  if (archive.readOptionalXml('META-INF/manifest.xml')?.findAll('encryption-data').length)
    throw createEncryptedError();
  return archive;
}

export function readOpenDocumentProperties(archive: ZipArchive): DocumentProperties {
  const meta = archive.readOptionalXml('meta.xml')?.getChild('meta');
  const readField = (name: string) => meta?.getChild(name)?.text;
  return {
    title: readField('title'),
    // In OpenDocument, `creator` and `date` refer to the last edit.
    authors: (readField('initial-creator') || readField('creator'))?.split(';'),
    published: readField('creation-date'),
    modified: readField('date'),
    description: readField('description') || readField('subject'),
    language: readField('language'),
    pageCount: meta?.getChild('document-statistic')?.getUnsignedInt('page-count'),
  };
}
