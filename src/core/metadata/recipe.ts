import type { SchemaEntity } from './entity.js';
import type { PageMarkup } from './markup.js';
import { cleanDeclaredText } from './text.js';

/** Entities can reference each other, so without limits a small page could expand to gigabytes. */
const MAX_PARTS = 200;
const MAX_PART_LENGTH = 1000;

type RecipePart = string | SchemaEntity;

/** Steps may be grouped in sections. */
const expandSection = (part: RecipePart): RecipePart[] =>
  typeof part === 'string' ? [part] : [part, ...part.getValues('itemListElement').slice(0, MAX_PARTS)];

const getPartText = (part: RecipePart) =>
  (typeof part === 'string' ? part : (part.getText('text') ?? '')).slice(0, MAX_PART_LENGTH);

/** Returns the ingredients and steps of the first declared recipe as one string. */
export function readRecipeText({ entities }: PageMarkup): string {
  const recipe = entities.find(({ types }) => types.includes('recipe'));
  if (!recipe) return '';
  const parts = [...recipe.getValues('recipeIngredient'), ...recipe.getValues('recipeInstructions')];
  return cleanDeclaredText(
    parts.slice(0, MAX_PARTS).flatMap(expandSection).slice(0, MAX_PARTS).map(getPartText).join('\n'),
  );
}
