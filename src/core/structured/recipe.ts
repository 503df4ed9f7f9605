import { resolveUrl } from '../html/urls.js';
import type { SchemaEntity } from '../metadata/entity.js';
import { cleanDeclaredText } from '../metadata/text.js';
import type { SourcedFields, SubjectPage } from './fields.js';
import {
  compileLabel,
  containsMostWords,
  findLabelledValue,
  matchesTitle,
  withDeclaredText,
  withSource,
} from './fields.js';
import { filterByType } from './schema-org.js';
import type { Recipe } from './types.js';
import type { VisibleElement } from './visible-tree.js';
import { isHeadingElement } from './visible-tree.js';

export const createEmptyRecipe = (): Recipe => ({
  name: null,
  ingredients: [],
  instructions: [],
  yield: null,
  prepMinutes: null,
  cookMinutes: null,
  totalMinutes: null,
  image: null,
});

export const RECIPE_TYPES = /^recipe$/;
const INGREDIENTS_LABEL =
  /^(?:ingredients?|zutaten|ingrédients|ingredientes|ingredienti|ingrediënten|składniki|ингредиенты|材料)(?:$|[ :(（])/i;
const INSTRUCTIONS_LABEL =
  /^(?:instructions|directions|method|preparation|steps|zubereitung|anleitung|préparation|preparación|instrucciones|preparazione|modo de preparo|bereiding|przygotowanie|приготовление|作り方)(?:$|[ :(（])/i;
const MAX_LABEL_LENGTH = 40;
const MIN_INGREDIENT_COUNT = 2;
/** Entities can reference each other, so without a limit a small page could expand to gigabytes. */
const MAX_PARTS = 200;

const LABELS = {
  yield: compileLabel('yields?|serves|servings|makes|portionen'),
  prepMinutes: compileLabel('prep(?:aration)?(?: time)?|vorbereitungszeit|arbeitszeit'),
  cookMinutes: compileLabel('cook(?:ing)?(?: time)?|kochzeit|backzeit'),
  totalMinutes: compileLabel('total(?: time)?|gesamtzeit'),
};

/** Returns the page's recipe, if it declares one that it shows, or has sections of ingredients and steps. */
export function readRecipe(page: SubjectPage): SourcedFields<Recipe> | undefined {
  const sections = findRecipeSections(page);
  const recipes = filterByType(page.declared, RECIPE_TYPES).slice(0, MAX_PARTS);
  const text = recipes.length > 0 ? page.tree.text.toLowerCase() : '';
  const isShown = (parts: readonly string[]) => containsMostWords(text, parts.join(' '));
  const declared =
    recipes.find(({ entity }) => matchesTitle(page, entity.getText('name'))) ??
    recipes.slice(0, 1).find(({ entity }) => isShown(readIngredients(entity)));
  if (!declared && !sections) return undefined;
  const { entity, syntax = '' } = declared ?? {};
  const selectParts = (declaredParts: string[], visibleParts: string[] | undefined) =>
    (!visibleParts || isShown(declaredParts) ? withSource(syntax, declaredParts) : undefined) ??
    withSource('visible section', visibleParts);
  const readMinutes = (property: string, label: RegExp) =>
    withSource(syntax, parseMinutes(entity?.getText(property))) ??
    withSource('visible label', parseMinutes(findLabelledValue(page, label)));
  const [imageUrl] = entity?.getUrls('image') ?? [];
  return {
    name: withDeclaredText(syntax, entity?.getText('name')) ?? withSource('title', page.title),
    ingredients: selectParts(entity ? readIngredients(entity) : [], sections?.ingredients),
    instructions: selectParts(entity ? readInstructions(entity) : [], sections?.instructions),
    yield:
      withDeclaredText(syntax, entity?.getText('recipeYield')) ??
      withSource('visible label', /^\D{0,12}\d.*/.exec(findLabelledValue(page, LABELS.yield) ?? '')?.[0]),
    prepMinutes: readMinutes('prepTime', LABELS.prepMinutes),
    cookMinutes: readMinutes('cookTime', LABELS.cookMinutes),
    totalMinutes: readMinutes('totalTime', LABELS.totalMinutes),
    image:
      withSource(syntax, imageUrl && resolveUrl(imageUrl, page.baseUrl)) ??
      withSource('main image', page.image),
  };
}

function readIngredients(recipe: SchemaEntity): string[] {
  const names = ['recipeIngredient', 'ingredients']
    .map((property) => recipe.getNames(property))
    .find(({ length }) => length > 0);
  return (names ?? []).slice(0, MAX_PARTS).map(cleanDeclaredText).filter(Boolean);
}

function readInstructions(recipe: SchemaEntity): string[] {
  return readRecipeSteps(recipe)
    .flatMap((step) =>
      typeof step === 'string'
        ? step.split(/\n|<\/(?:li|p)>(?=\s*<(?:li|p))/)
        : (step.getText('text', 'name') ?? []),
    )
    .map((step) => cleanDeclaredText(`${step}</p>`))
    .filter(Boolean);
}

/** Steps may be grouped in sections. */
function readRecipeSteps(recipe: SchemaEntity): (string | SchemaEntity)[] {
  return recipe
    .getValues('recipeInstructions')
    .slice(0, MAX_PARTS)
    .flatMap((part) => {
      const steps = typeof part === 'string' ? [] : part.getValues('itemListElement').slice(0, MAX_PARTS);
      return steps.length > 0 ? steps : [part];
    })
    .slice(0, MAX_PARTS);
}

/** Parses an ISO 8601 duration such as `PT1H30M`, or words such as "1 hour 30 mins". A range has no value. */
export function parseMinutes(text: string | undefined): number | undefined {
  const duration = text?.replace(/^P(?:0Y)?(?:0M)?(?=[\dT])/, '').replace(',', '.') ?? '';
  if (/\d ?(?:[-–/]|to|bis) ?\d|[¼½¾]/.test(duration)) return undefined;
  const readUnit = (unit: string) =>
    Number(new RegExp(String.raw`(\d+(?:\.\d+)?)\W?(?:${unit})`, 'i').exec(duration)?.[1] ?? 0);
  return Math.round(readUnit('d') * 1440 + readUnit('h|std|stunde') * 60 + readUnit('m')) || undefined;
}

const QUANTITY = /\d|[¼-¾⅓-⅞]/;

/** Finds a list of quantities under an "Ingredients" label that is followed by a section of steps. */
function findRecipeSections({
  tree,
  regions,
}: SubjectPage): Pick<Recipe, 'ingredients' | 'instructions'> | undefined {
  const isLabel = (node: VisibleElement, pattern: RegExp) =>
    node.textLength > 1 &&
    node.textLength <= MAX_LABEL_LENGTH &&
    node.linkCount === 0 &&
    (isHeadingElement(node) || /^(?:strong|b|p|div|legend)$/.test(node.element.tag)) &&
    pattern.test(tree.getText(node)) &&
    !regions.isPeripheral(node);
  let ingredientsLabel: VisibleElement | undefined;
  for (const node of tree.nodes) {
    if (
      isLabel(node, INGREDIENTS_LABEL) &&
      (!ingredientsLabel || isHeadingElement(node) || !isHeadingElement(ingredientsLabel))
    )
      ingredientsLabel = node;
    if (!ingredientsLabel || !isLabel(node, INSTRUCTIONS_LABEL)) continue;
    const ingredients = readListOrLines(ingredientsLabel.endIndex, node.index);
    const instructions = readListOrLines(node.endIndex, findSectionEnd(node));
    const hasQuantities = ingredients.filter((line) => QUANTITY.test(line)).length * 3 >= ingredients.length;
    if (ingredients.length >= MIN_INGREDIENT_COUNT && hasQuantities && instructions.length > 0)
      return { ingredients, instructions };
    ingredientsLabel = undefined;
  }
  return undefined;

  /** A section ends at the next heading of its level or above, or with the element that contains its text. */
  function findSectionEnd(label: VisibleElement): number {
    const { endIndex } =
      label.findClosest(({ textLength }) => textLength > label.textLength + MAX_LABEL_LENGTH) ?? tree.root;
    const ownTag = isHeadingElement(label) ? label.element.tag : 'h6';
    return (
      tree.nodes
        .slice(label.endIndex, endIndex)
        .find((node) => isHeadingElement(node) && node.element.tag <= ownTag)?.index ?? endIndex
    );
  }

  /** Returns the list items or table rows among the nodes in a range of indexes, or else its lines. */
  function readListOrLines(startIndex: number, endIndex: number): string[] {
    const nodes = tree.nodes.slice(startIndex, endIndex).filter((node) => node.endIndex <= endIndex);
    const selectOutermost = (tags: RegExp) => {
      let coveredUntilIndex = 0;
      return nodes.filter((node) => {
        if (node.index < coveredUntilIndex || node.textLength === 0 || !tags.test(node.element.tag))
          return false;
        coveredUntilIndex = node.endIndex;
        return true;
      });
    };
    const rows = selectOutermost(/^(?:li|tr)$/).map((row) => tree.getText(row).replace(/^[▢☐•]\s*/, ''));
    return rows.length > 0 ? rows : selectOutermost(/^(?:p|div)$/).flatMap((node) => tree.getLines(node));
  }
}
