import { expect, test } from 'vitest';
import { compileScraper } from '../../../../jobs/scrapers/load.js';
import { ScraperDraft } from './definition.js';

const DEFINITION = {
  url: '.',
  followables: { link: { selector: '//a/@href', note: [1] } },
  elements: {
    heading: { selector: { type: 'CssSelector', value: 'h1' }, regex: { source: '(a)' } },
    item: { selector: 'li', name: { selector: 'b' }, elements: { size: { selector: 'i', follow: 'link' } } },
  },
};

/** Applies `edit`, and returns the scraper, which must still compile. */
function editDefinition(edit) {
  const draft = ScraperDraft.parse(JSON.stringify(DEFINITION));
  edit(draft, (path) => draft.fields.find((field) => field.path.join('.') === path));
  compileScraper(String(draft));
  return JSON.parse(String(draft));
}

test('lists children in both notations, and no keyword', () => {
  const { fields } = ScraperDraft.parse(JSON.stringify(DEFINITION));
  expect(fields.map(({ path }) => path.join('.'))).toEqual([
    'heading',
    'item',
    'item.size',
    'item.name',
    'link',
  ]);
});

test.each(['[]', '{', 'null'])('%s is not a scraper', (text) => {
  expect(ScraperDraft.parse(text)).toBeUndefined();
});

test('renaming keeps the order and other keys, and updates followers', () => {
  const { elements, followables } = editDefinition((draft, getField) => {
    draft.renameField(getField('heading'), '__proto__');
    draft.renameField(getField('link'), 'target');
    expect(() => draft.renameField(getField('item.name'), 'size')).toThrow('already named');
    expect(() => draft.renameField(getField('item.name'), 'selector')).toThrow('special meaning');
  });
  expect(Object.keys(elements)).toEqual(['__proto__', 'item']);
  expect(followables).toEqual({ target: DEFINITION.followables.link });
  expect(elements.item.elements.size.follow).toBe('target');
});

test('a new field does not take a name that is in use or that is followed', () => {
  const { elements } = editDefinition((draft, getField) => {
    for (const name of ['name', 'link']) draft.addField(getField('item'), name, { selector: 'a' });
  });
  expect(Object.keys(elements.item.elements)).toEqual(['size', 'name_2', 'link_2']);
});

test('removing a field removes its followers, and a record without fields', () => {
  const { elements } = editDefinition((draft, getField) => {
    draft.removeField(getField('item.name'));
    draft.removeField(getField('link'));
  });
  expect(Object.keys(elements)).toEqual(['heading']);
});
