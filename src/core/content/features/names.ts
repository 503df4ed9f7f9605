// The input features of the boosted trees. `Count` is the size of each group. model.json stores these names.

export enum PageFeature {
  BlockCount,
  Length,
  LinkDensity,
  ParagraphLength,
  PriceCount,
  Mass,
  CoreMassRatio,
  CoreMeanProbability,
  CoreHasTitle,
  MainPathMassRatio,
  MainPathMeanLength,
  HasTitle,
  DeclaresArticle,
  DeclaresNews,
  DeclaresProduct,
  UrlDepth,
  UrlSlugWordCount,
  CodeBlockRatio,
  MainLandmarkMassRatio,
  Count,
}

/** Features of the block's text. */
export enum TextFeature {
  Score,
  WordScore,
  Length,
  MassRatio,
  WordCount,
  CapitalizedRatio,
  DigitRatio,
  SymbolRatio,
  SentenceCount,
  EndingType,
  PhraseFlags,
  DuplicateCount,
  TitleOverlap,
  DescriptionOverlap,
  BodyOverlap,
  BlocksFromFirstDuplicate,
  Count,
}

/**
 * Features of the block's markup. Its *path* is the group of blocks whose ancestors have the same tags and
 * classes.
 */
export enum MarkupFeature {
  Score,
  InheritedScore,
  MinAncestorScore,
  MaxAncestorScore,
  Tag,
  HeadingLevel,
  Landmark,
  LinkDensity,
  EndsInLink,
  BoldRatio,
  ItalicRatio,
  Depth,
  DepthBelowCore,
  SimilarSiblingCount,
  PathSize,
  PathMeanLength,
  PathLinkDensity,
  PathMeanProbability,
  PathMassRatio,
  PathSpread,
  BlocksToPathEnd,
  ControlRatio,
  LinkType,
  StartsWithCode,
  InMainLandmark,
  InListOrTable,
  Count,
}

/** Features of the block's position and of its neighbours. */
export enum PositionFeature {
  LengthBefore,
  MassBefore,
  ParagraphLengthBefore,
  BlocksFromTitle,
  LengthFromTitle,
  MassFromTitle,
  TitleAncestorPageRatio,
  BlocksFromCore,
  BlocksFromMainStart,
  BlocksFromMainEnd,
  BlocksFromHeading,
  HeadingScore,
  HeadingLevel,
  HeadingPhraseFlags,
  PreviousScore,
  PreviousLength,
  PreviousTag,
  NextScore,
  NextLength,
  NextTag,
  NearbyMassBefore,
  NearbyMassAfter,
  MinHeadingScoreSinceTitle,
  HeadlinesSinceTitle,
  FlowDistance,
  FlowMassRatio,
  FlowMassAfter,
  FlowMeanProbability,
  Count,
}

/** Features of a range of blocks around the block. */
export enum RangeFeature {
  BlockCount,
  MeanLength,
  LinkDensity,
  ParagraphRatio,
  MeanProbability,
  MassRatio,
  Count,
}

/** Additional features of a range that is a box. */
export enum BoxFeature {
  NameScore,
  PageRatio,
  MeanBlockProbability,
  ImagesPerBlock,
  HeadingsPerBlock,
  ControlCount,
  SimilarSiblingCount,
  Count,
}

/** The enclosing boxes for which features are computed. */
export const BOX_PREFIXES = [
  // The smallest box that also contains other blocks, and the next two such boxes.
  'Parent',
  'Grandparent',
  'GreatGrandparent',
  // The largest box with less than half of the total mass.
  'Region',
  // The nearest repeated item, such as a card, post or comment.
  'Item',
] as const;

/** The ranges for which features are computed: those boxes, and the block's section. */
export const RANGE_PREFIXES = [...BOX_PREFIXES, 'Section'] as const;

type FeatureGroup = Record<number, string> & { Count: number };

/** The groups of the feature vector, in order. */
export const FEATURE_GROUPS: readonly (readonly [prefix: string, features: FeatureGroup])[] = [
  ['Page', PageFeature],
  ['Text', TextFeature],
  ['Markup', MarkupFeature],
  ['Position', PositionFeature],
  ...RANGE_PREFIXES.map((prefix) => [prefix, RangeFeature] as const),
  ...BOX_PREFIXES.map((prefix) => [prefix, BoxFeature] as const),
];

export const FEATURE_COUNT = FEATURE_GROUPS.reduce((count, [, { Count }]) => count + Count, 0);

/** Returns the name of each index of the feature vector, such as `Parent.LinkDensity`. */
export function listFeatureNames(): string[] {
  return FEATURE_GROUPS.flatMap(([prefix, names]) =>
    Array.from({ length: names.Count }, (_, index) => `${prefix}.${names[index]}`),
  );
}
