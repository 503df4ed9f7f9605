import { decodeTextBytes } from '../../core/html/decode.js';

/** The Windows code pages whose encoding label is not `windows-N`. */
const ENCODING_LABELS: Record<number, string> = {
  866: 'ibm866',
  932: 'shift_jis',
  936: 'gbk',
  949: 'euc-kr',
  950: 'big5',
  1200: 'utf-16le',
  10000: 'macintosh',
  20866: 'koi8-r',
  28592: 'iso-8859-2',
  50220: 'iso-2022-jp',
  51932: 'euc-jp',
  51949: 'euc-kr',
  54936: 'gb18030',
  65001: 'utf-8',
};

export function toEncodingLabel(codePage: number): string {
  return ENCODING_LABELS[codePage] ?? `windows-${codePage}`;
}

export function decodeCodePage(bytes: Uint8Array, codePage: number | undefined): string {
  return decodeTextBytes(bytes, codePage ? toEncodingLabel(codePage) : undefined);
}
