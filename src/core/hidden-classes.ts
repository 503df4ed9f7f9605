// V8 collects a hidden class once it has no live instance, and discards all code optimised for it. All our
// objects become garbage with their page, so one collection between pages, as on an idle server, would make
// the next thousand pages several times slower. This module retains a few instances.

/**
 * Hidden classes stabilise only with use, so the retained instances are replaced periodically. The interval
 * grows from `initial` to `max`.
 */
const REFRESH_INTERVAL_PAGES = { initial: 16, max: 1024 };
/** A retained instance keeps its page in memory, so only small pages are eligible. */
const MAX_RETAINED_PAGE_CHARS = 300_000;

const retainedInstances = new Map<unknown, object>();
let intervalPages = REFRESH_INTERVAL_PAGES.initial;
let pagesUntilRefresh = 0;
let isRetaining = false;

/** Called at the start of each page. Decides whether the objects created for that page are retained. */
export function updateRetention(pageLength: number): void {
  isRetaining = --pagesUntilRefresh <= 0 && pageLength <= MAX_RETAINED_PAGE_CHARS;
  if (!isRetaining) return;
  pagesUntilRefresh = intervalPages;
  intervalPages = Math.min(intervalPages + REFRESH_INTERVAL_PAGES.initial, REFRESH_INTERVAL_PAGES.max);
}

/**
 * Retains `instance`, and everything that it references, if the current page was selected. Called by the
 * constructors of classes whose instances live for one page, and for plain objects that are built
 * incrementally, which need a `kind` as their key.
 */
export function retainHiddenClass(instance: object, kind?: string): void {
  if (isRetaining) retainedInstances.set(kind ?? instance.constructor, instance);
}

/**
 * Equivalent to `[...items]`, for lists that hold nodes for the lifetime of a page. Once the objects from a
 * literal have survived a collection, as on any very large page, V8 permanently allocates that literal in the
 * old generation (pretenuring). Each such object then keeps its entire tree alive even when unreachable,
 * which makes later pages about 13% slower. Records use `new` for the same reason.
 */
export const createList = <Item>(...items: Item[]): Item[] => items;
