// The public types import this file, so it must not import Playwright, which is an optional dependency.

/** A `selector` is `css=…` or `xpath=…`. Durations are in milliseconds. */
export type BrowserAction = { optional?: boolean; timeout?: number } & (
  | { type: 'click' | 'hover' | 'waitFor'; selector: string }
  | { type: 'type'; selector: string; text: string }
  | { type: 'scroll'; times?: number }
  | { type: 'wait'; ms: number }
);

export const DEFAULT_ACTION_TIMEOUT_MS = 10_000;
/** Bounds the wait for an idle network, which pages that poll never reach. */
export const MAX_IDLE_WAIT_MS = 5000;

/**
 * Returns the maximum duration of `actions`, including the wait for an idle network after the page load and
 * after each action.
 */
export function computeActionsTimeoutMs(actions: readonly BrowserAction[]): number {
  const computeMaxDurationMs = (action: BrowserAction) =>
    (action.type === 'wait' ? action.ms : (action.timeout ?? DEFAULT_ACTION_TIMEOUT_MS)) +
    MAX_IDLE_WAIT_MS * (action.type === 'scroll' ? (action.times ?? 1) : 1);
  return actions.reduce((sum, action) => sum + computeMaxDurationMs(action), MAX_IDLE_WAIT_MS);
}
