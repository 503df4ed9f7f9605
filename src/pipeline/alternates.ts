import { createHiddenPredicate } from '../core/content/visibility.js';
import type { PageAnalysis } from '../core/extract/analysis.js';
import type { ParsedPage } from '../core/extract/parse-page.js';
import { parseHtml } from '../core/html/parse.js';
import type { Document, Element } from '../core/html/tree.js';
import { getBaseUrl } from '../core/html/urls.js';
import { findElements } from '../core/html/walk.js';
import { findPatternLink } from '../core/patterns/links.js';
import { RuleMatcher } from '../core/patterns/match.js';
import type { HeaderMap } from '../runtime/net/options.js';
import { findRefreshHeaderTarget, findRefreshTarget } from './refresh.js';
import { isSameSite, toPageUrl } from './urls.js';

/** Pages that may replace the current one. */
export interface AlternatePage {
  kind: 'single-page' | 'refresh' | 'frame';
  /** The candidate with the most text is used. */
  urls: string[];
  /** The minimum text length of a candidate. With 0, the current page is useless without one. */
  minLength: number;
}

/** The target of a pattern's `single_page_link`. Such rules apply to the page before any `replace_string`. */
export function findSinglePageView(
  page: ParsedPage,
  source: string | Document,
  url?: string,
): AlternatePage | undefined {
  if (!page.rules.getFirst('single_page_link')) return undefined;
  const parseOriginal = () => (typeof source === 'string' ? parseHtml(source) : source);
  const document = page.isRewritten ? parseOriginal() : page.document;
  const link = findPatternLink(
    'single_page_link',
    page.rules,
    new RuleMatcher(document),
    getBaseUrl(document, url),
  );
  const target = toPageUrl(link);
  return target && target !== url ? { kind: 'single-page', urls: [target], minLength: 1 } : undefined;
}

/** A page with less paragraph text may be a shell: only a redirect to another page, or a frame around one. */
const MAX_SHELL_TEXT_LENGTH = 300;

export function getParagraphLength({ structure, layout }: PageAnalysis): number {
  return structure.paragraphLengthSums[layout.blocks.length];
}

export function findShellTarget(
  analysis: PageAnalysis,
  kinds: readonly AlternatePage['kind'][],
): AlternatePage | undefined {
  const textLength = getParagraphLength(analysis);
  const refresh = kinds.includes('refresh')
    ? findRefreshAlternate(textLength, (maxDelaySeconds) => findRefreshTarget(analysis, maxDelaySeconds))
    : undefined;
  return (
    refresh ??
    (textLength < MAX_SHELL_TEXT_LENGTH && kinds.includes('frame')
      ? findFrameAlternate(analysis, textLength)
      : undefined)
  );
}

/** A shell may show a countdown for this long before it refreshes. */
const MAX_SHELL_DELAY_SECONDS = 30;

/** The page that a response's `Refresh` header loads, if its own content has `textLength` characters. */
export function findHeaderAlternate(
  url: string,
  headers: HeaderMap,
  textLength: number,
): AlternatePage | undefined {
  return findRefreshAlternate(textLength, (maxDelaySeconds) =>
    findRefreshHeaderTarget(url, headers, maxDelaySeconds),
  );
}

function findRefreshAlternate(
  textLength: number,
  findTarget: (maxDelaySeconds?: number) => string | undefined,
): AlternatePage | undefined {
  const isShell = textLength < MAX_SHELL_TEXT_LENGTH;
  const target = findTarget(isShell ? MAX_SHELL_DELAY_SECONDS : undefined);
  return target ? { kind: 'refresh', urls: [target], minLength: isShell ? 0 : 1 } : undefined;
}

const MAX_FRAMES = 4;
/** The minimum ratio of a frame's text length to that of the page around it. */
const MIN_FRAME_TEXT_RATIO = 2;
const MIN_FRAME_LENGTH = 200;
/** Names of frames that do not hold the page's content. */
const WIDGET = /comment|\bads?\b|advert|banner|consent|cookie|login|newsletter|player|video|embed|\bmap/i;

function findFrameAlternate(
  { document, layout, url, baseUrl }: PageAnalysis,
  textLength: number,
): AlternatePage | undefined {
  const isWidget = (frame: Element) =>
    WIDGET.test(['id', 'class', 'name'].map((name) => frame.attribute(name) ?? '').join(' '));
  const isHidden = createHiddenPredicate([]);
  const visibleFrames = layout.media.filter(({ element, box }) => element.tag === 'iframe' && !box.hiddenBy);
  const urls = findElements(document, ({ tag }) => tag === 'frame')
    .concat(visibleFrames.map(({ element }) => element))
    .filter(
      (frame) => !isWidget(frame) && !isHidden(frame) && !/^[01](px)?$/.test(frame.attribute('height') ?? ''),
    )
    .flatMap((frame) => toPageUrl(frame.attribute('src'), baseUrl) ?? [])
    .filter((target) => url && target !== url && isSameSite(target, url));
  const minLength = Math.max(MIN_FRAME_LENGTH, MIN_FRAME_TEXT_RATIO * textLength);
  return urls.length > 0
    ? { kind: 'frame', urls: [...new Set(urls)].slice(0, MAX_FRAMES), minLength }
    : undefined;
}
