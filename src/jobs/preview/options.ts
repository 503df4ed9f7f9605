import { createOptionError } from '../../core/errors.js';
import type { ClientOptions, HttpClient } from '../../runtime/net/client.js';
import { PREVIEW_FIELDS } from './card.js';
import type { CardOptions } from './card-options.js';
import type { Draft, DraftRequest } from './draft.js';

/** `timeout` applies to the entire preview, and `maxBytes` to its page or PDF. */
export interface PreviewOptions extends CardOptions, ClientOptions {
  /** If false, images and icons are not requested, and are chosen from the markup alone. */
  probe?: boolean;
  /** If false, the page's oEmbed endpoint is not requested. */
  oembed?: boolean;
  /** The maximum player size to request from an oEmbed endpoint, in pixels. */
  maxWidth?: number;
  maxHeight?: number;
  /** A client to share between calls. Its own allowed addresses, credentials and proxy then apply. */
  client?: HttpClient;
  signal?: AbortSignal;
  /** Replaces `draftPreview`, which does all the CPU-bound work, for example to run it in a worker thread. */
  draft?: (request: DraftRequest) => Promise<Draft>;
}

export function validatePreviewOptions(options: PreviewOptions): void {
  const { fields = [] } = options;
  if (!Array.isArray(fields)) throw createOptionError('fields must be an array of names');
  for (const field of fields) {
    if (!PREVIEW_FIELDS.includes(field))
      throw createOptionError(`Unknown field "${field}": use ${PREVIEW_FIELDS.join(', ')}`);
  }
  for (const name of ['descriptionLength', 'maxWidth', 'maxHeight'] as const) {
    const value = options[name];
    if (value !== undefined && !(typeof value === 'number' && value >= 1))
      throw createOptionError(`${name} must be a number of 1 or more, not ${value}`);
  }
}
