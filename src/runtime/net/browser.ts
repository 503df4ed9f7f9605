import type { BrowserContext, Browser as Chromium, Page } from 'playwright-core';
import { UnhuskError } from '../../core/errors.js';
import { Semaphore } from '../semaphore.js';
import type { BrowserAction } from './browser/actions.js';
import { computeActionsTimeoutMs } from './browser/actions.js';
import { launchChromium } from './browser/launch.js';
import { performActions, watchRequests } from './browser/page.js';
import { interceptRequests } from './browser/requests.js';
import type { HttpClient } from './client.js';
import { MAX_TIMER_DELAY_MS } from './deadline.js';
import { NetworkError } from './errors.js';
import type { FetchLimits } from './options.js';
import { DEFAULT_FETCH_LIMITS, isWebUrl, resolveLimits } from './options.js';
import type { BufferedResponse } from './response.js';
import { createBodyTooLargeError } from './response.js';

export interface BrowserOptions extends Partial<FetchLimits> {
  /** The path or name of Chromium, Chrome or Edge. By default `UNHUSK_BROWSER`, or else the first on PATH. */
  browserPath?: string;
}

export interface BrowserRenderOptions {
  actions?: readonly BrowserAction[];
  /** Adds the `hidden` attribute to elements that computed styles hide. */
  markHidden?: boolean;
  /** The requested `#fragment`, which some pages use to select their content. */
  fragment?: string;
  signal?: AbortSignal;
}

export interface RenderedPage {
  /** The final URL. Scripts and actions may have navigated away from the fetched page. */
  url: string;
  html: string;
}

const MAX_TABS = 4;

/** Runs in the page. Open shadow roots are serialised as `<template shadowrootmode>`. */
const SERIALIZE_PAGE_SCRIPT = `(markHidden) => {
  const shadowRoots = [];
  const hidden = [];
  const isInvisible = (element) => getComputedStyle(element).visibility !== 'visible';
  const pending = [document.body ?? document.documentElement];
  for (const parent of pending) {
    if (parent.shadowRoot) shadowRoots.push(parent.shadowRoot), pending.push(parent.shadowRoot);
    for (const element of parent.children) {
      const hides = markHidden && !element.matches('script, style, template, link, meta, source') &&
        (element.matches('noscript') || getComputedStyle(element).display === 'none' ||
          (isInvisible(element) && [...element.querySelectorAll('*')].every(isInvisible)));
      (hides ? hidden : pending).push(element);
    }
  }
  for (const element of hidden) element.matches('noscript') ? element.remove() : element.toggleAttribute('hidden', true);
  const root = document.documentElement;
  return root.cloneNode().outerHTML.replace(/<\\/[^<]*$/, '') + root.getHTML({ shadowRoots });
}`;

/**
 * One Chromium process for many pages, launched on first use. All its requests go through `client`, so the
 * client's address guard, credentials, cookies and proxy apply.
 */
export class Browser {
  readonly #client: HttpClient;
  readonly #path: string | undefined;
  readonly #limits: FetchLimits;
  readonly #tabSemaphore = new Semaphore(MAX_TABS);
  readonly #prefetchedResponses = new Map<string, BufferedResponse>();
  #chromium: Promise<Chromium> | undefined;

  constructor(client: HttpClient, options: BrowserOptions = {}) {
    this.#client = client;
    this.#path = options.browserPath;
    this.#limits = resolveLimits(options, DEFAULT_FETCH_LIMITS);
  }

  /** Loads the fetched `response` in a tab, and returns its HTML once the network is idle. */
  render(response: BufferedResponse, options: BrowserRenderOptions = {}): Promise<RenderedPage> {
    return this.#tabSemaphore.run(() => this.#renderInTab(response, options));
  }

  async close(): Promise<void> {
    const chromium = await this.#chromium?.catch(() => undefined);
    await chromium?.close();
  }

  async #launchBrowser(): Promise<Chromium> {
    const chromium = await launchChromium(this.#path);
    // A crash fails the open pages, and the next page launches a new browser.
    chromium.on('disconnected', () => {
      this.#chromium = undefined;
    });
    await interceptRequests(chromium, this.#client, this.#prefetchedResponses);
    return chromium;
  }

  async #createContext(url: string): Promise<BrowserContext> {
    this.#chromium ??= this.#launchBrowser().catch((error) => {
      // A failed launch is not cached, because its cause may be fixed while a server is running.
      this.#chromium = undefined;
      throw error;
    });
    const chromium = await this.#chromium;
    return chromium.newContext({ serviceWorkers: 'block', acceptDownloads: false }).catch((cause) => {
      throw createRenderError(url, cause);
    });
  }

  async #renderInTab(response: BufferedResponse, options: BrowserRenderOptions): Promise<RenderedPage> {
    const { url } = response;
    const { timeout, maxBytes } = this.#limits;
    const context = await this.#createContext(url);
    // Closing the tab is the only way to stop a script that never yields.
    const closeContext = () => context.close().catch(() => {});
    const deadline = AbortSignal.timeout(
      Math.ceil(Math.min(timeout + computeActionsTimeoutMs(options.actions ?? []), MAX_TIMER_DELAY_MS)),
    );
    const signals = [deadline, options.signal ?? []].flat();
    for (const signal of signals) signal.addEventListener('abort', closeContext);
    this.#prefetchedResponses.set(url, response);
    try {
      options.signal?.throwIfAborted();
      const rendered = await loadAndSerializePage(await context.newPage(), url, options);
      if (rendered.html.length > maxBytes) throw createBodyTooLargeError(url, maxBytes);
      return rendered;
    } catch (cause) {
      if (options.signal?.aborted) throw new NetworkError('aborted', url, 'it was cancelled');
      if (deadline.aborted) throw new NetworkError('timeout', url, 'it did not finish rendering in time');
      throw cause instanceof UnhuskError ? cause : createRenderError(url, cause as Error);
    } finally {
      if (this.#prefetchedResponses.get(url) === response) this.#prefetchedResponses.delete(url);
      for (const signal of signals) signal.removeEventListener('abort', closeContext);
      await closeContext();
    }
  }
}

function createRenderError(url: string, cause: Error): UnhuskError {
  return new UnhuskError('browser_failed', `Cannot render ${url}: ${cause.message.split('\n')[0]}`, {
    cause,
  });
}

async function loadAndSerializePage(
  page: Page,
  url: string,
  options: BrowserRenderOptions,
): Promise<RenderedPage> {
  const { actions = [], markHidden = false, fragment = '' } = options;
  const waitForNetworkIdle = watchRequests(page);
  await page.goto(url + fragment, { waitUntil: 'domcontentloaded', timeout: 0 });
  await waitForNetworkIdle();
  await performActions(page, actions, waitForNetworkIdle);
  await page.waitForLoadState('domcontentloaded', { timeout: 0 });
  if (!isWebUrl(page.url())) throw new Error('the page navigated to a URL that could not be fetched');
  return { url: page.url(), html: String(await page.evaluate(`(${SERIALIZE_PAGE_SCRIPT})(${markHidden})`)) };
}
