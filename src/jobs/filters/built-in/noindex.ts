import { filterOutermost } from '../dom/outermost.js';
import { defineDomFilter } from '../filter.js';
import { createCssSchema, createRegexSchema, matchesOptionalRegex } from './schemas.js';

export const noindexFilter = defineDomFilter({
  description: 'Wraps elements in <!--noindex--> comments, which extract and chunk omit, or removes them',
  options: (z) => ({
    rules: z
      .array(z.strictObject({ url: createRegexSchema(z).optional(), selector: createCssSchema(z) }))
      .describe('[{ url: regex, selector }]: all that match the URL apply'),
    remove: z.boolean().default(false).describe('remove the elements from the HTML instead of marking them'),
  }),
  accepts: ({ url }, { rules }) => rules.some((rule) => matchesOptionalRegex(rule.url, url)),
  edit(page, { rules, remove }) {
    const matches = rules.flatMap(({ url, selector }) =>
      matchesOptionalRegex(url, page.url) ? selector.all(page.node) : [],
    );
    // noindex comments cannot nest: an inner end marker would close the outer range.
    for (const element of filterOutermost(page.node, matches)) {
      if (remove) element.remove();
      else page.markNoindex(element);
    }
  },
});
