import { UnhuskError } from '../core/errors.js';
import type { ContentOptionName, ContentOptions } from '../core/extract/content-options.js';
import type { Page } from '../core/extract/page.js';
import { STATUS_DESCRIPTIONS } from '../core/extract/status/result.js';
import type { FormatName } from '../core/render/render.js';
import { renderContent } from '../core/render/render.js';

/** The content options whose effect is a field of the page, which a text does not show. */
export const FIELD_OPTION_NAMES: readonly ContentOptionName[] = [
  'chunks',
  'outline',
  'outlinks',
  'structured',
  'explain',
];

/** Joins `title` (if it is given), `content` and `comments` into one text, under headings in `format`. */
export function presentPage(
  { title, content, comments }: Pick<Page, 'content' | 'comments'> & { title?: string | null },
  format: FormatName,
): string {
  const renderHeading = (level: number, text: string) =>
    renderContent({ blocks: [{ type: 'heading', level, content: [text] }], footnotes: [] }, format);
  // A file that is returned verbatim still has its title.
  const hasTitle = content.startsWith(`# ${title}\n`);
  return [
    title && !hasTitle && renderHeading(1, title),
    content,
    comments && renderHeading(2, 'Comments'),
    comments,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Returns a page as one text. Markdown starts with the title, unless that is in the front matter. */
export function presentDocument(
  page: Page,
  { format = 'markdown', frontMatter }: Pick<ContentOptions, 'format' | 'frontMatter'>,
): string {
  return presentPage({ ...page, title: format === 'markdown' && !frontMatter ? page.title : null }, format);
}

/** Says why the content of a page is unusable or incomplete, if it is. */
export function describeDefect({ status, partial }: Pick<Page, 'status' | 'partial'>): string | undefined {
  if (status !== 'ok') return `The response is ${STATUS_DESCRIPTIONS[status]} (status ${status}).`;
  return partial && `The content is incomplete. ${partial}`;
}

/** For callers that receive only text, and so would take a wall for the content. */
export function assertUsable(page: Page): void {
  if (page.status !== 'ok') throw new UnhuskError('unusable_page', describeDefect(page) as string);
}
