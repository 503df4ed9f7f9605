import type { AssemblyOptions, AssemblyResult, MetadataBlocks } from '../../content/assemble.js';
import { assembleContent } from '../../content/assemble.js';
import { BlockDecision, isKept } from '../../content/decisions.js';
import type { LayoutMedia, PageLayout } from '../../content/layout.js';
import { createNodeFilter } from '../../content/node-filter.js';
import { sigmoid } from '../../content/score-summary.js';
import type { Element, Node } from '../../html/tree.js';
import { createElement, Document } from '../../html/tree.js';
import { findClosest } from '../../html/walk.js';
import { getRootNode, sortInDocumentOrder } from '../../query/nodes.js';
import type { PageAnalysis } from '../analysis.js';
import type { StageChoice } from './choice.js';
import { ContentRegion, RegionMembership } from './region.js';

/** The input of rendering: a root element and a predicate for its descendants. */
export interface SelectedBody {
  readonly assembly: AssemblyResult;
  readonly root: Element;
  readonly isIncluded: (node: Node) => boolean;
}

/** A score low enough that no assembly rule includes the block. */
const EXCLUDED_LOG_ODDS = -12;

/** Selects the content blocks from the chosen stage's region and the model's scores. */
export function selectBody(
  analysis: PageAnalysis,
  choice: StageChoice,
  metadataBlocks: MetadataBlocks,
  options: AssemblyOptions,
): SelectedBody {
  const { document, layout, structure, scores } = analysis;
  const { region, bias, kept } = choice;
  if (region && bias.inside === Infinity) {
    const roots = kept && (sortInDocumentOrder([...region.roots, ...kept].filter(isInPage)) as Node[]);
    const entireRegion = roots ? new ContentRegion(layout, roots, region.stripped) : region;
    return selectEntireRegion(analysis, entireRegion, metadataBlocks);
  }
  const scoreOffsets = {
    [RegionMembership.Inside]: bias.inside,
    [RegionMembership.Outside]: -bias.outside,
    [RegionMembership.Stripped]: -Infinity,
  };
  const biasedScores = region
    ? scores.map((score, index) =>
        Math.max(EXCLUDED_LOG_ODDS, score + scoreOffsets[region.blocks[index] as RegionMembership]),
      )
    : scores;
  const assembly = assembleContent(structure, biasedScores, metadataBlocks, options);
  const keptMedia = kept && keepNodes(layout, kept, assembly.decisions);
  const isSelected = createNodeFilter(layout, assembly.decisions, keptMedia);
  if (!region) return { assembly, root: document.body, isIncluded: isSelected };

  const dropped = new Set(region.stripped);
  for (const root of kept ? [...region.roots, ...kept] : region.roots) {
    // The body that the user's pattern selects may be inside an element that a standard rule strips.
    for (let ancestor: Node | null = root; ancestor && dropped.size > 0; ancestor = ancestor.parent)
      dropped.delete(ancestor);
  }
  for (const { element, box } of bias.outside === Infinity ? layout.media : [])
    if (region.boxes[box.index] === RegionMembership.Outside && !keptMedia?.has(element))
      dropped.add(element);
  return { assembly, root: document.body, isIncluded: (node) => isSelected(node) && !dropped.has(node) };
}

/** Rebuilding the page may have detached a node that a rule matched. */
const isInPage = (node: Node) => getRootNode(node) instanceof Document;

/** Marks the blocks in `nodes` as kept, except the title and hidden descendants. Returns the media in `nodes`. */
function keepNodes(layout: PageLayout, nodes: readonly Node[], decisions: Int8Array): Set<Element> {
  const region = new ContentRegion(layout, nodes, new Set());
  const hidden = findHiddenBoxes(layout, region);
  for (const { index, box } of layout.blocks) {
    const isDropped = !isKept(decisions[index]) && decisions[index] !== BlockDecision.Title;
    if (isDropped && region.blocks[index] === RegionMembership.Inside && !hidden[box.index])
      decisions[index] = BlockDecision.KeptByPattern;
  }
  const isKeptMedia = ({ element, box }: LayoutMedia) =>
    !hidden[box.index] && findClosest(element, (ancestor) => region.roots.has(ancestor));
  return new Set(layout.media.filter(isKeptMedia).map(({ element }) => element));
}

/**
 * Selects all of `region` except its title and hidden descendants. A hidden root is kept, because it was
 * selected explicitly.
 */
function selectEntireRegion(
  { document, layout, scores }: PageAnalysis,
  region: ContentRegion,
  { titleBlocks }: MetadataBlocks,
): SelectedBody {
  const dropped = new Set([...region.stripped, ...layout.hiddenInlines]);
  const hidden = findHiddenBoxes(layout, region);
  for (const { index, element } of layout.boxes) if (hidden[index]) dropped.add(element);
  const decisions = Int8Array.from(layout.blocks, ({ index, box }) => {
    if (hidden[box.index]) return BlockDecision.Hidden;
    return region.blocks[index] === RegionMembership.Inside
      ? BlockDecision.AboveThreshold
      : BlockDecision.BelowThreshold;
  });
  const titles = titleBlocks.filter(({ index }) => decisions[index] === BlockDecision.AboveThreshold);
  // If the region contains only the title, the title is the content.
  if (decisions.filter((decision) => decision === BlockDecision.AboveThreshold).length > titles.length) {
    for (const { index, textNodes } of titles) {
      decisions[index] = BlockDecision.Title;
      for (const node of textNodes) dropped.add(node);
    }
  }
  for (const root of region.roots) dropped.delete(root);
  const assembly: AssemblyResult = { decisions, probabilities: scores.map(sigmoid), expectedF1: 1 };
  return {
    assembly,
    root: moveIntoContainer(region.roots, document.body),
    isIncluded: (node) => !dropped.has(node),
  };
}

/** Returns, per box, whether it is hidden by an element inside `region`. */
function findHiddenBoxes({ boxes }: PageLayout, region: ContentRegion): Uint8Array {
  const hidden = new Uint8Array(boxes.length);
  for (const { index, hiddenBy, element, parent } of boxes) {
    if (!hiddenBy || !parent || region.roots.has(element)) continue;
    hidden[index] =
      hiddenBy.index === index
        ? Number(region.boxes[index] === RegionMembership.Inside)
        : hidden[parent.index];
  }
  return hidden;
}

/** Browsers do not render these elements. Selecting one selects its children. */
const UNRENDERED_CONTAINER_TAGS = new Set(['noscript', 'template']);

const isText = (node: Node | null) => node?.type === 'text';

/**
 * Moves the outermost of `nodes` into one element. Each gets its own wrapper, except that text stays with its
 * adjacent siblings.
 */
function moveIntoContainer(nodes: ReadonlySet<Node>, body: Element): Element {
  if (findClosest(body, (element) => nodes.has(element))) return body;
  const outermost = [...nodes].filter(
    ({ parent }) => parent && !findClosest(parent, (element) => nodes.has(element)),
  );
  const [first] = outermost;
  if (outermost.length === 1 && first.type === 'element' && !UNRENDERED_CONTAINER_TAGS.has(first.tag))
    return first;
  const continuesPrevious = outermost.map(
    (node, index) => node.previous === outermost[index - 1] && [node, node.previous].some(isText),
  );
  const root = createElement('div');
  outermost.forEach((node, index) => {
    if (!continuesPrevious[index]) root.append(createElement('div'));
    const wrapper = root.lastChild as Element;
    if (node.type === 'element' && UNRENDERED_CONTAINER_TAGS.has(node.tag)) wrapper.adoptChildren(node);
    else wrapper.append(node);
  });
  body.append(root);
  return root;
}

/** Returns the reason for a block's decision if the stage made it, or `undefined` if the model did. */
export function getStageReason(
  { region, bias }: StageChoice,
  { decisions }: AssemblyResult,
  index: number,
): string | undefined {
  if (decisions[index] === BlockDecision.KeptByPattern) return undefined;
  const membership = region?.blocks[index];
  if (membership === RegionMembership.Stripped) return 'a pattern strips it';
  if (membership === RegionMembership.Outside && bias.outside === Infinity && !isKept(decisions[index]))
    return 'it is outside the matched body';
  return bias.inside === Infinity && decisions[index] === BlockDecision.AboveThreshold
    ? 'it is in the matched body'
    : undefined;
}
