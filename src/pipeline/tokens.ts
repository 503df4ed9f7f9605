import type { ChunkOptions } from '../core/render/chunk.js';

type Tokenizer = typeof import('gpt-tokenizer/encoding/o200k_base');

/** Text such as `<|endoftext|>` in a page is counted as ordinary text, and is no error. */
const ENCODE_OPTIONS = { disallowedSpecial: new Set<string>() };

let tokenizer: Tokenizer | undefined;

/** Counts the tokens of `text` in OpenAI's `o200k_base` encoding. The first call loads the vocabulary. */
export function countTokens(text: string): number {
  // This module is in the build's core chunk, which can have no static import.
  tokenizer ??= process.getBuiltinModule('module').createRequire(import.meta.url)(
    'gpt-tokenizer/encoding/o200k_base',
  ) as Tokenizer;
  return tokenizer.countTokens(text, ENCODE_OPTIONS);
}

/** Supplies the `measure` for sizes in tokens. */
export function withTokenMeasure<Options extends ChunkOptions>(options: Options): Options {
  return options.unit === 'tokens' ? { ...options, measure: options.measure ?? countTokens } : options;
}
