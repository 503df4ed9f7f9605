import { getTagByName } from '../../core/html/tags.js';
import { getSubexpressions } from '../../core/query/xpath/analysis.js';
import { isExactNameTest } from '../../core/query/xpath/axes.js';
import { parseXPath } from '../../core/query/xpath/parser.js';
import type { LocationStep, XPathExpression } from '../../core/query/xpath/syntax.js';
import type { AnnotationSelector } from './definition.js';
import { detectSelectorLanguage } from './selectors.js';

/** The result of statically analyzing a selector. */
export interface SelectorInfo {
  /** The tag of all selected nodes, if known. `@` denotes attributes. */
  targetTag?: string;
  /** Names that the selector uses as tags but that are not known elements. */
  unknownTags: string[];
}

/** The HTML elements, and the most common SVG and MathML elements, for which the parser defines no traits. */
const TAGS_WITHOUT_TRAITS =
  `abbr acronym annotation audio bdi bdo canvas circle cite data defs del dfn g image ins kbd label line
  map mark math meter mfrac mi mn mo mrow msub msup mtext output path picture polygon progress q rb rect rt rtc samp
  semantics slot svg symbol text time tspan use video`.split(/\s+/);

/** Custom elements contain a hyphen and namespaced elements a colon, so neither is reported. */
const isUnknownTag = (tag: string) =>
  !/[-:]/.test(tag) && !getTagByName(tag).traits && !TAGS_WITHOUT_TRAITS.includes(tag);

export function analyzeSelector(selector: string | AnnotationSelector): SelectorInfo {
  if (typeof selector !== 'string') {
    const language = { CssSelector: 'css', XPathSelector: 'xpath' }[selector.type as string];
    const baseInfo =
      language && 'value' in selector
        ? analyzeSelector(`${language}:${selector.value}`)
        : { unknownTags: [] };
    const refinedInfo = selector.refinedBy ? analyzeSelector(selector.refinedBy) : baseInfo;
    return {
      targetTag: refinedInfo.targetTag,
      unknownTags: [...new Set([...baseInfo.unknownTags, ...refinedInfo.unknownTags])],
    };
  }
  const { language, source } = detectSelectorLanguage(selector);
  return language === 'xpath' ? analyzeXPath(parseXPath(source)) : analyzeCss(source);
}

function analyzeXPath(expression: XPathExpression): SelectorInfo {
  const getStepTag = ({ axis, test }: LocationStep) =>
    axis === 'attribute' ? '@' : isExactNameTest(test) ? test : undefined;
  const lastStep = expression.kind === 'path' ? expression.steps.at(-1) : undefined;
  const tags = collectSteps(expression).flatMap((step) => getStepTag(step) ?? []);
  return {
    targetTag: lastStep && getStepTag(lastStep),
    unknownTags: tags.filter((tag) => tag !== '@' && isUnknownTag(tag)),
  };
}

function collectSteps(expression: XPathExpression): LocationStep[] {
  return [
    ...(expression.kind === 'path' ? expression.steps : []),
    ...getSubexpressions(expression).flatMap(collectSteps),
  ];
}

function analyzeCss(selector: string): SelectorInfo {
  // After strings, escapes and brackets are removed, a tag name can only start a compound selector.
  let stripped = selector.replace(/\\.|"[^"]*"|'[^']*'/g, '_').replace(/\[[^\]]*\]/g, '._');
  while (/\([^()]*\)/.test(stripped)) stripped = stripped.replace(/\([^()]*\)/g, '');
  const compounds = stripped.trim().split(/[\s>+~,]+/);
  const tags = compounds.map((compound) => /^[a-z][a-z\d-]*(?!\w)/i.exec(compound)?.[0].toLowerCase());
  return {
    targetTag: stripped.includes(',') ? undefined : tags.at(-1),
    unknownTags: tags.flatMap((tag) => (tag && isUnknownTag(tag) ? tag : [])),
  };
}
