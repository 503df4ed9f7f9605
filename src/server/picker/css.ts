import type { CSSToken } from '@csstools/css-tokenizer';
import { TokenType, tokenizer } from '@csstools/css-tokenizer';

export interface SanitizedCss {
  css: string;
  /** The `@import` rules, which are removed from `css`. */
  imports: { href: string; media: string }[];
}

/** Functions that read a string argument as a URL. */
const URL_FUNCTION = /^(?:url|src|image|(?:-webkit-)?image-set)$/i;
/** The viewer's frame is as tall as its content, so a length relative to its height would never settle. */
const VIEWPORT_HEIGHT_UNIT = /^[dls]?v(?:h|b|min|max)$/i;
const NOMINAL_VIEWPORT_HEIGHT_PX = 700;
/** Replaces removed text, so that the tokens on either side cannot join into a new one. */
const SEPARATOR = '/**/';

/**
 * Removes every URL from a stylesheet or a `style` attribute, except fragments. `inlineImage` may return a
 * `data:` URL to use instead of an image's URL.
 */
export function sanitizeCss(source: string, inlineImage: (href: string) => string | undefined): SanitizedCss {
  const { nextToken, endOfFile } = tokenizer({ css: source });
  const result: SanitizedCss = { css: '', imports: [] };

  /** Consumes tokens through the first `endType` outside nested brackets, and returns those before it. */
  function readUntil(endType: TokenType): CSSToken[] {
    const tokens: CSSToken[] = [];
    for (let depth = 0; !endOfFile();) {
      const token = nextToken();
      if (depth === 0 && token[0] === endType) break;
      if (token[0] === TokenType.Function || token[0] === TokenType.OpenParen) depth++;
      if (token[0] === TokenType.CloseParen && depth > 0) depth--;
      tokens.push(token);
    }
    return tokens;
  }

  function formatUrl(href: string | undefined): string {
    const url = href && (/^#[\w-]+$/.test(href) ? href : inlineImage(href));
    return url ? `${SEPARATOR}url("${url.replace(/["\\\n\r\f]/g, encodeURIComponent)}")` : ' none ';
  }

  function rewriteToken(token: CSSToken): string {
    switch (token[0]) {
      case TokenType.URL:
        return formatUrl(token[4].value);
      case TokenType.BadURL:
      case TokenType.Comment:
        return SEPARATOR;
      case TokenType.Function:
        return URL_FUNCTION.test(token[4].value)
          ? formatUrl(findHref(readUntil(TokenType.CloseParen)))
          : token[1];
      case TokenType.Dimension:
        return VIEWPORT_HEIGHT_UNIT.test(token[4].unit)
          ? ` ${(token[4].value * NOMINAL_VIEWPORT_HEIGHT_PX) / 100}px`
          : token[1];
      case TokenType.AtKeyword:
        return rewriteAtKeyword(token[4].value.toLowerCase()) ?? token[1];
      default:
        return token[1];
    }
  }

  function rewriteAtKeyword(name: string): string | undefined {
    if (name === 'font-face') readUntil(TokenType.CloseCurly);
    else if (name === 'import') result.imports.push(...parseImport(readUntil(TokenType.Semicolon)));
    else return undefined;
    return SEPARATOR;
  }

  while (!endOfFile()) result.css += rewriteToken(nextToken());
  return result;
}

const isHrefToken = (token: CSSToken) => token[0] === TokenType.URL || token[0] === TokenType.String;

function findHref(tokens: CSSToken[]): string | undefined {
  return tokens.find(isHrefToken)?.[4].value;
}

function parseImport(prelude: CSSToken[]): SanitizedCss['imports'] {
  const href = findHref(prelude);
  const conditions = prelude
    .slice(prelude.findIndex(isHrefToken) + 1)
    .map((token) => token[1])
    .join('');
  const media = conditions.replace(/^\s*\)|\b(?:layer|supports)\b(?:\([^)]*\))?/gi, '').trim();
  return href ? [{ href, media }] : [];
}
