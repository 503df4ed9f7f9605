import type { z } from 'zod';
import { normalizeWhitespace } from '../../../core/html/walk.js';
import { getStringValue } from '../../../core/query/nodes.js';
import { asString } from '../../../core/query/xpath/xpath.js';
import { XmlTree } from '../../../formats/xml/xml-tree.js';
import { DomElement } from '../dom/element.js';
import type { Zod } from '../filter.js';
import { defineDomFilter, defineFilter } from '../filter.js';
import { createCssSchema, createRegexSchema, createXPathSchema, matchesOptionalRegex } from './schemas.js';

/** Field names match Funnelback's MetadataScraper, so its rules work unchanged. */
function createRulesSchema<Query>(z: Zod, selector: z.ZodType<Query, string>) {
  const rule = z.strictObject({
    urlRegex: createRegexSchema(z).optional(),
    metadataName: z.string().min(1),
    elementSelector: selector,
    extractionType: z.enum(['text', 'attr', 'html']).default('text'),
    attributeName: z.string().toLowerCase().default(''),
    processMode: z.enum(['regex', 'constant']).optional(),
    value: z.string().optional(),
    applyIfNoMatch: z.boolean().default(false),
    description: z.string().optional(),
  });
  return z.array(rule).describe(`[{ ${Object.keys(rule.shape).join(', ')} }]`);
}

type MetadataRule<Query> = z.output<ReturnType<typeof createRulesSchema<Query>>>[number];

/** Validates `rule` and adds `computeValues`, which maps the matched texts to metadata values. */
function compileRule<Query>(rule: MetadataRule<Query>) {
  const { metadataName, extractionType, attributeName, processMode, value, applyIfNoMatch } = rule;
  const createMissingFieldError = (field: string) => new Error(`the rule for ${metadataName} needs ${field}`);
  if (extractionType === 'attr' && !attributeName) throw createMissingFieldError('an attributeName');
  if ((processMode || applyIfNoMatch) && !value) throw createMissingFieldError('a value');
  if (value && !processMode && !applyIfNoMatch) throw createMissingFieldError('a processMode for its value');
  if (applyIfNoMatch && processMode === 'regex') throw createMissingFieldError('the processMode "constant"');
  const pattern = processMode === 'regex' ? new RegExp(value as string) : undefined;
  const processText = (text = '') => {
    if (!pattern) return value ?? text.trim();
    const match = pattern.exec(text);
    return match?.[match.length > 1 ? 1 : 0] ?? '';
  };
  const computeValues = (texts: readonly (string | undefined)[]): string[] => {
    if (applyIfNoMatch) return texts.length === 0 ? [value as string] : [];
    return texts.map(processText).filter(Boolean);
  };
  return { ...rule, computeValues };
}

export const scrapeMetadataFilter = defineDomFilter({
  description: 'Adds metadata from what CSS selectors match',
  options: (z) => ({ rules: createRulesSchema(z, createCssSchema(z)) }),
  setup: ({ rules }) => rules.map(compileRule),
  accepts: ({ url }, rules) => rules.some((rule) => matchesOptionalRegex(rule.urlRegex, url)),
  edit(page, rules) {
    for (const { urlRegex, elementSelector, extractionType: type, attributeName, ...rule } of rules) {
      if (!matchesOptionalRegex(urlRegex, page.url)) continue;
      const texts = elementSelector
        .all(page.node)
        .map((node) => (type === 'attr' ? node.attribute(attributeName) : new DomElement(node)[type]));
      const values = rule.computeValues(texts);
      if (values.length > 0) page.addMetadata(rule.metadataName, values);
    }
  },
});

export const scrapeXmlFilter = defineFilter({
  description: 'Adds metadata from what XPath expressions match in XML',
  options: (z) => ({ rules: createRulesSchema(z, createXPathSchema(z)) }),
  setup: ({ rules }) => rules.map(compileRule),
  accepts: ({ url, isXml }, rules) => isXml && rules.some((rule) => matchesOptionalRegex(rule.urlRegex, url)),
  run(input, rules) {
    const tree = new XmlTree(input.text(), input.source);
    let document = input;
    for (const { urlRegex, elementSelector, extractionType: type, attributeName, ...rule } of rules) {
      if (!matchesOptionalRegex(urlRegex, input.url)) continue;
      const result = elementSelector(tree.root);
      const texts =
        typeof result !== 'object'
          ? [asString(result)].filter(Boolean)
          : result.map((node) => {
              if (node.type !== 'element' || type === 'text')
                return normalizeWhitespace(getStringValue(node));
              return type === 'attr' ? node.attribute(attributeName) : tree.getInnerXml(node);
            });
      const [name, values] = [rule.metadataName, rule.computeValues(texts)];
      if (values.length > 0)
        document = document.with({ metadata: { [name]: document.metadata.all(name).concat(values) } });
    }
    return document;
  },
});
