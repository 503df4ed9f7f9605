import type { DefaultTreeAdapterTypes } from 'parse5';
import { parse as parseWithParse5 } from 'parse5';
import { parseHtml } from '../src/core/html/parse.js';
import { getTagByName, Trait } from '../src/core/html/tags.js';
import { walkTree } from '../src/core/html/walk.js';
import type { LabelledPage } from '../training/corpus.js';

const isRendered = (tag: string) => !(getTagByName(tag).traits & Trait.Unrendered) && tag !== 'iframe';

/** Returns the visible text without white space, from Unhusk's parser. */
function readTextWithUnhusk(html: string): string {
  let text = '';
  walkTree(parseHtml(html), (node) => {
    if (node.type === 'text') text += node.text;
    return node.type === 'element' && isRendered(node.tag);
  });
  return text.replace(/\s+/g, '');
}

/** Returns the visible text without white space, from parse5. */
function readTextWithParse5(html: string): string {
  let text = '';
  const pending: DefaultTreeAdapterTypes.Node[] = [parseWithParse5(html)];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if ('value' in node) text += node.value;
    if (!('childNodes' in node) || !isRendered(node.nodeName)) continue;
    for (const child of node.childNodes.toReversed()) pending.push(child);
  }
  return text.replace(/\s+/g, '');
}

export function compareWithParse5(pages: readonly LabelledPage[]): void {
  const different = pages.filter((page) => {
    const html = page.readHtml();
    return readTextWithUnhusk(html) !== readTextWithParse5(html);
  });
  for (const page of different) console.log(`differs: ${page.set}/${page.id}`);
  console.log(`Same visible text as parse5 on ${pages.length - different.length} of ${pages.length} pages`);
}
