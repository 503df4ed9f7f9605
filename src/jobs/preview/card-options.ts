import type { PatternsOption } from '../../core/patterns/patterns.js';
import type { PreviewField } from './card.js';

export interface CardOptions {
  /** The fields to compute. The others are skipped and are `null`. */
  fields?: readonly PreviewField[];
  /** The maximum length of the description, in characters. */
  descriptionLength?: number;
  /** Site patterns, as for `extract`. A rule of the user's for the title, author or date overrides the markup. */
  patterns?: PatternsOption;
}

export interface PreviewHtmlOptions extends CardOptions {
  /** The URL of the page. */
  url?: string | URL;
  /** For byte input: the `charset` parameter of the `Content-Type` header. */
  charset?: string;
  /** Larger input is rejected. */
  maxBytes?: number;
}

export const PREVIEW_DEFAULTS = {
  timeout: 10_000,
  maxBytes: 2_000_000,
  descriptionLength: 300,
  maxWidth: 800,
  maxHeight: 600,
} as const;
