import { createXPathError } from './syntax.js';

export interface XPathToken {
  kind: 'string' | 'number' | 'name' | 'symbol' | 'end';
  /** The source text, including the quotes of a string. */
  text: string;
  offset: number;
}

const NAME = String.raw`[A-Za-z_\u00c0-\ufffd][\w.\u00b7\u00c0-\ufffd-]*`;
const TOKEN_KINDS = ['string', 'number', 'name', 'symbol'] as const;
// libxml2 reads `///` as `//`, and site patterns rely on it.
const TOKEN = String.raw`("[^"]*"|'[^']*')|(\d+\.?\d*|\.\d+)|(${NAME}(?::(?:${NAME}|\*))?)|(\/+|::|\.\.|[!<>]=|[()[\]@,|+*=<>.-])|\s+`;

export function tokenizeXPath(source: string): XPathToken[] {
  const pattern = new RegExp(TOKEN, 'y');
  const tokens: XPathToken[] = [];
  for (let offset = 0; offset < source.length; offset = pattern.lastIndex) {
    const match = pattern.exec(source);
    if (!match) throw createXPathError(source, offset, describeInvalidCharacter(source[offset]));
    const kind = TOKEN_KINDS.find((_, group) => match[group + 1] !== undefined);
    if (kind) tokens.push({ kind, text: match[0] === '///' ? '//' : match[0], offset });
  }
  tokens.push({ kind: 'end', text: '', offset: source.length });
  return tokens;
}

function describeInvalidCharacter(character: string): string {
  if (character === '"' || character === "'") return 'unclosed string';
  return character === '$' ? 'undefined variable' : `unexpected "${character}"`;
}
