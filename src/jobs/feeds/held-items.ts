import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import type { Item } from '../../formats/feeds/feed.js';
import type { DiskCache } from '../../runtime/storage/cache.js';
import type { ArticleResult } from './articles.js';

export interface ItemEntry {
  item: Item;
  outcome: ArticleResult;
}

/** An item that a poll omitted. */
interface HeldItem {
  item: Item;
  /** When a later poll first included it. */
  releasedAtMs?: number;
}

interface SubscriptionState {
  heldItems: HeldItem[];
  /** The IDs of the items that the reader has received. */
  deliveredIds: string[];
}

const MAX_STATE_LENGTH = 8_000_000;
/** A response may not reach the reader, so an item that has left its feed is repeated for this long. */
const REPEAT_DURATION_MS = 24 * 60 * 60 * 1000;

/**
 * A feed reader keeps the first version of an item that it receives. An item whose article is still being
 * fetched is therefore omitted from one poll, and included in the next one whether or not it is ready. It may
 * leave the source feed in between, so it is stored in `cache`, which outlives the process.
 */
export class HeldItems {
  readonly #cache: DiskCache;
  readonly #states = new LRUCache<string, SubscriptionState>({
    maxSize: MAX_STATE_LENGTH,
    sizeCalculation: (state, subscription) => subscription.length + JSON.stringify(state).length,
  });

  constructor(cache: DiskCache) {
    this.#cache = cache;
  }

  /** Returns the entries to deliver to `subscription` at this poll. Without a `subscription`, none is held. */
  async poll(
    subscription: string | undefined,
    items: Item[],
    getOutcome: (item: Item) => Promise<ArticleResult>,
  ): Promise<ItemEntry[]> {
    const readEntries = (dueItems: Item[]) =>
      Promise.all(dueItems.map(async (item) => ({ item, outcome: await getOutcome(item) })));
    if (!subscription) return readEntries(items);

    const cacheKey = ['held-items', subscription];
    const { heldItems: storedItems, deliveredIds } = this.#states.get(subscription) ?? {
      heldItems: (await this.#cache.peek<HeldItem[]>(cacheKey)) ?? [],
      deliveredIds: [],
    };
    const nowMs = Date.now();
    const releasedItems = storedItems
      .map(({ item, releasedAtMs = nowMs }) => ({ item, releasedAtMs }))
      .filter(({ releasedAtMs }) => nowMs - releasedAtMs < REPEAT_DURATION_MS);
    const currentIds = new Set(items.map(({ id }) => id));
    const departedItems = releasedItems.map(({ item }) => item).filter(({ id }) => !currentIds.has(id));
    const entries = await readEntries([...items, ...departedItems]);

    const knownIds = new Set([...deliveredIds, ...storedItems.map(({ item }) => item.id)]);
    const { held = [], delivered = [] } = Object.groupBy(entries, ({ item, outcome }) =>
      'isPending' in outcome && !knownIds.has(item.id) ? 'held' : 'delivered',
    );
    const heldItems = [...releasedItems, ...held.map(({ item }) => ({ item }))];
    this.#states.set(subscription, { heldItems, deliveredIds: delivered.map(({ item }) => item.id) });
    if (!isDeepStrictEqual(heldItems, storedItems)) await this.#cache.put(cacheKey, heldItems);
    return delivered;
  }
}
