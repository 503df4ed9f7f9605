// The elements and attributes that the viewer may display. None of them runs code, navigates or has a URL.
import type { Element } from '../../core/html/tree.js';
import type { ViewElement } from './view-types.js';
import { PLACEHOLDER_ATTRIBUTE, VIEWER_ATTRIBUTE_PREFIX } from './view-types.js';

type Namespace = ViewElement['namespace'];

const splitNames = (names: string) => names.trim().split(/\s+/);
/** The parser lower-cases names, but those of SVG are case-sensitive. */
const indexByLowerCase = (names: string) =>
  new Map(splitNames(names).map((name) => [name.toLowerCase(), name]));

const TAGS = {
  html: indexByLowerCase(`a abbr address article aside b bdi bdo big blockquote body br button caption center cite
    code col colgroup data dd del details dfn dialog div dl dt em fieldset figcaption figure font footer h1 h2 h3
    h4 h5 h6 header hgroup hr html i img input ins kbd label legend li main mark menu meter nav nobr ol optgroup
    option output p picture pre progress q rt ruby s samp search section select small span strike strong sub
    summary sup table tbody td textarea tfoot th thead time tr tt u ul var wbr`),
  svg: indexByLowerCase(`circle clipPath defs ellipse g line linearGradient mask path polygon polyline
    radialGradient rect stop svg symbol text tspan use`),
  math: indexByLowerCase(`math menclose mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot
    mrow ms mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover semantics`),
};

const OMITTED_TAGS = new Set(
  splitNames(`area base datalist head link meta noembed noframes param rp script source style template title
    track`),
);
const PLACEHOLDER_LABELS = new Map([
  ['audio', 'Audio'],
  ['canvas', 'Drawing'],
  ['embed', 'Embedded content'],
  ['frame', 'Frame'],
  ['iframe', 'Frame'],
  ['object', 'Embedded content'],
  ['video', 'Video'],
]);
/** A form's controls would shadow its DOM properties, which the viewer reads. */
const BLOCK_SUBSTITUTE_TAGS = new Set(['form', 'frameset', 'listing', 'noscript', 'plaintext', 'xmp']);
const CUSTOM_ELEMENT_TAG = /^[a-z][a-z\d]*-[a-z\d-]*$/;

const ATTRIBUTES = indexByLowerCase(`align alt bgcolor border cellpadding cellspacing checked class color cols
  colspan dir disabled display face height hidden id lang mathvariant nowrap open placeholder reversed role rows
  rowspan selected size span start valign value width`);
const SVG_ATTRIBUTES =
  indexByLowerCase(`clip-rule cx cy d fill-opacity fill-rule font-size gradientUnits offset
  opacity points preserveAspectRatio r rx ry stop-color stroke-linecap stroke-linejoin stroke-width text-anchor
  transform viewBox x x1 x2 y y1 y2`);
/** Stylesheets select by these. */
const DATA_ATTRIBUTE = /^(?:aria|data)-[a-z\d-]+$/;
/** Attributes whose value is CSS. */
const CSS_ATTRIBUTE = /^(?:style|clip-path|fill|mask|stroke)$/;
/** Any other input becomes a text field, so that no password manager fills it in. */
const INPUT_TYPE = /^(?:button|checkbox|hidden|radio|reset|submit)$/i;

/** Returns the safe equivalent of `element`, or undefined if it and its content are not displayed. */
export function sanitizeElement(
  element: Element,
  parentNamespace: Namespace,
  sanitizeStyle: (css: string) => string,
): Pick<ViewElement, 'tag' | 'namespace' | 'attributes'> | undefined {
  const namespace = element.tag === 'svg' || element.tag === 'math' ? element.tag : parentNamespace;
  const tag = TAGS[namespace ?? 'html'].get(element.tag) ?? getSubstituteTag(element.tag, namespace);
  if (!tag) return undefined;
  const attributes: Record<string, string> = {};
  for (const [name, value] of element.attributes) {
    const allowedName = ATTRIBUTES.get(name) ?? (namespace === 'svg' ? SVG_ATTRIBUTES.get(name) : undefined);
    if (allowedName) attributes[allowedName] = value;
    else if (CSS_ATTRIBUTE.test(name)) attributes[name] = sanitizeStyle(value);
    else if (DATA_ATTRIBUTE.test(name) && !name.startsWith(VIEWER_ATTRIBUTE_PREFIX)) attributes[name] = value;
    else if (name === 'type' && INPUT_TYPE.test(value)) attributes.type = value;
    else if (tag === 'use' && /^(?:xlink:)?href$/.test(name) && /^#[\w-]+$/.test(value))
      attributes.href = value;
  }
  if (tag === 'details') attributes.open = '';
  const label = PLACEHOLDER_LABELS.get(element.tag);
  if (label) attributes[PLACEHOLDER_ATTRIBUTE] = label;
  return { tag, namespace, attributes };
}

function getSubstituteTag(tag: string, namespace: Namespace): string | undefined {
  if (namespace) return namespace === 'svg' && tag === 'a' ? 'g' : undefined;
  if (OMITTED_TAGS.has(tag)) return undefined;
  if (CUSTOM_ELEMENT_TAG.test(tag)) return tag;
  return BLOCK_SUBSTITUTE_TAGS.has(tag) ? 'div' : 'span';
}
