export type NetworkErrorCode =
  | 'bad_url'
  | 'address_refused'
  | 'robots_disallowed'
  | 'host_not_found'
  | 'connection_failed'
  | 'tls_failed'
  | 'proxy_failed'
  | 'bad_request'
  | 'bad_response'
  | 'http_status'
  | 'too_many_redirects'
  | 'too_large'
  | 'timeout'
  | 'aborted';

/** Every value of `UnhuskError.code`. */
export type ErrorCode =
  | NetworkErrorCode
  // Options and input
  | 'bad_option'
  | 'bad_input'
  | 'empty_input'
  | 'too_large'
  | 'unsupported_type'
  | 'not_a_page'
  | 'not_text'
  | 'no_match'
  | 'invalid_selector'
  | 'invalid_xpath'
  | 'invalid_json'
  | 'bad_pattern'
  | 'no_template'
  // Documents, archives and feeds
  | 'encrypted_document'
  | 'scanned_document'
  | 'damaged_document'
  | 'damaged'
  | 'cut_off'
  | 'bad_archive'
  | 'bad_line'
  | 'bad_feed'
  | 'not_a_feed'
  | 'no_items'
  // Files and packages
  | 'unreadable_file'
  | 'unwritable_file'
  | 'missing_package'
  // The browser
  | 'no_browser'
  | 'browser_failed'
  | 'action_failed'
  // Worker threads
  | 'time_limit'
  | 'memory_limit'
  | 'crashed'
  // Scrapers
  | 'invalid_scraper'
  | 'no_scraper'
  | 'unusable_page'
  | 'not_saved'
  | 'no_tests'
  | 'test_not_written'
  | 'private_pages'
  // Filters
  | 'filter_failed'
  | 'command_failed'
  | 'command_timeout'
  | 'too_many_parts'
  | 'no_fixtures'
  // Bulk runs
  | 'bad_state'
  | 'output_busy'
  | 'output_exists'
  | 'queue_unreachable'
  | 'queue_failed'
  | 'batch_lost'
  | 'chain_refused'
  // The server
  | 'cannot_listen'
  | 'key_required'
  | 'key_invalid'
  | 'forbidden'
  | 'not_found'
  | 'body_too_large'
  | 'no_selector'
  | 'too_many_elements'
  | 'overloaded';

/**
 * An error that the caller can act on, as opposed to a bug. `code` is stable. `message` names the input and
 * the cause, and can be shown to a user.
 */
export class UnhuskError extends Error {
  override name = 'UnhuskError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function createOptionError(message: string): UnhuskError {
  return new UnhuskError('bad_option', message);
}
