import type { Preview } from './card.js';
import { createEmptyCard, PREVIEW_FIELDS, setCardField } from './card.js';
import type { CardOptions } from './card-options.js';
import { getDisplayHost, getLastPathSegment } from './urls.js';

/** Creates a card from the URL alone. */
export function createFallbackCard(url: string | undefined): Preview {
  const card = createEmptyCard(url);
  const segment = getLastPathSegment(url);
  setCardField(card, 'title', segment || getDisplayHost(url), segment ? 'path' : 'host');
  setCardField(card, 'siteName', getDisplayHost(url), 'host');
  setCardField(card, 'url', url, 'address');
  return card;
}

export function clearUnrequestedFields(card: Preview, { fields = PREVIEW_FIELDS }: CardOptions): Preview {
  for (const field of PREVIEW_FIELDS) if (!fields.includes(field)) setCardField(card, field, null);
  return card;
}
