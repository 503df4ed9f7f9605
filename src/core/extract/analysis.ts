import type { PageHints } from '../content/hints.js';
import type { PageLayout } from '../content/layout.js';
import { scoreBlocks } from '../content/score.js';
import { StructuralFeatures } from '../content/structure.js';
import { getBaseUrl } from '../html/urls.js';
import type { PatternResult } from '../patterns/apply.js';
import { applyRules } from '../patterns/apply.js';
import { RuleMatcher } from '../patterns/match.js';
import type { Stopwatch } from './explain/explanation.js';
import type { ExtractionModels } from './models.js';
import type { ParsedPage } from './parse-page.js';
import { prepareLayout, readPageHints } from './prepare.js';

/** A page with the matches of its site's patterns. */
export interface MatchedPage extends ParsedPage, PatternResult {
  readonly url: string | undefined;
  readonly baseUrl: string | undefined;
  readonly hints: PageHints;
}

export interface SegmentedPage extends MatchedPage {
  readonly layout: PageLayout;
}

/** The input of every stage of the cascade, before one of them is chosen. */
export interface PageAnalysis extends SegmentedPage {
  readonly structure: StructuralFeatures;
  /** The model's log-odds for each block. */
  readonly scores: Float32Array;
}

// Each stage adds its fields to one object, as spreading them into a new one is several times slower.

export function matchPatterns(page: ParsedPage, url: string | undefined, stopwatch?: Stopwatch): MatchedPage {
  const { document, markup, rules } = page;
  const hints = readPageHints(markup, url);
  stopwatch?.recordLap('markup');
  const baseUrl = getBaseUrl(document, url ?? (hints.url || undefined));
  const matches = applyRules(rules, new RuleMatcher(document), baseUrl);
  stopwatch?.recordLap('patterns');
  return Object.assign(page, { url, baseUrl, hints }, matches);
}

export function segmentPage(page: MatchedPage, stopwatch?: Stopwatch): SegmentedPage {
  const layout = prepareLayout(page.document, page.markup);
  stopwatch?.recordLap('blocks');
  return Object.assign(page, { layout });
}

export function analyzePage(
  models: ExtractionModels,
  page: SegmentedPage,
  stopwatch?: Stopwatch,
): PageAnalysis {
  const structure = new StructuralFeatures(page.layout, page.hints);
  stopwatch?.recordLap('outline');
  const scores = scoreBlocks(structure, models.content);
  stopwatch?.recordLap('score');
  return Object.assign(page, { structure, scores });
}
