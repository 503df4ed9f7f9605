import { createOptionError } from '../../core/errors.js';

/** Parses chain syntax: `a,b:c` is a choice between `a` and `b`, followed by `c`. */
export function parseChain(text: string): readonly (readonly string[])[] {
  if (!text.trim()) return [];
  const chain = text.split(':').map((choice) => choice.split(',').map((name) => name.trim()));
  if (chain.flat().includes('')) throw createOptionError(`The chain "${text}" has an empty step`);
  return chain;
}
