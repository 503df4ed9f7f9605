import type { LayoutBlock, LayoutBox } from '../../src/core/content/layout.js';
import { getParagraphLength } from '../../src/core/content/structure.js';
import { parseFragment } from '../../src/core/html/parse.js';
import { getOuterHtml } from '../../src/core/html/serialize.js';
import type { Document, Element, Node } from '../../src/core/html/tree.js';
import { createElement } from '../../src/core/html/tree.js';
import { cloneTree, containsNode, findElement, findElements } from '../../src/core/html/walk.js';
import { alignWithReference } from '../alignment.js';
import type { GeneratedPage, LabelledPage } from '../corpus.js';
import { getSiteName } from '../corpus.js';
import { createSeededRandom, toShuffled } from '../random.js';
import { createReference, segmentDocument, segmentHtml } from './reference.js';
import { BOILERPLATE_TEMPLATES, CONTENT_TEMPLATES } from './templates.js';
import { isSourceArticle, listParagraphs, TextSource } from './text-source.js';

/** A real article whose body is one element, so that its content can be replaced. */
interface Frame {
  readonly document: Document;
  readonly body: Element;
  /** The children of `body` that are labelled paragraphs. */
  readonly paragraphs: readonly Element[];
  /** The first text node of each labelled block. */
  readonly contentNodes: ReadonlySet<Node>;
}

const SECOND_STORY = 'second-story';
/** Content kinds outnumber boilerplate kinds, so the latter are listed twice. */
const KINDS = [
  ...Object.keys(CONTENT_TEMPLATES),
  ...[1, 2].flatMap(() => [...Object.keys(BOILERPLATE_TEMPLATES), SECOND_STORY]),
];
const MIN_PARAGRAPH_COUNT = 5;
/** The ratio of the labelled text that a frame's body must contain, and of the body that must be labelled. */
const MIN_BODY_RATIO = 0.8;

/**
 * Puts known content, or known boilerplate, into one article of each site. The page keeps the URL of its frame and
 * takes its words from the same fold, so cross-validation never trains on any part of a test page.
 */
export function* synthesizePages(corpus: readonly LabelledPage[]): Generator<GeneratedPage> {
  const random = createSeededRandom(5);
  const articles = corpus.filter(isSourceArticle);
  const usedSites = new Set<string>();
  for (const page of toShuffled(articles, random)) {
    const site = getSiteName(page.url);
    const frame = usedSites.has(site) ? undefined : findFrame(page);
    if (!frame) continue;
    const kind = KINDS[usedSites.size % KINDS.length];
    usedSites.add(site);
    // `news` has the other languages and scripts.
    const sourceSet = random() < 0.3 ? 'news' : page.set;
    const candidates = articles.filter(
      (other) => other.fold === page.fold && other.set === sourceSet && other !== page,
    );
    const source = new TextSource(listParagraphs(toShuffled(candidates, random)[0] ?? page), random);
    const insertedNodes = editFrame(frame, kind, source);
    if (!insertedNodes) continue;
    const blocks = segmentDocument(frame.document).blocks.filter(
      ({ textNodes: [node] }) =>
        frame.contentNodes.has(node) ||
        insertedNodes.some((root) => root.type === 'element' && containsNode(root, node)),
    );
    const label = {
      id: `${page.set}-${page.id}`,
      url: page.url,
      type: kind,
      title: null,
      authors: null,
      published: null,
    };
    yield { label: { ...label, ...createReference(blocks) }, html: getOuterHtml(frame.document) };
  }
}

function findFrame(page: LabelledPage): Frame | undefined {
  const { document, layout } = segmentHtml(page.readHtml());
  const targets = alignWithReference(layout.blocks, page.text ?? '');
  const contentBlocks = layout.blocks.filter(({ index }) => targets[index] > 0.5);
  const paragraphsByParent = Map.groupBy(
    contentBlocks.filter((block) => getParagraphLength(block) > 0 && block.box.end - block.box.first === 1),
    ({ box }) => box.parent as LayoutBox,
  );
  const [body, paragraphs] = [...paragraphsByParent].sort((a, b) => b[1].length - a[1].length)[0] ?? [];
  if (!body || paragraphs.length < MIN_PARAGRAPH_COUNT || /^[ou]l$/.test(body.element.tag)) return undefined;
  const sumLengths = (blocks: LayoutBlock[]) => blocks.reduce((sum, { length }) => sum + length, 0);
  const bodyContentLength = sumLengths(contentBlocks.filter(({ index }) => body.containsBlock(index)));
  if (bodyContentLength < MIN_BODY_RATIO * Math.max(body.length, sumLengths(contentBlocks))) return undefined;
  return {
    document,
    body: body.element,
    paragraphs: paragraphs.map(({ box }) => box.element),
    contentNodes: new Set(contentBlocks.map(({ textNodes }) => textNodes[0])),
  };
}

/** Edits `frame` into a page of `kind`. Returns the inserted content, or `undefined` if the frame is unsuitable. */
function editFrame(frame: Frame, kind: string, source: TextSource): Node[] | undefined {
  const { body, paragraphs } = frame;
  const { tag, className } = paragraphs[1];
  const wrap = (html: string) =>
    getOuterHtml(createElement(tag, className ? { class: className } : {}, parseFragment(html)));
  if (kind === SECOND_STORY) return appendSecondStory(frame, source, wrap) ? [] : undefined;
  if (kind in BOILERPLATE_TEMPLATES) {
    const [boilerplate] = parseFragment(BOILERPLATE_TEMPLATES[kind](source, wrap));
    if (kind === 'gallery') source.pickItem(paragraphs.slice(1, -1)).after(boilerplate);
    else if (body.tag === 'body' || source.pickItem([true, false])) body.append(boilerplate);
    else body.after(boilerplate);
    return [];
  }
  // The content replaces the whole body, its ending or its middle.
  const startIndex = kind === 'short' ? 0 : source.pickInteger(0, 3);
  const lastParagraph = paragraphs[paragraphs.length - 1];
  const keepsEnding = startIndex > 0 && source.pickItem([true, false, false]);
  const nodes = parseFragment(CONTENT_TEMPLATES[kind](source, wrap));
  for (const node of nodes) paragraphs[startIndex].before(node);
  const { children } = body;
  const endIndex = children.indexOf(lastParagraph) + Number(!keepsEnding);
  for (const node of children.slice(children.indexOf(paragraphs[startIndex]), endIndex)) node.remove();
  return nodes;
}

/** Appends a copy of the article with another headline and text, as a page with infinite scrolling does. */
function appendSecondStory({ body }: Frame, source: TextSource, wrap: (html: string) => string): boolean {
  const isHeadline = ({ tag }: Element) => tag === 'h1';
  let story = body;
  while (story.parent && !findElement(story, isHeadline)) story = story.parent;
  if (story === body || ['body', 'html'].includes(story.tag) || !story.parent) return false;
  const copy = cloneTree(story);
  const bodyCopy = findElements(copy, () => true)[findElements(story, () => true).indexOf(body)];
  const headlineCopy = findElement(copy, isHeadline) as Element;
  const headline = source.takePhrase(5, 11);
  replaceChildren(headlineCopy, source.pickItem([headline, source.takeLink(headline)]));
  replaceChildren(
    bodyCopy,
    source.repeatItem(5, 30, () => wrap(source.takeParagraph())),
  );
  story.after(source.pickItem([copy, createElement('div', {}, [copy])]));
  return true;
}

function replaceChildren(element: Element, html: string): void {
  for (const child of element.children) child.remove();
  for (const child of parseFragment(html)) element.append(child);
}
