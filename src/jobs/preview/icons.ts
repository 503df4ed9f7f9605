import type { LinkedPage } from './page.js';

export interface IconCandidate {
  url: string;
  source: string;
}

/** The default size of an Apple touch icon. */
const TOUCH_ICON_SIZES = '180x180';
const SCALABLE_ICON_SCORE = 1024;
const UNKNOWN_SIZE_SCORE = 16;

export function findDeclaredIcons(page: LinkedPage): IconCandidate[] {
  const icons = ['icon', 'apple-touch-icon', 'apple-touch-icon-precomposed'].flatMap((rel) =>
    page.markup.getLinks(rel).map((link) => ({
      url: page.resolveUrl(link.attribute('href')),
      sizes: link.attribute('sizes') ?? (rel === 'icon' ? '' : TOUCH_ICON_SIZES),
      source: `link ${rel}`,
    })),
  );
  return rankIcons(icons);
}

/** Sorts square icons first, then by descending size. A vector icon suits any size, so it counts as large. */
export function rankIcons(
  icons: readonly { url: string | undefined; sizes: string; source: string }[],
): IconCandidate[] {
  return icons
    .map((icon) => ({ ...icon, score: scoreIconSizes(icon.sizes) }))
    .sort((a, b) => b.score - a.score)
    .flatMap(({ url, source }) => (url ? { url, source } : []));
}

function scoreIconSizes(sizes: string): number {
  if (/any/i.test(sizes)) return SCALABLE_ICON_SCORE;
  let best: number | undefined;
  for (const [, width, height] of sizes.matchAll(/(\d{1,5})[x×](\d{1,5})/gi)) {
    best = Math.max(best ?? -Infinity, width === height ? Number(width) : -1 / Number(width));
  }
  return best ?? UNKNOWN_SIZE_SCORE;
}

export function getDefaultFavicon(url: string): IconCandidate {
  return { url: new URL('/favicon.ico', url).href, source: '/favicon.ico' };
}
