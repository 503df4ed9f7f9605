import { extract } from '../src/core/extract/extract.js';
import type { LabelledPage } from '../training/corpus.js';

/** Prints the corpus pages whose status is not `ok`, with the evidence. */
export function printFlaggedPages(pages: readonly LabelledPage[]): void {
  // A few pages were saved without their content, and have an empty reference text.
  const hasContent = ({ text }: LabelledPage) => text !== '';
  const flagged = pages.filter((page) => {
    const html = page.readHtml();
    const url = page.url || undefined;
    if (extract(html, { url }).status === 'ok') return false;
    const { status, explanation } = extract(html, { url, explain: true });
    const note = hasContent(page) ? '' : ' (labelled as having no content)';
    console.log(`${status} ${page.set}/${page.id} ${page.url}${note}\n  ${explanation?.sources.status}`);
    return true;
  });
  const formatRatio = (count: number, total: number) =>
    `${count} of ${total} (${((100 * count) / total).toFixed(2)}%)`;
  console.log(`Flagged: ${formatRatio(flagged.length, pages.length)}`);
  console.log(
    `Of pages with content: ${formatRatio(flagged.filter(hasContent).length, pages.filter(hasContent).length)}`,
  );
}
