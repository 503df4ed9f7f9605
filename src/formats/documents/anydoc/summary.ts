import { decodeCodePage } from '../code-pages.js';
import type { DocumentProperties } from '../converter.js';

/** Property identifiers of the SummaryInformation stream; see [MS-OLEPS] 2.25.1. */
const PROPERTY_IDS = {
  codePage: 1,
  title: 2,
  subject: 3,
  author: 4,
  comments: 6,
  created: 12,
  saved: 13,
  pages: 14,
};
const SET_OFFSET_POSITION = 44;
/** From 1601, where a FILETIME starts, to 1970. */
const FILETIME_EPOCH_MS = 11_644_473_600_000;

/** Reads the metadata of an Office 97–2003 file. A corrupt stream gives none, as the text does not depend on it. */
export function readSummaryInformation(stream: Buffer): DocumentProperties {
  try {
    return readPropertySet(stream.subarray(stream.readUInt32LE(SET_OFFSET_POSITION)));
  } catch (error) {
    if (error instanceof RangeError) return {};
    throw error;
  }
}

function readPropertySet(set: Buffer): DocumentProperties {
  const values = new Map<number, Buffer>();
  for (let index = 1; index <= set.readUInt32LE(4); index++)
    values.set(set.readUInt32LE(8 * index), set.subarray(set.readUInt32LE(8 * index + 4) + 4));
  const codePage = values.get(PROPERTY_IDS.codePage)?.readUInt16LE();
  const readText = (id: number) => {
    const value = values.get(id);
    return value && decodeCodePage(value.subarray(4, 4 + value.readUInt32LE()), codePage).split('\0', 1)[0];
  };
  const readDate = (id: number) => {
    const timeMs = Number((values.get(id)?.readBigUInt64LE() ?? 0n) / 10_000n) - FILETIME_EPOCH_MS;
    return timeMs > 0 ? new Date(timeMs).toISOString() : undefined;
  };
  return {
    title: readText(PROPERTY_IDS.title),
    authors: readText(PROPERTY_IDS.author)?.split(';'),
    published: readDate(PROPERTY_IDS.created),
    modified: readDate(PROPERTY_IDS.saved),
    description: readText(PROPERTY_IDS.comments) || readText(PROPERTY_IDS.subject),
    pageCount: values.get(PROPERTY_IDS.pages)?.readUInt32LE(),
  };
}
