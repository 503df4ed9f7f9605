import { type LayoutBlock, SPACE_NODE } from '../../content/layout.js';
import { containsNode } from '../../html/walk.js';
import type { DetectLanguage } from '../../metadata/language.js';
import { MetadataReader } from '../../metadata/metadata.js';
import { cleanAuthors, deduplicateNames } from '../../metadata/names.js';
import { toComparisonKey } from '../../metadata/text.js';
import type { FieldMatch } from '../../patterns/fields.js';
import { FIELD_BY_DIRECTIVE } from '../../patterns/fields.js';
import type { SegmentedPage } from '../analysis.js';
import type { ExtractionModels } from '../models.js';
import { containsTitle } from '../title-overlap.js';

/**
 * Reads the metadata. Site-specific rules take precedence over detected values; global rules only fill empty
 * fields.
 */
export function readMetadataFields(
  models: ExtractionModels,
  analysis: SegmentedPage,
  isPatternStale: () => boolean,
  detectLanguage: DetectLanguage | undefined,
): MetadataReader {
  const { markup, layout, url, baseUrl, rules, fieldMatches } = analysis;
  const readWithCandidates = (candidates: readonly FieldMatch[]) =>
    new MetadataReader({ markup, layout, url, baseUrl, candidates, detectLanguage }, models.metadata);
  const isForSite = ({ rule }: FieldMatch) => rules.getScope(rule) === 'site';
  const userMatches = fieldMatches.filter((match) => isForSite(match) && rules.isUserRule(match.rule));
  let reader = readWithCandidates(userMatches);
  if (rules.list.length === 0) return reader;
  const proposed = fieldMatches.filter((match) => isForSite(match) && !userMatches.includes(match));
  // Staleness is known only after scoring, which a link preview otherwise avoids.
  const standardMatches = proposed.length > 0 && isPatternStale() ? [] : proposed;
  const acceptedMatches = Object.values(FIELD_BY_DIRECTIVE).flatMap((field) => {
    const isForField = (match: FieldMatch) => match.field === field;
    if (!fieldMatches.some(isForField)) return [];
    if (!reader.getKnownField(field)) return fieldMatches.filter(isForField);
    return shouldOverride(standardMatches.filter(isForField), reader)
      ? standardMatches.filter(isForField)
      : [];
  });
  if (acceptedMatches.length > 0)
    reader = readWithCandidates(
      userMatches.concat(acceptedMatches.filter((match) => !userMatches.includes(match))),
    );
  reader.titleBlocks = findTitleBlocks(reader, analysis);
  clearAutodetectedFields(reader, analysis);
  return reader;
}

const MIN_TITLE_OVERLAP = 0.8;

/**
 * Whether a standard rule's `matches` should replace the detected value. They do not if they only add a label
 * or the site name to it, or if the title is not from a visible element.
 */
function shouldOverride(matches: readonly FieldMatch[], reader: MetadataReader): boolean {
  const [first] = matches;
  if (!first || first.field === 'published') return first !== undefined;
  if (first.field === 'title') {
    const isVisible = first.element !== undefined && first.element.tag !== 'title';
    return isVisible && !containsTitle(first.text, reader.getField('title')?.value ?? '', MIN_TITLE_OVERLAP);
  }
  const names = deduplicateNames(
    matches.flatMap(({ rule, text }) => (rule === first.rule ? cleanAuthors(text) : [])),
  );
  const authors = reader.getField('authors')?.value ?? [];
  const containsDetectedName = (name: string, index: number) =>
    toComparisonKey(name).includes(toComparisonKey(authors[index]));
  return names.length !== authors.length || !names.every(containsDetectedName);
}

/** Adds the blocks that a title rule matched to the title blocks, which are excluded from the content. */
function findTitleBlocks(reader: MetadataReader, analysis: SegmentedPage): readonly LayoutBlock[] {
  const { titleBlocks } = reader;
  const field = reader.getField('title');
  const element = analysis.fieldMatches.find(({ source }) => source === field?.source)?.element;
  if (!element) return titleBlocks;
  const title = toComparisonKey(field?.value ?? '');
  const isMatched = ({ textNodes }: LayoutBlock) =>
    textNodes.every((node) => node === SPACE_NODE || containsNode(element, node));
  const matched = analysis.layout.blocks.filter(
    (block) => block.wordCount <= title.length && isMatched(block) && !titleBlocks.includes(block),
  );
  return titleBlocks.concat(matched);
}

/** With `autodetect_on_failure: no`, clears each field that none of its rules matched. */
function clearAutodetectedFields(reader: MetadataReader, { rules, fieldMatches }: SegmentedPage): void {
  for (const directive of Object.keys(FIELD_BY_DIRECTIVE) as (keyof typeof FIELD_BY_DIRECTIVE)[]) {
    const field = FIELD_BY_DIRECTIVE[directive];
    const isFieldSource = ({ source }: FieldMatch) => source === reader.getField(field)?.source;
    if (rules.disablesFallback(directive) && !fieldMatches.some(isFieldSource)) reader.clearField(field);
  }
}
