// Rewords an explanation for people who do not know the model. Assembly rules need no entry of their own,
// because a rule appears in an explanation only as the decision that it makes.
import type { ScoreContribution } from '../../core/content/contributions.js';
import type { ExplainedBlock } from '../../core/extract/explain/explanation.js';

const MODEL_KEPT = 'it looks like the main content';
const MODEL_DROPPED = 'it does not look like the main content';
const MODEL_DROPPED_OUTSIDE = 'it is away from the main content, and does not look like it';
const MODEL_UNCERTAIN = 'it might be content, and too much would be lost if it were';

/** Replaces each `fate` that uses a term of the model. Any other is already plain, and is shown unchanged. */
const PLAIN_FATES: Record<string, string> = {
  'its score is above the threshold': MODEL_KEPT,
  'its score is below the threshold': MODEL_DROPPED,
  'it has a low score and is outside the body': MODEL_DROPPED_OUTSIDE,
  'its score is low, but too much content would be lost if it were wrong': MODEL_UNCERTAIN,
  'its siblings with the same markup are kept': 'the blocks beside it are of the same kind, and are kept',
  'a pattern strips it': 'a rule for this site removes it',
  'a pattern keeps it': 'a rule for this site keeps it',
  'it is in the matched body': 'it is inside the part that a selector or a rule for this site chooses',
  'it is outside the matched body': 'it is outside the part that a selector or a rule for this site chooses',
};

/** For these, the model's evidence is the reason. Under a rule's decision it would mislead. */
const MODEL_FATES = new Set([MODEL_KEPT, MODEL_DROPPED, MODEL_DROPPED_OUTSIDE]);

/** The range of blocks that a feature's prefix names. It replaces `$range`. */
const RANGES: Record<string, string> = {
  Parent: 'the box around it',
  Grandparent: 'the area around it',
  GreatGrandparent: 'the wider area around it',
  Region: 'its part of the page',
  Item: 'the card, post or page that contains it',
  Section: 'its section',
};

/**
 * Each phrase completes "judging by …", and is followed by the features of `content/features/names.ts` that it
 * describes. `Range.` stands for any prefix in `RANGES`. `$percent` shows the feature's value.
 */
const FEATURES_BY_PHRASE: Record<string, string> = {
  'the size of the page': 'Page.BlockCount Page.Length',
  'how much of the page is links ($percent)': 'Page.LinkDensity',
  'how much running text the page has': 'Page.ParagraphLength Page.Mass Page.MainPathMeanLength',
  'the kind of page':
    'Page.PriceCount Page.DeclaresArticle Page.DeclaresNews Page.DeclaresProduct Page.CodeBlockRatio',
  'how clearly the page has one main text':
    'Page.CoreMassRatio Page.CoreMeanProbability Page.MainPathMassRatio Page.MainLandmarkMassRatio',
  'where the page has its title': 'Page.CoreHasTitle Page.HasTitle',
  'the page’s URL': 'Page.UrlDepth Page.UrlSlugWordCount',

  'its wording and its place in the layout': 'Text.Score',
  'its wording': 'Text.WordScore',
  'its length': 'Text.Length Text.MassRatio Text.WordCount',
  'how many of its words are capitalised ($percent)': 'Text.CapitalizedRatio',
  'how much of it is digits and symbols': 'Text.DigitRatio Text.SymbolRatio',
  'its punctuation': 'Text.SentenceCount Text.EndingType',
  'whether it has a stock phrase such as “Read more”': 'Text.PhraseFlags',
  'whether the page repeats it': 'Text.DuplicateCount Text.BlocksFromFirstDuplicate',
  'the words it shares with the title': 'Text.TitleOverlap',
  'the words it shares with the page’s own summary': 'Text.DescriptionOverlap Text.BodyOverlap',

  'the kind of block it is': 'Markup.Score Markup.Tag Markup.HeadingLevel Markup.StartsWithCode',
  'what the site calls the areas around it':
    'Markup.InheritedScore Markup.MinAncestorScore Markup.MaxAncestorScore',
  'whether the site marks its area as the main one': 'Markup.Landmark Markup.InMainLandmark',
  'how much of it is links ($percent)': 'Markup.LinkDensity',
  'its links': 'Markup.EndsInLink Markup.LinkType',
  'its bold or italic type': 'Markup.BoldRatio Markup.ItalicRatio',
  'how deep it is in the layout': 'Markup.Depth Markup.DepthBelowCore Position.FlowDistance',
  'how many blocks are laid out like it': 'Markup.SimilarSiblingCount Markup.PathSize',
  'the other blocks that are laid out like it':
    'Markup.PathMeanLength Markup.PathLinkDensity Markup.PathMeanProbability Markup.PathSpread Markup.BlocksToPathEnd',
  'how much of the main text is laid out like it ($percent)': 'Markup.PathMassRatio',
  'how much of it is buttons ($percent)': 'Markup.ControlRatio',
  'whether it is in a list or table': 'Markup.InListOrTable',

  'how far down the page it is': 'Position.LengthBefore Position.MassBefore Position.ParagraphLengthBefore',
  'its distance from the title':
    'Position.BlocksFromTitle Position.LengthFromTitle Position.MassFromTitle Position.TitleAncestorPageRatio',
  'where it is in relation to the main text':
    'Position.BlocksFromCore Position.BlocksFromMainStart Position.BlocksFromMainEnd Position.FlowMassAfter',
  'the heading above it':
    'Position.BlocksFromHeading Position.HeadingScore Position.HeadingLevel Position.HeadingPhraseFlags',
  'the headings between the title and it': 'Position.MinHeadingScoreSinceTitle Position.HeadlinesSinceTitle',
  'the block before it': 'Position.PreviousScore Position.PreviousLength Position.PreviousTag',
  'the block after it': 'Position.NextScore Position.NextLength Position.NextTag',
  'what comes before it': 'Position.NearbyMassBefore',
  'what comes after it': 'Position.NearbyMassAfter',
  'the text that it runs on with': 'Position.FlowMassRatio Position.FlowMeanProbability',

  'the size of $range': 'Range.BlockCount Range.PageRatio',
  'the length of the paragraphs in $range': 'Range.MeanLength Range.ParagraphRatio',
  'how much of $range is links ($percent)': 'Range.LinkDensity',
  'the text in $range': 'Range.MeanProbability Range.MeanBlockProbability',
  'how much of the main text is in $range ($percent)': 'Range.MassRatio',
  'what the site calls $range': 'Range.NameScore',
  'the number of images in $range': 'Range.ImagesPerBlock',
  'the number of headings in $range': 'Range.HeadingsPerBlock',
  'the number of buttons and form fields in $range': 'Range.ControlCount',
  'how often the layout of $range repeats': 'Range.SimilarSiblingCount',
};

const PHRASE_BY_FEATURE = new Map(
  Object.entries(FEATURES_BY_PHRASE).flatMap(([phrase, features]) =>
    features.split(' ').map((feature) => [feature, phrase]),
  ),
);

/** Returns the phrase for a `ScoreContribution.cause`, or undefined if it has none. */
export function describeCause(cause: string): string | undefined {
  if (cause === 'its words') return 'its wording';
  if (cause.startsWith('its markup')) return 'the kind of block it is';
  if (cause.startsWith('inside ')) {
    const name = /[#.]([^#.]+)/.exec(cause)?.[1] ?? cause.slice('inside '.length);
    return name.length > 2 && name !== 'div' ? `its area’s name (“${name}”)` : 'the kind of block it is';
  }
  const [, prefix, feature, value] = /^(\w+)\.(\w+) is (.*)/.exec(cause) ?? [];
  return PHRASE_BY_FEATURE.get(`${prefix in RANGES ? 'Range' : prefix}.${feature}`)
    ?.replace('$range', RANGES[prefix])
    .replace('$percent', `${Math.round(100 * Number(value))}%`);
}

function listCauses(contributions: ScoreContribution[]): string {
  const phrases = contributions.flatMap(({ cause }) => describeCause(cause) ?? []);
  return new Intl.ListFormat('en-GB').format(new Set(phrases));
}

/** Says in one sentence why a block is kept or dropped. */
export function describeBlockReason({
  kept,
  fate,
  reasons,
}: Pick<ExplainedBlock, 'kept' | 'fate' | 'reasons'>): string {
  const reason = PLAIN_FATES[fate] ?? fate;
  const evidence = MODEL_FATES.has(reason) && listCauses(reasons.filter(({ effect }) => effect > 0 === kept));
  return `${kept ? 'Kept' : 'Dropped'} because ${reason}${evidence ? `, judging by ${evidence}` : ''}.`;
}
