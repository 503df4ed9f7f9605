const MAX_HEADER_BYTES = 32;
/** An entry, or the header of a subsection: the number of its first object and its length. */
const TABLE_LINE = /^(?:(\d{10}) \d{5} ([nf])|(\d+) +\d+)$/;

/**
 * Whether an entry of the last cross-reference table is malformed or does not point at its object. PDFium checks
 * only the first entry, and reads any other such object as null.
 */
export function hasCorruptCrossReferences(data: Buffer): boolean {
  const file = data.subarray(Math.max(0, data.indexOf('%PDF')));
  const readText = (offset: number) => file.toString('latin1', offset, offset + MAX_HEADER_BYTES);
  const start = Number(/^startxref\s+(\d+)/.exec(readText(Math.max(0, file.lastIndexOf('startxref'))))?.[1]);
  if (!start || !readText(start).startsWith('xref')) return false;
  const table = file.toString('latin1', start + 'xref'.length, file.indexOf('trailer', start));
  let objectNumber = 0;
  for (const line of table.trim().split(/[\r\n]+/)) {
    const [match, offset, state, firstNumber] = TABLE_LINE.exec(line.trim()) ?? [];
    if (!match) return true;
    // Some applications mark an unused object with the offset 0.
    if (state === 'n' && Number(offset) > 0 && Number.parseInt(readText(Number(offset)), 10) !== objectNumber)
      return true;
    objectNumber = firstNumber ? Number(firstNumber) : objectNumber + 1;
  }
  return false;
}
