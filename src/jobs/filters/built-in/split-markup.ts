import type { z } from 'zod';
import type { Element } from '../../../core/html/tree.js';
import { createElement, Document } from '../../../core/html/tree.js';
import { getBaseUrl, resolveUrl } from '../../../core/html/urls.js';
import { getVisibleText } from '../../../core/html/walk.js';
import { MEDIA_TYPES } from '../../../core/media-types.js';
import { compileCss } from '../../../core/query/css.js';
import { asString } from '../../../core/query/xpath/xpath.js';
import { XmlTree } from '../../../formats/xml/xml-tree.js';
import { filterOutermost } from '../dom/outermost.js';
import type { Zod } from '../filter.js';
import { defineFilter } from '../filter.js';
import { createCssSchema, createRegexSchema, createXPathSchema } from './schemas.js';

interface SelectorOptions<Query> {
  selector?: Query;
  rules: { url: RegExp; selector: Query }[];
}

const createSelectorOptionsShape = <Query>(z: Zod, query: z.ZodType<Query, string>, language: string) => ({
  selector: query.optional().describe(`${language} for the parts`),
  rules: z
    .array(z.strictObject({ url: createRegexSchema(z), selector: query }))
    .default([])
    .describe('[{ url: regex, selector }]: the first match overrides "selector"'),
});

function validateSelectorOptions<Options extends SelectorOptions<unknown>>(options: Options): Options {
  if (!options.selector && options.rules.length === 0) throw new Error('"selector" or "rules" is required');
  return options;
}

const getSelectorForUrl = <Query>(url: string, { selector, rules }: SelectorOptions<Query>) =>
  rules.find((rule) => rule.url.test(url))?.selector ?? selector;

const HEADING = compileCss('h1, h2, h3, h4, h5, h6');

export const splitHtmlFilter = defineFilter({
  description: 'Splits HTML into a page for each match, which is then extracted in full',
  options: (z) => ({
    ...createSelectorOptionsShape(z, createCssSchema(z), 'CSS'),
    link: createCssSchema(z).optional().describe("CSS for the link in each part that is the part's URL"),
  }),
  setup: (options) => validateSelectorOptions(options),
  accepts: ({ isHtml, url }, options) => isHtml && getSelectorForUrl(url, options) !== undefined,
  run(document, options) {
    const page = document.tree();
    const matches = filterOutermost(page, getSelectorForUrl(document.url, options)?.all(page) ?? []);
    if (matches.length === 0) return 'skip';
    const baseUrl = getBaseUrl(page, document.address);
    const language = page.html.attribute('lang');
    return document.split(matches, (match) => {
      const content = createPartDocument(match === page.html ? page.body : match, baseUrl, language);
      const href = options.link?.first(content)?.attribute('href');
      return {
        content,
        type: MEDIA_TYPES.html,
        isAllContent: true,
        url: href ? resolveUrl(href, baseUrl) : undefined,
      };
    });
  },
});

/** Ancestors that an element needs in order to survive serialization and reparsing. */
const CONTAINER_TAGS = new Set(['table', 'thead', 'tbody', 'tfoot', 'tr', 'ul', 'ol', 'dl']);

function createPartDocument(
  match: Element,
  baseUrl: string | undefined,
  language: string | undefined,
): Document {
  const page = new Document();
  const heading = HEADING.first(match);
  if (language) page.html.attributes.set('lang', language);
  if (baseUrl) page.head.append(createElement('base', { href: baseUrl }));
  if (heading) page.head.append(createElement('title', {}, [getVisibleText(heading)]));
  let wrapped = match;
  for (let ancestor = match.parent; ancestor && CONTAINER_TAGS.has(ancestor.tag); ancestor = ancestor.parent)
    wrapped = createElement(ancestor.tag, {}, [wrapped]);
  page.body.append(wrapped);
  if (match.tag === 'body') match.unwrap();
  return page;
}

export const splitXmlFilter = defineFilter({
  description: 'Splits XML into a document for each match',
  options: (z) => ({
    ...createSelectorOptionsShape(z, createXPathSchema(z), 'XPath'),
    link: createXPathSchema(z).optional().describe("XPath from each part to the part's URL"),
  }),
  setup: (options) => validateSelectorOptions(options),
  accepts: ({ isXml, url }, options) => isXml && getSelectorForUrl(url, options) !== undefined,
  run(document, options) {
    const tree = new XmlTree(document.text(), document.source);
    const result = getSelectorForUrl(document.url, options)?.(tree.root);
    const matches = filterOutermost(tree.root, typeof result === 'object' ? result : []);
    if (matches.length === 0) return 'skip';
    return document.split(matches, (match) => ({
      content: tree.getOuterXml(match),
      type: MEDIA_TYPES.xml,
      url: (options.link && asString(options.link(match)).trim()) || undefined,
    }));
  },
});
