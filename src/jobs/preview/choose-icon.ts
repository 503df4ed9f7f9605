import { decodeTextBytes } from '../../core/html/decode.js';
import { NetworkError } from '../../runtime/net/errors.js';
import type { Draft } from './draft.js';
import type { IconCandidate } from './icons.js';
import { getDefaultFavicon, rankIcons } from './icons.js';
import { probeImage } from './images/probe.js';
import { parseJsonObject } from './json.js';
import type { PreviewSession } from './session.js';
import { resolveHttpUrl } from './urls.js';

/** Applies separately to the page's icons and to its manifest's icons. */
const MAX_ICON_PROBES = 2;

/** Returns the highest-ranked icon that is available. */
export async function chooseIcon(
  session: PreviewSession,
  draft: Draft,
  url: string,
): Promise<IconCandidate | undefined> {
  const findAvailableIcon = async (icons: readonly IconCandidate[], isGuess = false) => {
    if (session.options.probe === false) return icons.at(0);
    for (const icon of icons.slice(0, MAX_ICON_PROBES)) {
      const probeResult = await probeImage(session, icon.url);
      if (probeResult === 'unknown' ? !isGuess : probeResult !== 'broken') return icon;
    }
    return undefined;
  };
  return (
    (await findAvailableIcon(draft.icons)) ??
    (await findAvailableIcon(await fetchManifestIcons(session, draft.manifest))) ??
    findAvailableIcon([getDefaultFavicon(url)], true)
  );
}

async function fetchManifestIcons(
  session: PreviewSession,
  url: string | undefined,
): Promise<IconCandidate[]> {
  const response = url && (await session.fetchSubresource(url));
  if (!response || response instanceof NetworkError) return [];
  const { icons } = parseJsonObject(decodeTextBytes(response.bytes, response.charset));
  if (!Array.isArray(icons)) return [];
  return rankIcons(
    icons
      .filter((icon) => typeof icon?.src === 'string' && icon.purpose !== 'monochrome')
      .map(({ src, sizes }) => ({
        url: resolveHttpUrl(src, response.url),
        sizes: typeof sizes === 'string' ? sizes : '',
        source: 'manifest',
      })),
  );
}
