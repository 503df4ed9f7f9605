import { deepCopy } from '../../core/json.js';
import { MEDIA_TYPES } from '../../core/media-types.js';
import { findRefreshHeaderTarget, MAX_REFRESHES } from '../../pipeline/refresh.js';
import { withClient } from '../../runtime/net/client.js';
import { NetworkError } from '../../runtime/net/errors.js';
import { parseHttpUrl, stripCredentialsAndFragment } from '../../runtime/net/redirects.js';
import type { ResponseHead } from '../../runtime/net/response.js';
import type { Preview } from './card.js';
import { LazyBody } from './download.js';
import { clearUnrequestedFields, createFallbackCard } from './fallback-card.js';
import { createFileCard } from './file.js';
import { sniffResponseType } from './file-type.js';
import type { PreviewOptions } from './options.js';
import { createPageCard } from './page-card.js';
import { PreviewSession, toRecoverableError } from './session.js';

export function previewLink(url: string, options: PreviewOptions): Promise<Preview> {
  return withClient(url, options, async (client) => {
    const session = new PreviewSession(client, options);
    const requestedUrl = stripCredentialsAndFragment(parseHttpUrl(url)).href;
    let card = await fetchCard(session, url, requestedUrl);
    if (card.status !== 'ok')
      card = { ...createFallbackCard(requestedUrl), status: card.status, finalUrl: card.finalUrl };
    if (session.timedOut) card.cutShort ??= 'timeout';
    return deepCopy(clearUnrequestedFields(card, options));
  });
}

async function fetchCard(
  session: PreviewSession,
  url: string,
  requestedUrl: string,
  refreshCount = 0,
): Promise<Preview> {
  const response = await session.streamUrl(url).catch(toRecoverableError);
  if (response instanceof NetworkError) return createFailureCard(response);
  let result: Preview | string;
  try {
    const body = new LazyBody(response);
    if (response.status === 403) return await createForbiddenCard(session, response, body);
    const type = await sniffResponseType(response, body);
    result =
      findRefreshHeaderTarget(response.url, response.headers) ??
      (await (type === MEDIA_TYPES.html
        ? createPageCard(session, response, body, requestedUrl)
        : createFileCard(session, response, body, type)));
  } finally {
    response.close();
  }
  if (typeof result !== 'string') return result;
  if (refreshCount < MAX_REFRESHES) return fetchCard(session, result, requestedUrl, refreshCount + 1);
  throw new NetworkError('too_many_redirects', requestedUrl, `it refreshes more than ${MAX_REFRESHES} times`);
}

async function createForbiddenCard(
  session: PreviewSession,
  { url, charset, headers }: ResponseHead,
  body: LazyBody,
): Promise<Preview> {
  if (headers['www-authenticate']) return { ...createFallbackCard(url), status: 'login' };
  const { card } = await session.createDraft({
    bytes: await body.read(),
    kind: 'html',
    url,
    charset,
    fields: [],
  });
  return { ...createFallbackCard(url), status: card.status === 'ok' ? 'error' : card.status };
}

function createFailureCard(error: NetworkError): Preview {
  if (error.status === 401) return { ...createFallbackCard(error.url), status: 'login' };
  if (error.code === 'timeout') return { ...createFallbackCard(error.url), cutShort: error.code };
  throw error;
}
