import type { AssemblyRule } from '../content/assembly/rules.js';
import { selectCommentBlocks } from '../content/comments.js';
import type { PageLayout } from '../content/layout.js';
import { createNodeFilter } from '../content/node-filter.js';
import type { Document, Node } from '../html/tree.js';
import type { DetectLanguage } from '../metadata/language.js';
import { getDetectorSample } from '../metadata/language.js';
import type { MetadataReader } from '../metadata/metadata.js';
import { stripAttributes } from '../patterns/edits.js';
import type { Content } from '../render/content.js';
import { readWithPostHeadings } from '../structured/post-headings.js';
import { PageStructure } from '../structured/structured.js';
import type { MatchedPage, PageAnalysis, SegmentedPage } from './analysis.js';
import { analyzePage, matchPatterns, segmentPage } from './analysis.js';
import type { SelectedBody } from './cascade/body.js';
import { getStageReason, selectBody } from './cascade/body.js';
import type { StageChoice } from './cascade/choice.js';
import { chooseStage } from './cascade/choice.js';
import { readMetadataFields } from './cascade/fields.js';
import type { Explanation } from './explain/explanation.js';
import { explainBlocks, markFootnotesKept, Stopwatch } from './explain/explanation.js';
import type { ExtractionModels } from './models.js';
import { getBuiltInModels } from './models.js';
import type { ExtractOptions } from './options.js';
import { includesImages, includesLinks } from './options.js';
import { resolveOutlinks } from './outlinks.js';
import type { ParsedPage } from './parse-page.js';
import { parsePage } from './parse-page.js';
import type { ExtractionResult } from './result.js';
import { classifyStatus } from './status/status.js';

/** What cross-validation and benchmarks replace. */
export interface ExtractionOverrides {
  models?: ExtractionModels;
  /** Records the time of each stage. With `explain` there is always one. */
  stopwatch?: Stopwatch;
  /** Bypasses the cascade. */
  choice?: StageChoice;
  /** Replaces the assembly rules. */
  rules?: readonly AssemblyRule[];
}

/**
 * The stages of extracting one page, in order. Every interface goes through this class. A stage runs once, when
 * it or a later one is first read, so a caller that needs only the title does not pay for rendering.
 */
export class Extraction {
  readonly url: string | undefined;
  readonly parsed: ParsedPage;
  readonly #options: ExtractOptions;
  readonly #overrides: ExtractionOverrides;
  readonly #stopwatch: Stopwatch | undefined;
  #detectLanguage: DetectLanguage | undefined;
  #matched: MatchedPage | undefined;
  #segmented: SegmentedPage | undefined;
  #analysis: PageAnalysis | undefined;
  #choice: StageChoice | undefined;
  #metadata: MetadataReader | undefined;
  #body: SelectedBody | undefined;

  /** Parses `page`. A tree is modified in place. */
  constructor(page: string | Document, options: ExtractOptions, overrides: ExtractionOverrides = {}) {
    this.url = options.url?.toString();
    this.#options = options;
    this.#overrides = overrides;
    this.#stopwatch = overrides.stopwatch ?? (options.explain ? new Stopwatch() : undefined);
    this.#detectLanguage = options.metadata === false ? undefined : options.detectLanguage;
    this.#choice = overrides.choice;
    this.parsed = parsePage(page, options, this.#stopwatch);
  }

  get matched(): MatchedPage {
    this.#matched ??= matchPatterns(this.parsed, this.url, this.#stopwatch);
    return this.#matched;
  }

  get layout(): PageLayout {
    return this.#segmentedPage.layout;
  }

  get analysis(): PageAnalysis {
    this.#analysis ??= analyzePage(this.#models, this.#segmentedPage, this.#stopwatch);
    return this.#analysis;
  }

  /** The text that the language must be detected from, if the page does not declare one. See `setLanguage`. */
  get languageSample(): string | undefined {
    return this.#options.metadata === false ? undefined : getDetectorSample(this.parsed.markup, this.layout);
  }

  /** Stands in for the `detectLanguage` option when detection is asynchronous. Call it before `metadata`. */
  setLanguage(language: string | undefined): void {
    this.#detectLanguage = () => language;
  }

  get metadata(): MetadataReader {
    if (this.#metadata) return this.#metadata;
    const isPatternStale = () => this.#cascadeChoice.isStale === true;
    this.#metadata = readMetadataFields(
      this.#models,
      this.#segmentedPage,
      isPatternStale,
      this.#detectLanguage,
    );
    return this.#metadata;
  }

  get body(): SelectedBody {
    if (this.#body) return this.#body;
    const options = { includesImages: includesImages(this.#options), rules: this.#overrides.rules };
    const choice = this.#cascadeChoice;
    const { titleBlocks, bylineBlocks } = this.metadata;
    // Fields are read before a stage can move nodes.
    if (this.#options.metadata !== false) this.metadata.readAllFields();
    this.#stopwatch?.recordLap('metadata');
    this.#body = selectBody(this.analysis, choice, { titleBlocks, bylineBlocks }, options);
    this.#stopwatch?.recordLap('assemble');
    return this.#body;
  }

  classifyStatus(): ReturnType<typeof classifyStatus> {
    const { document, markup, layout } = this.analysis;
    const isChosen = this.#cascadeChoice.bias.inside === Infinity;
    return classifyStatus({
      document,
      markup,
      layout,
      decisions: this.body.assembly.decisions,
      isExplicitSelection: isChosen,
    });
  }

  createPageStructure(): PageStructure {
    const { assembly, isIncluded } = this.body;
    const selection = { decisions: assembly.decisions, isIncluded };
    return new PageStructure(this.#models.pageType, this.analysis, this.metadata, selection);
  }

  /** Runs the remaining stages. */
  toResult(): ExtractionResult {
    const { document, layout, structure, baseUrl, rules, isNativeAd } = this.analysis;
    const { comments, explain } = this.#options;
    const links = includesLinks(this.#options);
    const images = includesImages(this.#options);
    const leadImage = images && rules.getFlag('insert_detected_image') && this.metadata.getField('image');
    const { assembly, root, isIncluded } = this.body;
    // `section` may name the title, so that is also kept until the page is formatted.
    const metadata =
      this.#options.metadata === false ? this.metadata.readFields(['title', 'url']) : this.metadata.metadata;
    stripAttributes(rules, document);
    const pageStructure = this.createPageStructure();
    const { method } = this.#cascadeChoice;
    const threadPosts = method !== 'selector' && pageStructure.isThread ? pageStructure.posts : [];
    this.#stopwatch?.recordLap('pageType');
    const footnotes: (readonly Node[])[] = [];
    const content = readWithPostHeadings(root, threadPosts, 2, {
      filter: isIncluded,
      baseUrl,
      links,
      images,
      onFootnote: (nodes) => footnotes.push(nodes),
    });
    if (leadImage) prependImage(leadImage.value, content);
    const { status, reason } = this.classifyStatus();
    const confidence = Math.round(assembly.expectedF1 * 100) / 100;
    const result: ExtractionResult = {
      content,
      metadata,
      pageType: pageStructure.pageType,
      method,
      status,
      confidence,
    };
    if (rules.faults.length > 0) result.patternFaults = rules.faults;
    if (isNativeAd) result.nativeAd = true;
    const { linkIndex } = this.parsed;
    if (linkIndex) result.outlinks = resolveOutlinks(linkIndex, baseUrl, root, isIncluded);
    if (comments) {
      const isComment = createNodeFilter(layout, selectCommentBlocks(structure, assembly.decisions));
      result.comments = readWithPostHeadings(document.body, pageStructure.posts, 3, {
        filter: isComment,
        baseUrl,
        links,
        images: false,
      });
    }
    this.#stopwatch?.recordLap('render');
    if (this.#options.structured) {
      result.structured = pageStructure.readData({ baseUrl, links, images: this.#options.images });
      this.#stopwatch?.recordLap('structured');
    }
    if (explain) {
      const explanation = this.#explain(reason, pageStructure.sources);
      const blocks = markFootnotesKept(explanation.blocks, layout, new Set(footnotes.flat()));
      result.explanation = { ...explanation, blocks };
    }
    return result;
  }

  get #models(): ExtractionModels {
    return this.#overrides.models ?? getBuiltInModels();
  }

  get #segmentedPage(): SegmentedPage {
    this.#segmented ??= segmentPage(this.matched, this.#stopwatch);
    return this.#segmented;
  }

  get #cascadeChoice(): StageChoice {
    this.#choice ??= chooseStage(this.analysis, this.#options);
    return this.#choice;
  }

  #explain(statusReason: string, structuredSources: Record<string, string>): Explanation {
    const choice = this.#cascadeChoice;
    const { assembly } = this.body;
    return {
      sources: {
        content: choice.source,
        status: statusReason,
        ...(this.#options.metadata !== false && this.metadata.sources),
        ...structuredSources,
      },
      timings: this.#stopwatch?.timings ?? {},
      blocks: explainBlocks(this.analysis.structure, assembly, this.#models.content).map((block, index) => ({
        ...block,
        fate: getStageReason(choice, assembly, index) ?? block.fate,
      })),
    };
  }
}

/** Inserts the image at `url` before the content, unless the content is empty or has an image. */
function prependImage(url: string, { blocks }: Content): void {
  // Quotes within text are escaped in JSON, so only an image node matches.
  if (blocks.length === 0 || JSON.stringify(blocks).includes('"type":"image"')) return;
  blocks.unshift({ type: 'paragraph', content: [{ type: 'image', url, alt: '' }] });
}
