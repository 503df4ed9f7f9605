import { resolvePartPath, ZipArchive } from '../../archives/zip.js';
import type { XmlConsumer, XmlElement } from '../../xml/xml.js';
import type { DocumentProperties, DocumentSource } from '../converter.js';
import { createDamagedError } from '../errors.js';

interface Relationship {
  /** The last segment of its type URI, which is the same in Strict and Transitional OOXML. */
  kind: string;
  target: string;
  isExternal: boolean;
}

/** The optional parts that hold text. */
const CONTENT_KIND = /^(?:footnotes|endnotes|sharedStrings|chart|diagramData|notesSlide|drawing)$/;

/** A part of an Office Open XML package, with its relationships. The path '' denotes the package itself. */
export class PackagePart {
  readonly path: string;
  readonly archive: ZipArchive;
  private cachedRelationships: Map<string | undefined, Relationship> | undefined;

  constructor(archive: ZipArchive, path = '') {
    this.archive = archive;
    this.path = path;
  }

  /** Loaded lazily, because every slide references a layout and a master, which have many relationships. */
  private get relationships(): Map<string | undefined, Relationship> {
    if (this.cachedRelationships) return this.cachedRelationships;
    const fileNameStart = this.path.lastIndexOf('/') + 1;
    const relationshipsXml = this.archive.readOptionalXml(
      `${this.path.slice(0, fileNameStart)}_rels/${this.path.slice(fileNameStart)}.rels`,
    );
    this.cachedRelationships = new Map();
    for (const relationship of relationshipsXml?.getChildren() ?? []) {
      this.cachedRelationships.set(relationship.getAttribute('Id') ?? '', {
        kind: relationship.getAttribute('Type')?.split('/').at(-1) ?? '',
        target: relationship.getAttribute('Target') ?? '',
        isExternal: relationship.getAttribute('TargetMode') === 'External',
      });
    }
    return this.cachedRelationships;
  }

  readXml(consume?: XmlConsumer): XmlElement {
    return this.archive.readXml(this.path, consume);
  }

  /** Like `findRelated`, for a part with required content. Throws if it is missing. */
  requireRelated(idOrKind: string | undefined): PackagePart {
    const part = this.findRelated(idOrKind);
    if (!part) throw createDamagedError('a required content part is missing');
    return part;
  }

  findRelated(idOrKind: string | undefined): PackagePart | undefined {
    const relationship =
      this.relationships.get(idOrKind) ??
      [...this.relationships.values()].find(({ kind }) => kind === idOrKind);
    const path =
      relationship && !relationship.isExternal ? resolvePartPath(relationship.target, this.path) : undefined;
    if (this.archive.has(path)) return new PackagePart(this.archive, path);
    if (path && CONTENT_KIND.test(relationship?.kind ?? ''))
      this.archive.reportDamage(`its part ${path} is missing`);
    return undefined;
  }

  /** Returns the external URL that an `r:id` or `r:link` attribute refers to. */
  getExternalUrl(id: string | undefined): string | undefined {
    const relationship = this.relationships.get(id);
    return relationship?.isExternal ? relationship.target : undefined;
  }
}

/** Parts are encoded in UTF-8, or in UTF-16 with a byte order mark. */
export const openPackage = (source: DocumentSource) => new PackagePart(new ZipArchive(source, 'utf-8'));

export function readCoreProperties(root: PackagePart): DocumentProperties {
  const core = root.findRelated('core-properties')?.readXml();
  const readField = (fileNameStart: string) => core?.getChild(fileNameStart)?.text;
  return {
    title: readField('title'),
    authors: readField('creator')?.split(';'),
    published: readField('created'),
    modified: readField('modified'),
    description: readField('description') || readField('subject'),
    language: readField('language'),
  };
}
