import type { AlternatePage } from '../../pipeline/alternates.js';
import { findHeaderAlternate, findShellTarget, getParagraphLength } from '../../pipeline/alternates.js';
import type { HeaderMap } from '../../runtime/net/options.js';
import { createExtraction } from './page.js';
import type { PageSource } from './sources.js';

export interface RefreshInput {
  source: PageSource;
  headers: HeaderMap;
}

/** A cheap test that spares almost every page the analysis in `findRefresh`. */
export function mayRefresh({ source: { content }, headers }: RefreshInput): boolean {
  const text = typeof content === 'string' ? content : new TextDecoder().decode(content);
  return headers.refresh !== undefined || /http-equiv\s*=\s*["']?refresh/i.test(text);
}

/** Returns the page that a meta refresh or a `Refresh` header loads, by the same rules as for `extractUrl`. */
export function findRefresh({ source, headers }: RefreshInput): AlternatePage | undefined {
  const { analysis } = createExtraction(source.content, source);
  return (
    findShellTarget(analysis, ['refresh']) ??
    findHeaderAlternate(source.url, headers, getParagraphLength(analysis))
  );
}
