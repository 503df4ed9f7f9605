import type { ItemPageOptions } from '../../jobs/feeds/page-options.js';
import type { ApiKey } from '../../jobs/feeds/subscription-url.js';
import { assertEnabled } from '../guards.js';
import { findApiKey, isUrlSigned, requireApiKey } from '../keys.js';
import type { RequestContext } from '../services.js';
import type { ResolvedSettings } from '../settings.js';
import { assertNotBlocked } from '../url-rules.js';
import type { ItemFormatOptions } from './item-format.js';
import type { RequestParameters } from './parameters.js';
import { normalizeRequestUrl, parseItemFormat } from './parameters.js';

/** A request to either endpoint that has passed the API key, blocked URL and `enable` checks. */
export interface ValidatedRequest {
  parameters: RequestParameters;
  url: string;
  key: ApiKey | undefined;
  itemFormat: ItemFormatOptions;
  options: ItemPageOptions;
  /** Aborts when the client disconnects. */
  signal: AbortSignal;
}

export function validateRequest(
  c: RequestContext,
  clientParameters: RequestParameters,
  settings: ResolvedSettings,
): ValidatedRequest {
  const { pinned, keyRequired } = settings.fullTextRss;
  const parameters: RequestParameters = { ...clientParameters, ...pinned };
  const requestedUrl = normalizeRequestUrl(parameters.url);
  // Full-Text RSS removes all but printable ASCII from a URL, then signs and fetches the result.
  const strippedUrl = requestedUrl.replace(/[^!-~]/g, '');
  const url = isUrlSigned(settings, { ...parameters, url: strippedUrl }) ? strippedUrl : requestedUrl;
  const key = (keyRequired ? requireApiKey : findApiKey)(c, settings, { ...parameters, url });
  assertNotBlocked(url, settings);
  const siteconfig = parameters.siteconfig || undefined;
  for (const [name, value] of [
    ['debug', parameters.debug],
    ['siteconfig', siteconfig],
  ] as const) {
    if (value !== undefined) assertEnabled(settings, name);
  }
  const itemFormat = parseItemFormat(parameters);
  const options = {
    siteconfig,
    social: true,
    linkPdfs: true,
    guessLanguage: itemFormat.language === 'guessed',
  };
  return { parameters, url, key, itemFormat, options, signal: c.req.raw.signal };
}
