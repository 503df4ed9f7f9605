/** Metadata as plain data. A single value may be a string instead of an array. */
export type MetadataValues = Readonly<Record<string, string | readonly string[] | undefined>>;

type MetadataEntry = readonly [name: string, values: readonly string[]];

const NO_VALUES: readonly string[] = Object.freeze([]);

/** An immutable multimap with case-insensitive names and ordered values. */
export class Metadata implements Iterable<MetadataEntry> {
  readonly #entries: ReadonlyMap<string, MetadataEntry>;

  constructor(entries: ReadonlyMap<string, MetadataEntry> = new Map()) {
    this.#entries = entries;
  }

  all(name: string): readonly string[] {
    return this.#entries.get(name.toLowerCase())?.[1] ?? NO_VALUES;
  }

  first(name: string): string | undefined {
    return this.all(name)[0];
  }

  /** Returns a copy with `changes` applied. `undefined` or an empty array removes a name. */
  with(changes: MetadataValues): Metadata {
    const entries = new Map(this.#entries);
    for (const [name, value = NO_VALUES] of Object.entries(changes)) {
      const key = name.toLowerCase();
      const values = Object.freeze(Array.isArray(value) ? value.map(String) : [String(value)]);
      if (values.length === 0) entries.delete(key);
      else entries.set(key, Object.freeze([entries.get(key)?.[0] ?? name, values] as const));
    }
    return new Metadata(entries);
  }

  [Symbol.iterator](): Iterator<MetadataEntry> {
    return this.#entries.values();
  }

  toJSON(): Record<string, readonly string[]> {
    return Object.fromEntries(this);
  }
}
