import { UnhuskError } from '../errors.js';
import type { Element } from '../html/tree.js';
import { getConditions, isMeaningful } from './conditions.js';
import type { Sample, SampleBlock } from './sample.js';
import { isKeptBlock, isVisible } from './sample.js';

/** Deeper elements are mostly content, whose structure differs between pages. */
const MAX_TEMPLATE_DEPTH = 8;
/**
 * Two pages share a template if they reach all minimums of one row: the ratio of the smaller page's paths that
 * they share, the number of shared texts, and the number of shared paths that end in a name. Of 10,000 pairs of
 * corpus pages from different hosts, 11 do, and most of those come from the same software.
 */
const TEMPLATE_CRITERIA = [
  { overlap: 0.1, textCount: 4, namedCount: 1 },
  { overlap: 0.3, textCount: 1, namedCount: 0 },
  { overlap: 0.7, textCount: 0, namedCount: 2 },
];
/** A page whose content is this much like another's is a copy, in which everything would seem to repeat. */
const MIN_COPY_OVERLAP = 0.9;
/** Text or an element is part of the template if it is on this ratio of the pages, and on at least two. */
const MIN_TEMPLATE_RATIO = 0.6;

/** What is compared between two pages. */
interface Signature {
  readonly sample: Sample;
  /** The paths of tags and names from `<body>` to its outer elements. */
  readonly paths: ReadonlySet<string>;
  readonly texts: ReadonlySet<string>;
  readonly content: ReadonlySet<string>;
}

function createSignature(sample: Sample): Signature {
  const { document, elements, blocks, getLength } = sample;
  const parents = new Map<Element | null, { path: string; depth: number }>([
    [document.body, { path: '', depth: 0 }],
  ]);
  const paths = new Set<string>();
  for (const element of elements) {
    const parent = parents.get(element.parent);
    if (!parent || parent.depth === MAX_TEMPLATE_DEPTH || getLength(element) === 0) continue;
    // An id may be derived from the page's title, so a class name is preferred.
    const names = getConditions(element)
      .filter(isMeaningful)
      .map(({ css }) => css);
    const path = `${parent.path} ${element.tag}${names.find((name) => name[0] !== '#') ?? names[0] ?? ''}`;
    parents.set(element, { path, depth: parent.depth + 1 });
    paths.add(path);
  }
  const texts = new Set(
    blocks
      .flatMap(({ nodes }) => nodes.map(({ text }) => text.trim()))
      .filter((text) => /\p{L}{2}/u.test(text)),
  );
  return { sample, paths, texts, content: new Set(blocks.filter(isKeptBlock).map(({ text }) => text)) };
}

function shareTemplate(first: Signature, second: Signature): boolean {
  const shared = first.paths.intersection(second.paths);
  const overlap = shared.size / Math.min(first.paths.size, second.paths.size);
  const textCount = first.texts.intersection(second.texts).size;
  const namedCount = [...shared].filter((path) => !/ [\w-]+$/.test(path)).length;
  return TEMPLATE_CRITERIA.some(
    (min) => overlap >= min.overlap && textCount >= min.textCount && namedCount >= min.namedCount,
  );
}

function isCopy(first: Signature, second: Signature): boolean {
  const sumLengths = (texts: ReadonlySet<string>) => [...texts].reduce((sum, { length }) => sum + length, 0);
  const sharedLength = sumLengths(first.content.intersection(second.content));
  return sharedLength > MIN_COPY_OVERLAP * sumLengths(first.content.union(second.content));
}

/** Pages are compared with only this many others, so that time is linear in their number. */
const MAX_COMPARED_PAGES = 20;

/** The pages that share a template, and the text that repeats across them. */
export class Template {
  readonly samples: readonly Sample[];
  /** Why each of the other pages is not used. */
  readonly warnings: string[] = [];
  /** The number of pages on which a part of the template occurs. A single page has no template. */
  readonly minPageCount: number;
  private readonly pageCounts = new Map<string, number>();

  /** Throws `no_template` if there are several `samples`, and no two of them share a template. */
  constructor(samples: readonly Sample[]) {
    this.samples = samples.length === 1 ? samples : this.selectSamples(samples.map(createSignature));
    this.minPageCount = Math.max(2, Math.ceil(MIN_TEMPLATE_RATIO * this.samples.length));
    for (const { blocks } of this.samples) {
      for (const text of new Set(blocks.filter(isVisible).map((block) => block.text)))
        this.pageCounts.set(text, (this.pageCounts.get(text) ?? 0) + 1);
    }
  }

  isRepeated({ text }: SampleBlock): boolean {
    return (this.pageCounts.get(text) ?? 0) >= this.minPageCount;
  }

  /** Whether the model keeps `block`, and its text differs between pages. */
  isContent(block: SampleBlock): boolean {
    return isKeptBlock(block) && !this.isRepeated(block);
  }

  private selectSamples(signatures: readonly Signature[]): Sample[] {
    const distinct: Signature[] = [];
    for (const signature of signatures) {
      const original = distinct.slice(0, MAX_COMPARED_PAGES).find((other) => isCopy(signature, other));
      if (original)
        this.warnings.push(`${signature.sample.name} has the same content as ${original.sample.name}`);
      else distinct.push(signature);
    }
    if (distinct.length === 1)
      throw new UnhuskError(
        'no_template',
        'The pages have the same content, so it cannot be told from their template; use different pages of the site',
      );
    const group = distinct
      .slice(0, MAX_COMPARED_PAGES)
      .map((first) => distinct.filter((other) => other === first || shareTemplate(first, other)))
      .reduce((largest, candidate) => (candidate.length > largest.length ? candidate : largest));
    if (group.length === 1)
      throw new UnhuskError(
        'no_template',
        'The pages share no template; use pages of one kind from one site, such as several of its articles',
      );
    for (const { sample } of new Set(distinct).difference(new Set(group)))
      this.warnings.push(`${sample.name} does not share the template of the other pages`);
    return group.map(({ sample }) => sample);
  }
}
