/**
 * A page's content, independent of its markup. Every output format is written from it, and a formatter
 * function receives it. It is plain, JSON-safe data: strings are literal text, and URLs are sanitized.
 */
export interface Content {
  blocks: Block[];
  /** In the order of their first reference. */
  footnotes: Footnote[];
}

export interface Footnote {
  number: number;
  blocks: Block[];
}

/** Page numbers of a PDF, from 1. */
export interface PageRange {
  first: number;
  last: number;
}

/** In a PDF, each block without child blocks has `pages`. */
export type Block = BlockContent & { pages?: PageRange };

type BlockContent =
  | { type: 'paragraph'; content: Inline[]; verbatim?: Verbatim }
  | ({ type: 'heading'; level: number; content: Inline[]; verbatim?: Verbatim } & LinkTarget)
  | { type: 'quote'; blocks: Block[] }
  | { type: 'callout'; kind: CalloutKind; blocks: Block[] }
  | { type: 'figure'; blocks: Block[]; caption: Block[] }
  | { type: 'definitions'; entries: DefinitionEntry[] }
  | { type: 'codeBlock'; text: string; language?: string }
  | { type: 'mathBlock'; tex: string }
  | { type: 'embed'; url: string; title: string }
  | { type: 'rule' }
  | ListBlock
  | TableBlock;

/** Set on the blocks of a plain text file, only for Markdown and text output, which then escape nothing. */
export interface Verbatim {
  /** The white space before the block. */
  separator: string;
  /** The block's lines, if they differ from its content. */
  source?: string;
}

export interface LinkTarget {
  /** The URL fragments that lead here, without `#`. The first is the page's own permalink, if it has one. */
  anchors?: string[];
  /** Set on a later page of a paginated article: that page's URL. */
  pageUrl?: string;
}

export type CalloutKind = 'note' | 'tip' | 'important' | 'warning' | 'caution';

export interface ListBlock {
  type: 'list';
  /** The number of the first item. Undefined for a bulleted list. */
  start?: number;
  items: ListItem[];
}

export interface ListItem {
  blocks: Block[];
  /** Set on the items of a task list. */
  checked?: boolean;
}

export interface DefinitionEntry extends LinkTarget {
  term: Inline[];
  blocks: Block[];
}

export interface TableBlock {
  type: 'table';
  caption: Inline[];
  columns: number;
  /** The number of leading rows that are header rows. */
  headerRows: number;
  /** As in HTML, a cell that spans rows is listed only in its first row. */
  rows: TableCell[][];
}

export interface TableCell {
  blocks: Block[];
  header: boolean;
  /** The zero-based index of the cell's first column. */
  column: number;
  columnSpan: number;
  rowSpan: number;
}

export type Inline =
  | string
  | InlineSpan
  | { type: 'code'; text: string }
  | { type: 'math'; tex: string }
  | { type: 'image'; url: string; alt: string; width?: number; height?: number }
  | { type: 'ruby'; text: string; reading: string }
  | { type: 'footnote'; number: number }
  | { type: 'break' };

/**
 * A span is never empty, never starts or ends with a space, and is never nested in a span of the same type.
 */
export type InlineSpan =
  { type: InlineStyle; content: Inline[] } | { type: 'link'; url: string; content: Inline[] };

export type InlineStyle = 'strong' | 'emphasis' | 'strike' | 'superscript' | 'subscript' | 'highlight';
