import type { FilterDocument } from './document.js';

/**
 * A row has one key per `dedupe` filter that it passed: a hash, followed by its part number in each later
 * split.
 */
const parseDuplicateKeys = (duplicateKey: unknown) =>
  typeof duplicateKey === 'string' ? duplicateKey.split(' ') : [];

export function withDuplicateKey(document: FilterDocument, hash: string): FilterDocument {
  const duplicateKey = [...parseDuplicateKeys(document.fields.duplicateKey), hash].join(' ');
  return document.with({ fields: { duplicateKey } });
}

/**
 * Parts inherit the keys of their document, so `partNumber` keeps them from being duplicates of each other.
 */
export function appendPartNumberToKeys(part: FilterDocument, partNumber: number): FilterDocument {
  const keys = parseDuplicateKeys(part.fields.duplicateKey).map((key) => `${key}.${partNumber}`);
  return keys.length > 0 ? part.with({ fields: { duplicateKey: keys.join(' ') } }) : part;
}

/**
 * Tracks the rows that have been written. The `dedupe` filter only adds a key to each row, because it may run
 * on any thread or machine; the writer drops the duplicates. Pass the rows of each input consecutively and in
 * order. In a resumed run, first pass the rows that are already written.
 *
 * @example
 * for (const row of rows) if (!duplicates.isRepeat(row)) write(row);
 */
export class Duplicates {
  /** Sharded by the first character of the hash, because a `Set` holds at most 16 million entries. */
  readonly #seenHashes = new Map<string, Set<string>>();
  /** For each key index, the first-seen document whose parts are currently arriving. */
  readonly #currentSplits: ({ hash: string; keys: Set<string> } | undefined)[] = [];

  /**
   * Whether this row, or the document that it was split from, was seen before. Returns false for a row
   * without a key.
   */
  isRepeat({ duplicateKey }: { duplicateKey?: string }): boolean {
    return parseDuplicateKeys(duplicateKey).some((key, keyIndex) => this.#isDuplicateKey(key, keyIndex));
  }

  #isDuplicateKey(key: string, keyIndex: number): boolean {
    const [hash] = key.split('.', 1);
    const currentSplit = this.#currentSplits[keyIndex];
    if (currentSplit?.hash === hash && key !== hash && !currentSplit.keys.has(key)) {
      currentSplit.keys.add(key);
      return false;
    }
    const hashes = this.#seenHashes.getOrInsertComputed(hash[0], () => new Set());
    const wasSeen = hashes.has(hash);
    hashes.add(hash);
    this.#currentSplits[keyIndex] = wasSeen || key === hash ? undefined : { hash, keys: new Set([key]) };
    return wasSeen;
  }
}
