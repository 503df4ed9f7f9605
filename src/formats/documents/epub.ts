import { parseHtml } from '../../core/html/parse.js';
import { Trait } from '../../core/html/tags.js';
import type { Element } from '../../core/html/tree.js';
import { findElements } from '../../core/html/walk.js';
import { cleanDeclaredText } from '../../core/metadata/text.js';
import { resolvePartPath, ZipArchive } from '../archives/zip.js';
import type { XmlElement } from '../xml/xml.js';
import type { DocumentProperties, DocumentSource } from './converter.js';
import { ConversionError, createDamagedError } from './errors.js';
import { appendElement } from './write/runs.js';

/**
 * XHTML allows any element to self-close. An HTML parser would read everything after `<title/>` as the title.
 */
const SELF_CLOSING_TAG = /<(?!(?:br|hr|img|meta|link|col|input)\b)([a-z][\w:-]*)(\s[^<>]*)?\/>/gi;
const HAS_SCHEME = /^[a-z][\w+.-]*:/i;

/** Writes a section for each chapter, in reading order. The table of contents is omitted. */
export function convert(source: DocumentSource, body: Element): DocumentProperties {
  const archive = new ZipArchive(source);
  const path = archive.readXml('META-INF/container.xml').findAll('rootfile')[0]?.getAttribute('full-path');
  if (!path) throw createDamagedError('META-INF/container.xml has no rootfile path');
  const packageDocument = archive.readXml(path);
  const chapters = listChapters(packageDocument, path, archive);
  const encryptedReferences =
    archive.readOptionalXml('META-INF/encryption.xml')?.findAll('CipherReference') ?? [];
  // Books without DRM also list their obfuscated fonts in encryption.xml.
  if (
    encryptedReferences.some((reference) =>
      chapters.has(resolvePartPath(reference.getAttribute('URI') ?? '', '')),
    )
  )
    throw new ConversionError('encrypted_document', 'is encrypted with DRM');
  for (const [chapter, id] of chapters) {
    const section = appendElement(body, 'section', { class: 'chapter', id });
    section.adoptChildren(parseHtml(archive.readText(chapter).replace(SELF_CLOSING_TAG, '<$1$2></$1>')).body);
    for (const element of findElements(section, () => true)) rewriteLinks(element, chapter, chapters);
  }
  return readEpubProperties(packageDocument.getChild('metadata') ?? packageDocument);
}

/** Maps the path of each chapter to the ID of its section. */
function listChapters(packageDocument: XmlElement, path: string, archive: ZipArchive): Map<string, string> {
  const items = new Map(packageDocument.findAll('item').map((item) => [item.getAttribute('id'), item]));
  const chapters = new Map<string, string>();
  for (const reference of packageDocument.findAll('itemref')) {
    const item = items.get(reference.getAttribute('idref'));
    if (!item) archive.reportDamage(`its manifest lacks the chapter ${reference.getAttribute('idref')}`);
    const isText =
      item?.getAttribute('media-type')?.includes('html') &&
      !/\bnav\b/.test(item.getAttribute('properties') ?? '');
    const chapter = isText && resolvePartPath(item?.getAttribute('href') ?? '', path);
    if (chapter && !chapters.has(chapter)) chapters.set(chapter, `chapter-${chapters.size + 1}`);
  }
  return chapters;
}

/**
 * Chapters are merged into one document, so IDs must be made unique and links between chapters become
 * fragment links.
 */
function rewriteLinks(element: Element, chapter: string, chapters: ReadonlyMap<string, string>): void {
  if (element.traits & Trait.Unrendered && element.traits & Trait.RawText) element.remove();
  if (!element.hasAttributes()) return;
  const { attributes } = element;
  const id = attributes.get('id') ?? (element.tag === 'a' ? attributes.get('name') : undefined);
  if (id) attributes.set('id', `${chapters.get(chapter)}-${id}`);
  if (!HAS_SCHEME.test(attributes.get('src') ?? '')) attributes.delete('src');
  const href = attributes.get('href');
  if (href === undefined || HAS_SCHEME.test(href)) return;
  const target = chapters.get(resolvePartPath(href, chapter));
  const fragment = href.split('#')[1];
  if (target) attributes.set('href', fragment ? `#${target}-${fragment}` : `#${target}`);
  else attributes.delete('href');
}

function readEpubProperties(metadata: XmlElement): DocumentProperties {
  const metas = metadata.findAll('meta');
  const findMetas = (property: string) =>
    metas.filter((element) => element.getAttribute('property') === property);
  const roles = new Map(findMetas('role').map((role) => [role.getAttribute('refines'), role.text.trim()]));
  const isAuthor = (creator: XmlElement) =>
    (creator.getAttribute('role') ?? roles.get(`#${creator.getAttribute('id')}`) ?? 'aut') === 'aut';
  const readField = (name: string) => metadata.findAll(name)[0]?.text;
  return {
    title: readField('title'),
    authors: metadata
      .findAll('creator')
      .filter(isAuthor)
      .map(({ text }) => text),
    published: readField('date'),
    modified: findMetas('dcterms:modified')[0]?.text,
    description: cleanDeclaredText(readField('description') ?? ''),
    language: readField('language'),
  };
}
