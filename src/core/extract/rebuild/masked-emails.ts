import { hasSubstring } from '../../html/characters.js';
import type { Document, Element } from '../../html/tree.js';
import { Text } from '../../html/tree.js';
import { getNextNode } from '../../html/walk.js';

const MASKED_LINK = /\/cdn-cgi\/l\/email-protection#([\da-f]+)$/i;

/**
 * Restores the text and links that Cloudflare masks as email addresses, as its script does in a browser. It
 * masks anything of that form, such as `package@1.2.3` and `git@host`.
 */
export function unmaskEmails(document: Document): void {
  for (const element of findMaskedElements(document)) {
    const text = decodeMask(element.attribute('data-cfemail'));
    const address = decodeMask(MASKED_LINK.exec(element.attribute('href') ?? '')?.[1]);
    if (text) element.replaceWith(new Text(text));
    else if (address) element.attributes.set('href', `mailto:${address}`);
  }
}

/** Faster than a search of the page's source, most of which is scripts. */
function findMaskedElements(document: Document): Element[] {
  const elements: Element[] = [];
  for (let node = document.firstChild; node !== null; node = getNextNode(node, document)) {
    if (node.type !== 'element' || (node.tag !== 'a' && node.tag !== 'span')) continue;
    const href = node.tag === 'a' ? node.rawAttribute('href') : undefined;
    if (node.hasAttribute('data-cfemail') || (href && hasSubstring(href, '#') && MASKED_LINK.test(href)))
      elements.push(node);
  }
  return elements;
}

/** The first byte is a key, and each of the others is a UTF-8 byte XORed with it. */
function decodeMask(hex: string | undefined): string | undefined {
  if (!hex || !/^(?:[\da-f]{2}){2,}$/i.test(hex)) return undefined;
  const bytes = Uint8Array.from(hex.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
  return new TextDecoder().decode(bytes.subarray(1).map((byte) => byte ^ bytes[0]));
}
