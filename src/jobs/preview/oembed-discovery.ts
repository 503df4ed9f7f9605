import type { LinkedPage } from './page.js';
import { resolveHttpUrl } from './urls.js';

/** In order of preference. */
const OEMBED_TYPES = [/json\+oembed/i, /xml\+oembed/i];
/** One link of a `Link` header (RFC 8288): its target, and its parameters, which may quote a comma. */
const HEADER_LINK = /<([^<>]*)>((?:[^",<]|"[^"]*")*)/g;

/** Returns the oEmbed endpoint that the page declares in a `<link>` element or in its `Link` header. */
export function findOembedUrl(page: LinkedPage, linkHeader = ''): string | undefined {
  const elementLinks = page.markup.getLinks('alternate').map((link) => ({
    type: link.attribute('type') ?? '',
    href: link.attribute('href'),
    baseUrl: page.baseUrl,
  }));
  const headerLinks = Array.from(linkHeader.matchAll(HEADER_LINK), ([, href, parameters]) => ({
    type: /;\s*type\s*=\s*([^;]*)/i.exec(parameters)?.[1] ?? '',
    href,
    baseUrl: page.url,
  }));
  const links = [...elementLinks, ...headerLinks];
  const [link] = OEMBED_TYPES.flatMap((pattern) => links.filter(({ type }) => pattern.test(type)));
  return link && resolveHttpUrl(link.href, link.baseUrl);
}
