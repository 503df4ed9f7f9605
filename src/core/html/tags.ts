/** Element categories, mostly from the HTML standard, as bit flags of `Element.traits`. */
export const Trait = {
  /** Has no content and no end tag. */
  Void: 1 << 0,
  /** Its content is text up to its end tag, not markup. */
  RawText: 1 << 1,
  /** Has block layout by default. */
  Block: 1 << 2,
  Heading: 1 << 3,
  /** Browsers do not render its content as page text. */
  Unrendered: 1 << 4,
  /** Is allowed in `<head>`. */
  Metadata: 1 << 5,
  /** Is reopened after being closed implicitly. */
  Formatting: 1 << 6,
  /** An inline element's end tag does not close elements outside it. */
  Special: 1 << 7,
  /** Tags inside it do not close elements outside it. */
  Scope: 1 << 8,
  ClosesParagraph: 1 << 9,
  /** Ends an unclosed `<svg>` or `<math>`. */
  ExitsForeign: 1 << 10,
  /** A row, cell, section, column or caption. */
  TablePart: 1 << 11,
  /** Contains only table parts; other content is moved before the table. */
  TableStructure: 1 << 12,
  /** May carry page-level metadata, or content that only scripts would display. */
  PageData: 1 << 13,
  /**
   * Is tracked by the parser: a link, a paragraph, or an element that switches between HTML, SVG and MathML.
   */
  Tracked: 1 << 14,
} as const;

export interface TagInfo {
  readonly name: string;
  readonly traits: number;
}

const HEADINGS = 'h1 h2 h3 h4 h5 h6';
const SECTIONS = `address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption figure
  footer form header hgroup hr li listing main menu nav ol p plaintext pre search section summary table ul xmp
  ${HEADINGS}`;
const TABLE_PARTS = 'caption col colgroup tbody td tfoot th thead tr';
const SCOPES = 'applet caption html marquee noscript object table td template th';

const TAGS_BY_TRAIT: Record<keyof typeof Trait, string> = {
  Void: 'area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr',
  RawText: 'iframe noembed noframes plaintext script style textarea title xmp',
  Block: `${SECTIONS} ${TABLE_PARTS} body html legend optgroup option`,
  Heading: HEADINGS,
  Unrendered: 'datalist head noembed noframes noscript rp script style template title',
  Metadata: 'base basefont bgsound link meta noframes noscript script style template title',
  Formatting: 'a b big code em font i nobr s small strike strong tt u',
  Special: `${SECTIONS} ${TABLE_PARTS} ${SCOPES} body button frameset head select`,
  Scope: SCOPES,
  ClosesParagraph: SECTIONS,
  ExitsForeign: `b big blockquote body br center code dd div dl dt em embed head hr i img li listing menu meta nobr ol
    p pre ruby s small span strong strike sub sup table tt u ul var ${HEADINGS}`,
  TablePart: TABLE_PARTS,
  TableStructure: 'table tbody tfoot thead tr',
  PageData: 'link meta noscript relative-time script style template time title',
  Tracked: 'a annotation-xml desc foreignobject math mtext p svg',
};

/** Frequent names with no traits, listed so that all their elements share one string. */
const TAGS_WITHOUT_TRAITS =
  'abbr audio cite circle clippath defs del g ins kbd label line lineargradient mark path picture polygon polyline q rect rt stop symbol use video';

const knownTags = new Map<string, TagInfo>();
for (const [trait, names] of [...Object.entries(TAGS_BY_TRAIT), ['', TAGS_WITHOUT_TRAITS]]) {
  for (const name of names.split(/\s+/)) {
    const traits = (knownTags.get(name)?.traits ?? 0) | (Trait[trait as keyof typeof Trait] ?? 0);
    knownTags.set(name, { name: internString(name), traits });
  }
}

/** Property keys are interned, which makes `tag === 'div'` a pointer comparison. */
function internString(name: string): string {
  return Object.keys({ [name]: true })[0];
}

/**
 * Unknown names are interned too: V8 compiles a slower comparison at any site that has seen a non-interned
 * string.
 */
const unknownTags = new Map<string, TagInfo>();
const MAX_UNKNOWN_TAGS = 2000;

/** Returns the tag for a lower-case element `name`. An unknown element has no traits. */
export function getTagByName(name: string): TagInfo {
  let tag = knownTags.get(name) ?? unknownTags.get(name);
  if (tag) return tag;
  if (unknownTags.size === MAX_UNKNOWN_TAGS) unknownTags.clear();
  tag = { name: internString(name), traits: 0 };
  unknownTags.set(tag.name, tag);
  return tag;
}

/** Size of the open-addressing hash table, in which each known name is at or near its initial slot. */
const SLOT_COUNT = 1024;
const tagsBySlot: (TagInfo | undefined)[] = Array.from({ length: SLOT_COUNT });
const hashesBySlot = new Int32Array(SLOT_COUNT);

/** Adds the character `code` to the case-insensitive 32-bit `hash` of a tag name. */
export const updateNameHash = (hash: number, code: number): number =>
  (Math.imul(hash, 131) + (code | 0x20)) | 0;

for (const tag of knownTags.values()) {
  let hash = 0;
  for (let index = 0; index < tag.name.length; index++)
    hash = updateNameHash(hash, tag.name.charCodeAt(index));
  let slot = hash & (SLOT_COUNT - 1);
  while (tagsBySlot[slot]) slot = (slot + 1) % SLOT_COUNT;
  tagsBySlot[slot] = tag;
  hashesBySlot[slot] = hash;
}

/** Looks up a known tag by the `hash` of its name, without allocating a string. */
export function findTagByHash(hash: number): TagInfo | undefined {
  let slot = hash & (SLOT_COUNT - 1);
  while (tagsBySlot[slot] !== undefined && hashesBySlot[slot] !== hash) slot = (slot + 1) & (SLOT_COUNT - 1);
  return tagsBySlot[slot];
}
