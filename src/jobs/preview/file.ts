import { decodeLatin1 } from '../../core/bytes.js';
import { decodeTextBytes } from '../../core/html/decode.js';
import { detectTypeBySignature, MEDIA_TYPES } from '../../core/media-types.js';
import { detectBinaryType } from '../../formats/documents/binary-type.js';
import { canConvert } from '../../formats/documents/convert.js';
import { detectType } from '../../formats/documents/detect.js';
import type { ResponseHead } from '../../runtime/net/response.js';
import type { Preview, PreviewFile, PreviewImage } from './card.js';
import { createMedia, PREVIEW_FIELDS, setCardField } from './card.js';
import { PREVIEW_DEFAULTS } from './card-options.js';
import type { LazyBody } from './download.js';
import { createFallbackCard } from './fallback-card.js';
import { HEADER_BYTES, isJpeg, JPEG_HEADER_BYTES, parseImageHeader } from './images/probe.js';
import type { PreviewSession } from './session.js';
import { MAX_LINE_LENGTH, truncateText } from './text.js';
import { getLastPathSegment } from './urls.js';

function getFileKind(type: string): PreviewFile['kind'] {
  if (type === MEDIA_TYPES.pdf) return 'pdf';
  if (type === MEDIA_TYPES.json) return 'text';
  const [topLevelType] = type.split('/');
  return (['image', 'video', 'audio', 'text'] as const).find((kind) => kind === topLevelType) ?? 'other';
}

/** Creates the card of a direct link to a file. Only a PDF or an Office file is downloaded completely. */
export async function createFileCard(
  session: PreviewSession,
  head: ResponseHead,
  body: LazyBody,
  sniffedType: string,
): Promise<Preview> {
  const { url, headers } = head;
  const { descriptionLength = PREVIEW_DEFAULTS.descriptionLength } = session.options;
  const card = createFallbackCard(url);
  const fileName = truncateText(
    parseAttachmentName(headers['content-disposition'] ?? '') ?? '',
    MAX_LINE_LENGTH,
  );
  const size = headers['content-length'] ? Number(headers['content-length']) : null;
  const type = await refineContainerType(sniffedType, body, (size ?? 0) <= session.maxBytes);
  const kind = getFileKind(type);
  const file: PreviewFile = {
    kind,
    name: fileName || getLastPathSegment(url) || null,
    type,
    size,
    pages: null,
  };
  if (fileName) setCardField(card, 'title', fileName, 'Content-Disposition');
  setCardField(card, 'type', type, 'file');

  if (kind === 'video' || kind === 'audio')
    setCardField(card, kind, createMedia(url, null, null, type), 'file');
  else if (kind === 'image') setCardField(card, 'image', await readImageFile(url, body), 'file');
  else if (kind === 'pdf') await addDocumentFields(card, file, session, body);
  else if (body.isComplete && isOfficeContainer(body.bytes) && canConvert(type))
    await addDocumentFields(card, file, session, body);
  else if (kind === 'text') {
    const text = decodeTextBytes(body.bytes, head.charset);
    setCardField(card, 'description', truncateText(text, descriptionLength), 'file');
  }
  if (body.isComplete) file.size = body.bytes.length;
  return { ...card, file, cutShort: card.cutShort ?? body.readError?.code ?? null };
}

function isOfficeContainer(bytes: Uint8Array): boolean {
  const containerTypes: (string | undefined)[] = [MEDIA_TYPES.zip, MEDIA_TYPES.cfb, MEDIA_TYPES.rtf];
  return containerTypes.includes(detectTypeBySignature(decodeLatin1(bytes, 0, 8)));
}

/** The directory that tells what a zip or compound file holds may be at its end, so the whole file is read. */
async function refineContainerType(type: string, body: LazyBody, fitsLimit: boolean): Promise<string> {
  if (!isOfficeContainer(body.bytes)) return type;
  if (fitsLimit) await body.read();
  const detected = body.isComplete ? detectType(body.bytes) : await detectBinaryType(body.bytes);
  return canConvert(detected) ? detected : type;
}

/** An SVG may contain scripts, so it is reported only as a file. */
async function readImageFile(url: string, body: LazyBody): Promise<PreviewImage | undefined> {
  let header = parseImageHeader(body.bytes) ?? parseImageHeader(await body.read(HEADER_BYTES));
  if (!header && isJpeg(body.bytes)) header = parseImageHeader(await body.read(JPEG_HEADER_BYTES));
  return header && header.type !== MEDIA_TYPES.svg ? { url, ...header, alt: null } : undefined;
}

async function addDocumentFields(
  card: Preview,
  file: PreviewFile,
  session: PreviewSession,
  body: LazyBody,
): Promise<void> {
  if ((file.size ?? 0) > session.maxBytes) {
    card.cutShort = 'too_large';
    return;
  }
  const bytes = await body.read();
  if (!body.isComplete) return;
  const { card: documentCard, pages = null } = await session.createDraft({
    bytes,
    kind: file.kind === 'pdf' ? 'pdf' : 'office',
  });
  for (const field of PREVIEW_FIELDS)
    if (documentCard[field]) setCardField(card, field, documentCard[field], documentCard.sources[field]);
  file.pages = pages;
}

/** Returns the file name in a `Content-Disposition` header, without any directory. */
function parseAttachmentName(header: string): string | undefined {
  const extended = /\bfilename\*\s*=\s*"?([\w-]+)'[\w-]*'([^;"]+)/i.exec(header);
  const plain = /\bfilename\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^;]+))/i.exec(header);
  const encodedName = extended?.[2] ?? plain?.[1]?.replace(/\\(["\\])/g, '$1') ?? plain?.[2];
  if (!encodedName) return undefined;
  // Header values are decoded as Latin-1, one character per byte.
  const bytes = encodedName.replace(/%([\da-f]{2})/gi, (_, hex) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  return (
    decodeTextBytes(Buffer.from(bytes, 'latin1'), extended?.[1]).split(/[/\\]/).at(-1)?.trim() || undefined
  );
}
