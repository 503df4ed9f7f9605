/** Creates a paragraph of realistic text that `label` identifies uniquely. */
export function createParagraph(label: string): string {
  return `<p>${label} began on a wet morning, when the harbour board met to decide what should become of the old ferry. The members argued for three hours, and in the end they agreed to repair ${label} before the winter.</p>`;
}

export const createParagraphs = (label: string, count = 3) =>
  Array.from({ length: count }, (_, index) => createParagraph(`${label}-${index + 1}`)).join('\n');

/** Creates a small news page whose article contains `body`. */
export function createNewsPage(
  body: string,
  { head = '', after = '', title = 'The ferry is saved' } = {},
): string {
  return `<!DOCTYPE html><html lang="en"><head><title>${title} | Harbour News</title>${head}</head><body>
<nav><a href="/">Home</a> <a href="/news">News</a> <a href="/sport">Sport</a></nav>
<main><article><h1>${title}</h1>${body}</article>${after}</main>
<footer id="foot"><p>Copyright Harbour News</p></footer></body></html>`;
}
