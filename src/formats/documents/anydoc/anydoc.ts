// The formats that the anydoc library parses: DOC, XLS, XLSB, PPT, RTF, ODS and ODP. It returns no metadata.

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type * as anydoc from '@firecrawl/anydoc-wasm';
import { initSync, toDocument } from '@firecrawl/anydoc-wasm';
import { createElement } from '../../../core/html/tree.js';
import { MEDIA_TYPES } from '../../../core/media-types.js';
import { isCompoundFileTruncated, readRootStreams } from '../../archives/compound-file.js';
import { ZipArchive } from '../../archives/zip.js';
import type { Converter, DocumentProperties, DocumentSource } from '../converter.js';
import { ConversionError, createDamagedError, createEncryptedError, END_IS_MISSING } from '../errors.js';
import { openOpenDocument, readOpenDocumentProperties } from '../odt/package.js';
import { PackagePart, readCoreProperties } from '../office/part.js';
import { readTextBoxLines } from './doc-text-boxes.js';
import { restoreTables } from './ppt-tables.js';
import { readRtfInfo } from './rtf-info.js';
import { readSummaryInformation } from './summary.js';
import { AnydocWriter } from './writer.js';
import { hasIntactRecords } from './xls.js';
import { expandShortCells } from './xlsb.js';

interface AnydocFormat {
  /** anydoc's name for the parser. All Excel formats share one. */
  parser: anydoc.Format;
  isSpreadsheet?: true;
  /** Runs before the parser, so that it also enforces `maxUnpackedBytes`. */
  readProperties(source: DocumentSource): DocumentProperties;
}

const FORMATS: Record<string, AnydocFormat> = {
  [MEDIA_TYPES.doc]: { parser: 'doc', readProperties: readCompoundFileProperties },
  [MEDIA_TYPES.ppt]: { parser: 'ppt', readProperties: readCompoundFileProperties },
  [MEDIA_TYPES.xls]: { parser: 'xlsx', isSpreadsheet: true, readProperties: readCompoundFileProperties },
  [MEDIA_TYPES.xlsb]: { parser: 'xlsx', isSpreadsheet: true, readProperties: readXlsbProperties },
  [MEDIA_TYPES.rtf]: { parser: 'rtf', readProperties: ({ bytes }) => readRtfInfo(bytes) },
  [MEDIA_TYPES.ods]: { parser: 'ods', isSpreadsheet: true, readProperties: readOdfProperties },
  [MEDIA_TYPES.odp]: { parser: 'odp', readProperties: readOdfProperties },
};

/** The parts of an XLSB file that hold text. */
const TEXT_PART = /\.(?:xml|bin|rels)$/;

initSync({
  module: readFileSync(createRequire(import.meta.url).resolve('@firecrawl/anydoc-wasm/anydoc_wasm_bg.wasm')),
});

export function createAnydocConverter(type: string): Converter {
  const { parser, isSpreadsheet, readProperties } = FORMATS[type];
  return {
    convert(source, body) {
      const properties = readProperties(source);
      const { bytes, maxUnpackedBytes } = source;
      const input = type === MEDIA_TYPES.xlsb ? expandShortCells(bytes, maxUnpackedBytes) : bytes;
      const document = parseDocument(input, parser);
      if (parser === 'ppt') document.blocks = restoreTables(document.blocks, bytes);
      const writer = new AnydocWriter(document);
      if (isSpreadsheet) writer.writeSheets(body);
      else writer.writeDocument(body);
      if (parser === 'doc')
        for (const line of readTextBoxLines(bytes)) body.append(createElement('p', {}, [line]));
      // The parser accepts an RTF file that ends anywhere.
      if (parser === 'rtf' && !hasBalancedGroups(bytes)) source.reportDamage?.(END_IS_MISSING);
      if (type === MEDIA_TYPES.xls && !hasIntactRecords(bytes))
        source.reportDamage?.('is damaged: a sheet has a corrupt record, so cells may be omitted');
      return properties;
    },
  };
}

function parseDocument(bytes: Uint8Array, parser: anydoc.Format): anydoc.Document {
  try {
    return toDocument(bytes, parser);
  } catch (error) {
    const { code, message } = error as Error & { code?: anydoc.ConvertErrorCode };
    if (code === 'encrypted') throw createEncryptedError();
    if (code === 'resourceLimit') throw new ConversionError('too_large', `exceeds a limit: ${message}`);
    if (code === 'unsupported') throw new ConversionError('unsupported_type', `cannot be read: ${message}`);
    throw createDamagedError(message);
  }
}

function hasBalancedGroups(rtf: Uint8Array): boolean {
  const [BACKSLASH, OPEN, CLOSE] = Buffer.from('\\{}');
  let depth = 0;
  for (let index = 0; index < rtf.length; index++) {
    if (rtf[index] === BACKSLASH) index++;
    else if (rtf[index] === OPEN) depth++;
    else if (rtf[index] === CLOSE && --depth === 0) return true;
  }
  return false;
}

function readCompoundFileProperties(source: DocumentSource): DocumentProperties {
  const { bytes } = source;
  if (isCompoundFileTruncated(bytes)) source.reportDamage?.(END_IS_MISSING);
  const stream = readRootStreams(bytes)?.get('\x05SummaryInformation')?.();
  return stream ? readSummaryInformation(stream) : {};
}

function readXlsbProperties(source: DocumentSource): DocumentProperties {
  const archive = new ZipArchive(source, 'utf-8');
  archive.verifyParts(TEXT_PART);
  return readCoreProperties(new PackagePart(archive));
}

function readOdfProperties(source: DocumentSource): DocumentProperties {
  const archive = openOpenDocument(source);
  archive.verifyParts(/^(?!content\.xml$).*\.xml$/);
  // Reading the main part also checks that it is complete.
  archive.readText('content.xml');
  return readOpenDocumentProperties(archive);
}
