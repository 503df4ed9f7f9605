// Most servers never display a page, so each of these tasks imports its module on first use.

import { UnhuskError } from '../../core/errors.js';
import { decodePageSource } from '../../core/extract/input.js';
import { classifyPage } from '../../jobs/scrapers/status.js';
import type { PageSnapshot, PickerRequest, PickerResponse } from '../picker/schemas.js';
import type { ScraperTest } from '../picker/test-archive.js';
import type { Assets } from '../picker/view.js';
import { patterns } from './pages.js';
import { compileDefinition } from './scrapers.js';

export async function openSnapshot(source: {
  url: string;
  bytes: Uint8Array;
  charset?: string;
}): Promise<PickerResponse<'open'>> {
  const { url, bytes, charset } = source;
  const status = classifyPage(bytes, { charset })?.status;
  if (!status) throw new UnhuskError('not_a_page', `Cannot display ${url}: it is not a web page`);
  const snapshot = { url, html: decodePageSource(bytes, { charset }) };
  return { snapshot, view: (await buildView({ snapshot })).view, status };
}

export async function buildView({ snapshot, assets }: { snapshot: PageSnapshot; assets?: Assets }) {
  return (await import('../picker/view.js')).buildView(snapshot, assets);
}

export async function searchValue(request: PickerRequest<'search'>) {
  return (await import('../picker/inference.js')).searchValue(request);
}

export async function inferFromExamples(request: PickerRequest<'selector'>) {
  return (await import('../picker/inference.js')).inferFromExamples(request);
}

export async function findFieldMatches(request: PickerRequest<'matches'>) {
  const scraper = await compileDefinition(request.definition);
  return (await import('../picker/matches.js')).findFieldMatches(scraper, request);
}

export async function readUrls({ text }: PickerRequest<'urls'>): Promise<PickerResponse<'urls'>> {
  const { parseUrlList } = await import('../../formats/url-list/url-list.js');
  return { urls: await Array.fromAsync(parseUrlList(text, 'The list')) };
}

export async function learnFix(request: PickerRequest<'fix'>) {
  return (await import('../picker/fix.js')).learnFix(request, patterns);
}

export async function toFeedOptions(request: PickerRequest<'feed'>) {
  return (await import('../picker/feed-options.js')).toFeedOptions(request, patterns);
}

export async function createTestArchive(test: ScraperTest) {
  if ((await compileDefinition(test.definition)).headless) {
    const message = 'A scraper that uses the browser cannot be tested here. Use "unhusk scrape test" instead';
    throw new UnhuskError('test_not_written', message);
  }
  return (await import('../picker/test-archive.js')).createTestArchive(test);
}
