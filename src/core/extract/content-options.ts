// The only declaration of the content options. The library's validation, the CLI's flags, the HTTP schema,
// the settings of the `extract` filter and the cluster's job are all derived from it.
import { createOptionError } from '../errors.js';
import { isObject } from '../json.js';
import type { CssQuery } from '../query/css.js';
import { compileCss } from '../query/css.js';
import type { ChunkSizes } from '../render/chunk.js';
import { checkChunkSizes } from '../render/chunk.js';
import type { FormatName } from '../render/render.js';
import { FORMAT_NAMES } from '../render/render.js';

export const DEFAULT_MAX_PAGES = 20;

/** The value that each type of option takes. */
interface OptionValues {
  boolean: boolean;
  count: number;
  format: FormatName;
  selector: string;
  selectors: string | readonly string[];
  text: string;
  chunks: ChunkSizes;
}

export type OptionType = keyof OptionValues;

export interface OptionDeclaration {
  readonly type: OptionType;
  /** Shown by `--help`, the OpenAPI document and `unhusk filters`. */
  readonly description: string;
  /** For a boolean that is true by default. `description` then gives the effect of false. */
  readonly isOnByDefault?: true;
  /** The option shapes a `Page`, so it does not apply to a feed item, whose content is always HTML. */
  readonly isPageOnly?: true;
}

export const CONTENT_OPTIONS = {
  format: { type: 'format', description: 'the format of the content (default: markdown)', isPageOnly: true },
  selector: { type: 'selector', description: 'take the content from these elements; no match is an error' },
  prune: { type: 'boolean', description: "let the model remove boilerplate inside the selector's elements" },
  strip: { type: 'selectors', description: 'remove these elements before extraction' },
  section: {
    type: 'text',
    description: 'keep only the section with this anchor, heading or term; no match is an error',
    isPageOnly: true,
  },
  links: { type: 'boolean', description: 'keep only the text of links', isOnByDefault: true },
  images: { type: 'boolean', description: 'omit images', isOnByDefault: true },
  metadata: {
    type: 'boolean',
    description: 'leave the title, authors, dates and other metadata empty; the content is the same',
    isOnByDefault: true,
    isPageOnly: true,
  },
  frontMatter: { type: 'boolean', description: 'start Markdown with the metadata as YAML', isPageOnly: true },
  chunks: {
    type: 'chunks',
    description: 'add the content in chunks of at most this size, as in 2000 or 500,overlap=50,unit=tokens',
    isPageOnly: true,
  },
  outline: {
    type: 'boolean',
    description: 'add the headings, with their anchors and offsets',
    isPageOnly: true,
  },
  outlinks: { type: 'boolean', description: 'add every link of the page, menus included', isPageOnly: true },
  comments: { type: 'boolean', description: "add readers' comments" },
  structured: {
    type: 'boolean',
    description: 'add schema.org data, and the product, recipe, event, posts or items of the page',
    isPageOnly: true,
  },
  explain: {
    type: 'boolean',
    description: 'add the decision on each block and the source of each field',
    isPageOnly: true,
  },
  ocr: {
    type: 'boolean',
    description: 'do not read scans and images, even if the OCR packages are installed',
    isOnByDefault: true,
  },
  maxPages: {
    type: 'count',
    description: `the maximum number of pages to fetch for one article (default: ${DEFAULT_MAX_PAGES})`,
  },
} as const satisfies Record<string, OptionDeclaration>;

type Declarations = typeof CONTENT_OPTIONS;
export type ContentOptionName = keyof Declarations;

/** What to keep of a page and how to write it. It is plain data, so it can be sent to a thread or a machine. */
export type ContentOptions = {
  -readonly [Name in ContentOptionName]?: OptionValues[Declarations[Name]['type']];
};

/** The content options that apply to a feed item. */
export type ItemOptionName = {
  [Name in ContentOptionName]: Declarations[Name] extends { isPageOnly: true } ? never : Name;
}[ContentOptionName];

export const CONTENT_OPTION_ENTRIES = Object.entries(CONTENT_OPTIONS) as [
  ContentOptionName,
  OptionDeclaration,
][];

export const CONTENT_OPTION_NAMES = CONTENT_OPTION_ENTRIES.map(([name]) => name);

export const ITEM_OPTION_NAMES = CONTENT_OPTION_ENTRIES.flatMap(([name, { isPageOnly }]) =>
  isPageOnly ? [] : (name as ItemOptionName),
);

/** Copies the content options that are set in `options`, and nothing else. */
export function pickContentOptions(
  options: ContentOptions,
  names: readonly ContentOptionName[] = CONTENT_OPTION_NAMES,
): ContentOptions {
  return Object.fromEntries(
    names.flatMap((name) => (options[name] === undefined ? [] : [[name, options[name]]])),
  );
}

export function compileSelectors(selectors: string | readonly string[] = []): CssQuery[] {
  try {
    return [selectors].flat().map(compileCss);
  } catch (cause) {
    throw createOptionError((cause as Error).message);
  }
}

/** Parses the form of `chunks` in a flag or a query string, `500,overlap=50,unit=tokens`, without validating it. */
export function parseChunkSizes(text: string): Record<string, string | number> {
  return Object.fromEntries(
    text.split(',').map((part) => {
      const [value, name = 'size'] = part
        .split('=')
        .map((word) => word.trim())
        .reverse();
      return [name, /^\d+$/.test(value) ? Number(value) : value];
    }),
  );
}

const isCount = (value: unknown) => typeof value === 'number' && value >= 1;
const isString = (value: unknown) => typeof value === 'string';

/** For each type, its test and the words for a valid value. */
const VALIDATORS: Record<OptionType, readonly [isValid: (value: unknown) => boolean, expected: string]> = {
  boolean: [(value) => typeof value === 'boolean', 'true or false'],
  count: [isCount, '1 or more'],
  format: [
    (value) => typeof value === 'function' || FORMAT_NAMES.includes(value as FormatName),
    `${FORMAT_NAMES.join(', ')} or a function`,
  ],
  selector: [isString, 'a CSS selector'],
  selectors: [(value) => [value].flat().every(isString), 'a CSS selector or a list of them'],
  text: [(value) => isString(value) && value.trim() !== '', 'a text that is not blank'],
  chunks: [(value) => isObject(value) && isCount(value.size), '{ size } with a size of 1 or more'],
};

export function checkContentOptions(options: Partial<Record<ContentOptionName, unknown>>): void {
  for (const [name, { type }] of CONTENT_OPTION_ENTRIES) {
    const value = options[name];
    if (value === undefined) continue;
    const [isValid, expected] = VALIDATORS[type];
    // `chunks: wantsChunks && { size }` and `comments: null` are common ways to turn an option off.
    const isOff = !value && (type === 'boolean' || type === 'chunks');
    if (!isOff && !isValid(value))
      throw createOptionError(`${name} must be ${expected}, not ${JSON.stringify(value)}`);
    if (type === 'selector' || type === 'selectors') compileSelectors(value as string | string[]);
  }
  if (options.chunks) checkChunkSizes(options.chunks as ChunkSizes);
  if (options.frontMatter && (options.format ?? 'markdown') !== 'markdown')
    throw createOptionError('frontMatter requires the markdown format');
  if (options.frontMatter && options.metadata === false)
    throw createOptionError('frontMatter cannot be combined with metadata: false');
}
