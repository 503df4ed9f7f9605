import { UnhuskError } from '../../core/errors.js';
import type { Problem, ScrapedLink } from './results.js';

/**
 * Calls `fetchLink` once per distinct URL, in order, for at most `maxCount` URLs. A failure affects only its
 * link.
 */
export async function fetchEachLink(
  links: ScrapedLink[],
  maxCount: number,
  fetchLink: (link: ScrapedLink) => Promise<void>,
): Promise<Problem[]> {
  const problems: Problem[] = [];
  const seenUrls = new Set<string>();
  for (const link of links) {
    if (seenUrls.has(link.url)) continue;
    const addError = (message: string) => problems.push({ level: 'error', element: link.element, message });
    if (seenUrls.add(link.url).size > maxCount) {
      addError(`Stopped at ${link.url}: there are more links than maxLinks (--max-links) allows`);
      break;
    }
    try {
      await fetchLink(link);
    } catch (error) {
      if (!(error instanceof UnhuskError) || error.code === 'aborted') throw error;
      addError(error.message);
    }
  }
  return problems;
}

export function describeUnfetchedLinks(action: 'followed' | 'downloaded', links: ScrapedLink[]): string {
  const elements = [...new Set(links.map(({ element }) => element))].join(', ');
  return `The links of ${elements} were not ${action}, because a saved file makes no requests without fetchLinks (--fetch-links)`;
}
