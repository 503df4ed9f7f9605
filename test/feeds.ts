import { JSDOM } from 'jsdom';

/** Creates a simple article page whose title and text contain `name`. */
export function createArticlePage(name: string, { head = '', body = '' } = {}): string {
  const paragraphs = ['began', 'went on', 'ended'].map(
    (verb) =>
      `<p>The story of ${name} ${verb} on the quay, where the islanders had waited since the morning for the night ferry. Nobody there could remember a longer winter, and the council had promised that it would be the last.</p>`,
  );
  return `<!DOCTYPE html><html lang="en"><head><title>All about ${name}</title>${head}</head><body>
    <nav><a href="/">Home</a> <a href="/shop">Shop</a></nav>
    <article><h1>All about ${name}</h1>${paragraphs.join('')}${body}</article></body></html>`;
}

export function createRssItem(link: string, extraElements = ''): string {
  const name = link.split('/').pop();
  return `<item><title>Item ${name}</title><link>${link}</link><description>Teaser ${name}</description>${extraElements}</item>`;
}

export function createRssFeed(items: string[], channelElements = ''): string {
  return `<?xml version="1.0"?><rss version="2.0"><channel><title>News</title>${channelElements}${items.join('')}</channel></rss>`;
}

/** Throws if `xml` is not well-formed. */
export function parseXml(xml: string) {
  return new JSDOM(xml, { contentType: 'text/xml' }).window.document;
}

export function getElementTexts(xml: string, tag: string): string[] {
  return Array.from(parseXml(xml).getElementsByTagName(tag), ({ textContent }) => textContent ?? '');
}

/** Creates a blog index with a card for each of `names`, which links to `/NAME`. It has no feed. */
export function createIndexPage(names: string[], { head = '', query = '' } = {}): string {
  const cards = names.map(
    (name, index) => `<article class="card"><h2><a href="/${name}${query}">All the news about ${name}</a></h2>
      <time datetime="2024-03-0${9 - index}T10:00:00Z">${9 - index} March 2024</time>
      <p>The islanders had waited for ${name} since the morning, and nobody could remember a longer winter.</p></article>`,
  );
  return `<!DOCTYPE html><html lang="en"><head><title>Island news</title>${head}</head><body>
    <nav><a href="/">Home</a> <a href="/shop">Shop</a> <a href="/about">About</a></nav>
    <main><h1>Island news</h1>${cards.join('')}</main></body></html>`;
}
