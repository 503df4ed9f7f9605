import { unescape as percentDecoded } from 'node:querystring';
import { crc32, inflateRawSync } from 'node:zlib';
import { decodeHtmlBytes } from '../../core/html/decode.js';
import type { DocumentSource } from '../documents/converter.js';
import {
  createDamagedError,
  createDecompressionLimitError,
  createEncryptedError,
  createTruncatedError,
} from '../documents/errors.js';
import type { XmlConsumer, XmlElement } from '../xml/xml.js';
import { isXmlTruncated, parseXml } from '../xml/xml.js';
import type { ZipEntry } from './zip-directory.js';
import { METHOD_STORED, readZipDirectory, toEntryKey } from './zip-directory.js';

/** A zip archive whose parts are decompressed on demand, so unused parts such as images cost nothing. */
export class ZipArchive {
  private readonly entries: Map<string, ZipEntry>;
  private readonly maxBytes: number;
  private readonly charset: string | undefined;
  private readonly onDamage: DocumentSource['reportDamage'];
  private decompressedBytes = 0;

  /**
   * If the format specifies the `charset` of its parts, passing it skips the search for an encoding
   * declaration.
   */
  constructor({ bytes, maxUnpackedBytes, reportDamage }: DocumentSource, charset?: string) {
    const entries = readZipDirectory(bytes);
    if (!entries) throw createTruncatedError();
    this.entries = entries;
    this.maxBytes = maxUnpackedBytes;
    this.charset = charset;
    this.onDamage = reportDamage;
  }

  has(path: string | undefined): path is string {
    return path !== undefined && this.entries.has(toEntryKey(path));
  }

  /** Decodes an XML or HTML part. */
  readText(path: string): string {
    const entry = this.entries.get(toEntryKey(path));
    if (!entry) throw createDamagedError(`its part ${path} is missing`);
    const text = decodeHtmlBytes(this.decompressEntry(entry), this.charset);
    if (isXmlTruncated(text)) this.reportDamage(`its part ${path} is truncated`);
    return text;
  }

  /** Records that some content is missing, although the rest can be read. */
  reportDamage(detail: string): void {
    this.onDamage?.(createDamagedError(detail).message);
  }

  /** Checks the size and checksum of each part whose path matches `pattern`, for a library that reads them itself. */
  verifyParts(pattern: RegExp): void {
    for (const [path, entry] of this.entries) if (pattern.test(path)) this.decompressEntry(entry);
  }

  /** Parses a part and returns its root element. */
  readXml(path: string, consume?: XmlConsumer): XmlElement {
    return parseXml(this.readText(path), consume);
  }

  readOptionalXml(path: string | undefined): XmlElement | undefined {
    return this.has(path) ? this.readXml(path) : undefined;
  }

  private decompressEntry(entry: ZipEntry): Uint8Array {
    const bytes = decompressZipEntry(entry, this.maxBytes, this.decompressedBytes);
    this.countBytes(bytes.length);
    return bytes;
  }

  /**
   * Counts `length` against `maxBytes`. Text that is stored once and output repeatedly is counted each time.
   */
  countBytes(length: number): void {
    this.decompressedBytes += length;
    if (this.decompressedBytes > this.maxBytes) throw createDecompressionLimitError(this.maxBytes);
  }
}

/** Limits the actual output to what `usedBytes` leaves of `maxBytes`, as declared sizes cannot be trusted. */
export function decompressZipEntry(entry: ZipEntry, maxBytes: number, usedBytes = 0): Uint8Array {
  const { name, data, method, crc, isEncrypted } = entry;
  if (isEncrypted) throw createEncryptedError();
  try {
    const bytes =
      method === METHOD_STORED ? data : inflateRawSync(data, { maxOutputLength: maxBytes - usedBytes + 1 });
    if (crc32(bytes) === crc) return bytes;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE')
      throw createDecompressionLimitError(maxBytes);
  }
  throw createDamagedError(`its part ${name} cannot be decompressed`);
}

/** Resolves `href` against the part at `basePath`. */
export function resolvePartPath(href: string, basePath: string): string {
  return percentDecoded(URL.parse(href, `part:/${basePath}`)?.pathname.slice(1) ?? href);
}
