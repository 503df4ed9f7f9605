import { decodeLatin1 } from '../../../core/bytes.js';
import { decodeCodePage } from '../code-pages.js';
import type { DocumentProperties } from '../converter.js';

/** The `\info` group follows the font, colour and style tables, which are far shorter than this. */
const HEADER_BYTES = 1_000_000;
const MAX_INFO_BYTES = 16_384;
/** A Unicode escape with its substitute for older readers, or a run of bytes in the file's code page. */
const TEXT_RUN = /\\u(-?\d+) ?(?:\\'\w\w|[^\\])?|(?:\\'\w\w|\\[\\{}]|[^\\])+|\\[a-z]+\d* ?/g;

/** Reads the metadata in the `\info` group of an RTF file. */
export function readRtfInfo(bytes: Uint8Array): DocumentProperties {
  const start = Buffer.from(bytes.subarray(0, HEADER_BYTES)).indexOf('{\\info');
  if (start < 0) return {};
  const info = decodeLatin1(bytes, start, start + MAX_INFO_BYTES);
  const codePage = Number(/\\ansicpg(\d+)/.exec(decodeLatin1(bytes, 0, MAX_INFO_BYTES))?.[1]);
  // A field with non-ASCII text may come twice, and the Unicode copy is the later one.
  const readGroup = (name: string) =>
    [...info.matchAll(new RegExp(`\\{\\\\${name}\\b ?((?:\\\\.|[^\\\\{}])*)\\}`, 'g'))].at(-1)?.[1];
  const readText = (name: string) =>
    readGroup(name)?.replace(TEXT_RUN, (run, code) => decodeRun(run, code, codePage));
  const readDate = (name: string) => {
    const [, ...parts] = /yr(\d{4})\\mo(\d+)\\dy(\d+)/.exec(readGroup(name) ?? '') ?? [];
    return parts.map((part) => part.padStart(2, '0')).join('-');
  };
  return {
    title: readText('title'),
    authors: readText('author')?.split(';'),
    published: readDate('creatim'),
    modified: readDate('revtim'),
    description: readText('doccomm') || readText('subject'),
  };
}

function decodeRun(run: string, unicodeValue: string | undefined, codePage: number): string {
  if (unicodeValue) return String.fromCharCode(Number(unicodeValue));
  if (/^\\[a-z]/.test(run)) return '';
  const latin1 = run.replace(/\\'(\w\w)|\\(.)|[\r\n]/g, (_, hex, character = '') =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : character,
  );
  return decodeCodePage(Buffer.from(latin1, 'latin1'), codePage);
}
