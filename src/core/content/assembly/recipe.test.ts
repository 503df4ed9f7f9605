import { expect, test } from 'vitest';
import { buildPage, extractText, renderParagraphs } from '../../../../test/article-page.js';

test('every ingredient and step of a declared recipe is kept', () => {
  const ingredients = ['200 g oats', '2 tbsp honey', '50 g salted butter'];
  const steps = ['Melt the butter.', 'Stir in the rest.'];
  const recipe = {
    '@type': 'Recipe',
    recipeIngredient: ingredients,
    recipeInstructions: [{ '@type': 'HowToSection', itemListElement: steps.map((text) => ({ text })) }],
  };
  const renderList = (items) => `<ul>${items.map((item) => `<li>${item}`).join('')}</ul>`;
  const html = buildPage(renderParagraphs(), {
    head: `<script type="application/ld+json">${JSON.stringify(recipe)}</script>`,
    after: `<aside class="widget">${renderList(ingredients)}${renderList(steps)}</aside>`,
  });
  const text = extractText(html);
  for (const line of [...ingredients, ...steps]) expect(text).toContain(line);
});
