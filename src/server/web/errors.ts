import type { ErrorCode } from '../../core/errors.js';
import type { Status } from '../../core/extract/status/result.js';
import { STATUS_DESCRIPTIONS } from '../../core/extract/status/result.js';
import { ApiError } from './api.js';
import { formatBytes } from './format.js';

export interface ErrorDescription {
  summary: string;
  /** What the user can do next. */
  advice?: string;
  /** The original message, if `summary` replaces it. */
  detail?: string;
}

/** Without a summary, the server's message is shown, because it names the faulty part of the input. */
type Wording = [summary: string | undefined, advice: string];

const RETRY = 'Try again in a minute.';
const USE_SAVED_PAGE = 'If it opens in your browser, save it there and drop the file on the Extract panel.';
const CHECK_URL = 'Check the URL for a typing error.';
const TOO_COMPLEX: Wording = [
  'This is more than the server can process in one request.',
  'Try a smaller page or file, or ask the operator to raise the server’s limits.',
];
const ASK_FOR_LARGER_LIMIT = 'Use a smaller one, or ask the operator to raise --max-bytes.';
const CHOOSE_ITEMS = 'Choose the items on the page, or enter the URL of a feed.';
const ENTER_KEY = 'Enter it in the “API key” field at the top of the page.';

const WORDING_BY_CODE: Partial<Record<ErrorCode | 'unreachable' | 'internal', Wording>> = {
  unreachable: ['The Unhusk server cannot be reached.', 'Check that it is still running, then try again.'],
  internal: ['The Unhusk server failed.', 'Its log has the cause. Please report it as a bug.'],
  overloaded: ['The Unhusk server is busy.', RETRY],
  key_required: ['This server needs an API key.', ENTER_KEY],
  key_invalid: ['The API key is not valid.', 'Check the “API key” field at the top of the page.'],
  bad_url: ['This is not the URL of a web page.', CHECK_URL],
  host_not_found: ['No site has this name.', CHECK_URL],
  address_refused: [
    'This URL is on a private network, which the server does not fetch from.',
    'The operator can permit it with --allow.',
  ],
  robots_disallowed: ['The site asks programs not to fetch this page.', USE_SAVED_PAGE],
  connection_failed: ['The site cannot be reached.', `${CHECK_URL} If it is right, the site may be down.`],
  tls_failed: [
    'A secure connection to the site could not be established.',
    'Its certificate may be invalid. If the site has no HTTPS, start the URL with http://.',
  ],
  proxy_failed: ['The server’s proxy did not pass the request on.', 'Ask the operator to check the proxy.'],
  bad_response: ['The site sent a damaged response.', RETRY],
  too_many_redirects: ['The site redirects endlessly, often because it needs a login.', USE_SAVED_PAGE],
  timeout: ['The site took too long to respond.', RETRY],
  too_large: ['The page or file is larger than this server accepts.', ASK_FOR_LARGER_LIMIT],
  body_too_large: ['The page or file is larger than this server accepts.', ASK_FOR_LARGER_LIMIT],
  time_limit: TOO_COMPLEX,
  memory_limit: TOO_COMPLEX,
  no_match: [undefined, 'Change the selector, or clear it.'],
  not_a_feed: ['This page has no feed, and no list of items was found on it.', CHOOSE_ITEMS],
  no_items: ['No items were found on this page.', CHOOSE_ITEMS],
  bad_feed: ['The site’s feed is damaged.', 'Enter the URL of a page that lists its articles instead.'],
  damaged_document: [undefined, 'Download or save the file again.'],
  unsupported_type: [undefined, 'Save it as PDF, Word, HTML or plain text, and use that.'],
  scanned_document: [undefined, 'Use a copy with selectable text, or ask the operator to install OCR.'],
  encrypted_document: [undefined, 'Save a copy without the password, and use that.'],
};

function getHttpStatusWording(httpStatus: number): Wording {
  if (httpStatus === 404 || httpStatus === 410)
    return ['The site has no page at this URL.', `${CHECK_URL} The page may also have been removed.`];
  if (httpStatus === 401) return ['The site requires a login.', USE_SAVED_PAGE];
  if (httpStatus === 429) return ['The site has received too many requests.', 'Try again in a few minutes.'];
  if (httpStatus >= 500) return ['The site has a fault, or is down.', 'Try again later.'];
  return ['The site refused the request.', USE_SAVED_PAGE];
}

const SAVE_WHEN_VISIBLE =
  'Open it in your browser, save it once the article shows, and drop the file on the Extract panel.';

const ADVICE_BY_STATUS: Record<Exclude<Status, 'ok'>, string> = {
  consent: SAVE_WHEN_VISIBLE,
  login: SAVE_WHEN_VISIBLE,
  paywall: SAVE_WHEN_VISIBLE,
  challenge: SAVE_WHEN_VISIBLE,
  'needs-javascript': SAVE_WHEN_VISIBLE,
  error: `${CHECK_URL} ${USE_SAVED_PAGE}`,
  empty: USE_SAVED_PAGE,
};

export function describeStatus(status: Exclude<Status, 'ok'>): ErrorDescription {
  return { summary: `This looks like ${STATUS_DESCRIPTIONS[status]}.`, advice: ADVICE_BY_STATUS[status] };
}

/** Describes `Page.partial`. A network error in it is a technical detail, and any other text is for the user. */
export function describePartial(partial: string): ErrorDescription {
  const summary = 'Part of the content is missing.';
  return partial.startsWith('Cannot fetch')
    ? { summary, advice: `A later page of the article could not be fetched. ${RETRY}`, detail: partial }
    : { summary, advice: partial };
}

interface Failure {
  /** An error code, or the status of an unusable page. */
  code: string;
  message: string;
  httpStatus?: number;
}

/** Describes an error that the server reported, in a response or as the failure of one item. */
export function describeFailure({ code, message, httpStatus }: Failure): ErrorDescription {
  if (Object.hasOwn(ADVICE_BY_STATUS, code)) return describeStatus(code as keyof typeof ADVICE_BY_STATUS);
  const text = message.replace(/\b(\d+) bytes\b/g, (_, byteCount) => formatBytes(Number(byteCount)));
  // The failure of a feed's item has the status only in its message.
  const status = httpStatus ?? (code === 'http_status' && Number(/responded with (\d+)/.exec(message)?.[1]));
  const [summary, advice] =
    (status ? getHttpStatusWording(status) : WORDING_BY_CODE[code as ErrorCode]) ?? [];
  return summary ? { summary, advice, detail: text } : { summary: text, advice };
}

export function describeError(error: unknown): ErrorDescription {
  if (error instanceof ApiError) return describeFailure(error);
  return { summary: error instanceof Error ? error.message : String(error) };
}
