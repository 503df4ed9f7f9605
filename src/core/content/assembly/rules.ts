import { excludeComments } from '../comments.js';
import type { BlockSelection } from './block-selection.js';
import { includeEmbeds, includeSummary } from './body.js';
import { excludeOrphanCaptions, includeFigureCaptions } from './captions.js';
import { excludeConsentNotices } from './consent.js';
import { excludeDuplicates } from './duplicates.js';
import { includeSectionHeadings } from './headings.js';
import { includeCrossReferences, includeIntroducedGroups } from './lists.js';
import { excludeBlocksOutsideBody, excludeNavigationAndFooter } from './navigation.js';
import { excludeAppendedStories, excludeUnrelatedGalleries } from './other-stories.js';
import { includePostAuthors } from './posts.js';
import { includePrice } from './price.js';
import { excludePromotions } from './promotions.js';
import { excludePullQuotes } from './pull-quotes.js';
import { boostRecipeBlocks } from './recipe.js';
import { excludeRelatedLinks } from './related-links.js';
import { includeSiblings } from './siblings.js';
import { includeTerms } from './terms.js';
import { includeUncertainBlocks } from './uncertain.js';

export interface AssemblyRule {
  readonly name: string;
  apply(selection: BlockSelection): void;
}

/** In order of application. `npm run bench -- rules` measures the effect of each. */
export const ASSEMBLY_RULES: readonly AssemblyRule[] = [
  // These change the candidates, and so reapply the threshold, which resets the inclusions of earlier rules.
  { name: 'recipe', apply: boostRecipeBlocks },
  { name: 'consent', apply: excludeConsentNotices },
  { name: 'comments', apply: excludeComments },
  { name: 'appended-stories', apply: excludeAppendedStories },
  { name: 'galleries', apply: excludeUnrelatedGalleries },

  // Inclusions, after excluding what would widen the content container.
  { name: 'outside-body', apply: excludeBlocksOutsideBody },
  { name: 'uncertain', apply: includeUncertainBlocks },
  { name: 'cross-references', apply: includeCrossReferences },
  { name: 'embeds', apply: includeEmbeds },
  { name: 'figures', apply: includeFigureCaptions },
  { name: 'introduced-groups', apply: includeIntroducedGroups },
  { name: 'summary', apply: includeSummary },

  // Exclusions. Pull quotes precede duplicates, which would keep a quote instead of the later paragraph.
  { name: 'navigation', apply: excludeNavigationAndFooter },
  { name: 'promotions', apply: excludePromotions },
  { name: 'related-links', apply: excludeRelatedLinks },
  { name: 'pull-quotes', apply: excludePullQuotes },
  { name: 'duplicates', apply: excludeDuplicates },
  { name: 'orphan-captions', apply: excludeOrphanCaptions },

  // Guarantees come last, so that no rule undoes them.
  { name: 'siblings', apply: includeSiblings },
  { name: 'price', apply: includePrice },
  { name: 'post-authors', apply: includePostAuthors },
  { name: 'terms', apply: includeTerms },
  { name: 'headings', apply: includeSectionHeadings },
];
