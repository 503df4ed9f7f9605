import { type Command, InvalidArgumentError, Option } from 'commander';
import type {
  ContentOptionName,
  ContentOptions,
  OptionDeclaration,
  OptionType,
} from '../core/extract/content-options.js';
import {
  CONTENT_OPTION_NAMES,
  CONTENT_OPTIONS,
  parseChunkSizes,
  pickContentOptions,
} from '../core/extract/content-options.js';
import { FORMAT_NAMES } from '../core/render/render.js';
import { collectValues, parseCount } from './flag-parsers.js';
import { parsePositiveInteger } from './run/flags.js';

/** Each command defines its own `--explain`: it writes a report for a page, and a trace in a run. */
const FLAG_NAMES = CONTENT_OPTION_NAMES.filter((name) => name !== 'explain');

export interface ContentFlags extends Omit<ContentOptions, 'explain'> {
  maxBytes?: number;
  maxUnpackedBytes?: number;
}

const OPTION_FACTORIES: Record<OptionType, (flag: string, description: string) => Option> = {
  boolean: (flag, description) => new Option(flag, description),
  count: (flag, description) => new Option(`${flag} <count>`, description).argParser(parsePositiveInteger),
  format: (flag, description) => new Option(`-f, ${flag} <format>`, description).choices(FORMAT_NAMES),
  selector: (flag, description) => new Option(`${flag} <css>`, description),
  selectors: (flag, description) =>
    new Option(`${flag} <css>`, `${description} (repeatable)`).argParser(collectValues),
  text: (flag, description) => new Option(`${flag} <text>`, description),
  chunks: (flag, description) => new Option(`${flag} <size>`, description).argParser(parseChunksFlag),
};

function parseChunksFlag(text: string): unknown {
  const { size, overlap, unit, ...unknownSettings } = parseChunkSizes(text);
  const [unknownName] = Object.keys(unknownSettings);
  if (unknownName !== undefined)
    throw new InvalidArgumentError(`Expected size, overlap or unit, not "${unknownName}".`);
  return { size: parsePositiveInteger(String(size)), ...(overlap && { overlap }), ...(unit && { unit }) };
}

/** Adds a flag for each of the content options in `names`. */
export function addOptionFlags(command: Command, names: readonly ContentOptionName[]): Command {
  for (const name of names) {
    const { type, description, isOnByDefault }: OptionDeclaration = CONTENT_OPTIONS[name];
    const words = name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
    command.addOption(OPTION_FACTORIES[type](isOnByDefault ? `--no-${words}` : `--${words}`, description));
  }
  return command;
}

/** Adds the flags that select each document's content and its output format. */
export function addContentFlags(command: Command): Command {
  return addOptionFlags(command, FLAG_NAMES).option(
    '--max-unpacked-bytes <count>',
    'the maximum size of the decompressed text of a document',
    parseCount,
  );
}

/** Commander sets a `--no-` option to true by default. That is omitted, so that it overrides no config file. */
export function readOptionFlags(flags: ContentOptions, names: readonly ContentOptionName[]): ContentOptions {
  const isDefault = (name: ContentOptionName) => 'isOnByDefault' in CONTENT_OPTIONS[name] && flags[name];
  return pickContentOptions(
    flags,
    names.filter((name) => !isDefault(name)),
  );
}

export function toContentOptions(flags: ContentFlags): ContentFlags {
  const { maxBytes, maxUnpackedBytes } = flags;
  return { ...readOptionFlags(flags, FLAG_NAMES), maxBytes, maxUnpackedBytes };
}
