import type { Page } from 'playwright-core';
import { UnhuskError } from '../../../core/errors.js';
import type { BrowserAction } from './actions.js';
import { DEFAULT_ACTION_TIMEOUT_MS, MAX_IDLE_WAIT_MS } from './actions.js';

/** The network is idle once no request has been in flight for this duration. */
const NETWORK_IDLE_MS = 400;
const IDLE_POLL_INTERVAL_MS = 50;

/**
 * Tracks the requests of `page`. Returns a function that waits until the network is idle, for at most
 * `MAX_IDLE_WAIT_MS`.
 */
export function watchRequests(page: Page): () => Promise<void> {
  const inFlight = new Set<unknown>();
  let lastActivityMs = 0;
  const handleRequestEnd = (request: unknown) => {
    inFlight.delete(request);
    lastActivityMs = performance.now();
  };
  page.on('request', (request) => inFlight.add(request));
  page.on('requestfinished', handleRequestEnd).on('requestfailed', handleRequestEnd);
  return async () => {
    const startMs = performance.now();
    const isIdle = () =>
      inFlight.size === 0 && performance.now() - Math.max(lastActivityMs, startMs) >= NETWORK_IDLE_MS;
    while (!isIdle() && performance.now() - startMs < MAX_IDLE_WAIT_MS)
      await page.waitForTimeout(IDLE_POLL_INTERVAL_MS);
  };
}

export async function performActions(
  page: Page,
  actions: readonly BrowserAction[],
  waitForNetworkIdle: () => Promise<void>,
): Promise<void> {
  for (const [index, action] of actions.entries()) {
    try {
      await performAction(page, action, waitForNetworkIdle);
    } catch (cause) {
      if (action.optional) continue;
      const { name, message } = cause as Error;
      const target = 'selector' in action ? ` ${action.selector.replace(/^\w+=/, '')}` : '';
      const timeoutSeconds = (action.timeout ?? DEFAULT_ACTION_TIMEOUT_MS) / 1000;
      const reason =
        name === 'TimeoutError' ? `no such element was ready in ${timeoutSeconds} s` : message.split('\n')[0];
      const text = `Action ${index + 1} (${action.type}${target}) failed on ${page.url()}: ${reason}`;
      throw new UnhuskError('action_failed', text, { cause });
    }
  }
}

async function performAction(
  page: Page,
  action: BrowserAction,
  waitForNetworkIdle: () => Promise<void>,
): Promise<void> {
  if (action.type === 'wait') return page.waitForTimeout(action.ms);
  if (action.type === 'scroll') {
    for (let scrollCount = 0; scrollCount < (action.times ?? 1); scrollCount++) {
      await page.evaluate('scrollTo({ top: document.scrollingElement.scrollHeight, behavior: "instant" })');
      await waitForNetworkIdle();
    }
    return;
  }
  const timeout = action.timeout ?? DEFAULT_ACTION_TIMEOUT_MS;
  const matches = page.locator(action.selector);
  // Pages often contain a hidden duplicate of a control, for another screen size.
  const control = matches.filter({ visible: true }).first();
  if (action.type === 'waitFor') await matches.first().waitFor({ state: 'attached', timeout });
  else if (action.type === 'type') await control.pressSequentially(action.text, { timeout });
  else await control[action.type]({ timeout });
  await waitForNetworkIdle();
}
