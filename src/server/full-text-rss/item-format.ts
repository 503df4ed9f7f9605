/** The output options for an item's content and metadata. */
export interface ItemFormatOptions {
  links: 'preserve' | 'footnotes' | 'remove';
  images: boolean;
  content: 'html' | 'text' | 'text80' | 'none';
  summary: boolean;
  language: 'none' | 'declared' | 'guessed';
  useExtractedTitle: boolean;
  useEffectiveUrl: boolean;
}
